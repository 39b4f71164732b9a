//! The state, driven as a user and a browser drive it.

mod agreement;
mod browser;
mod changes;
mod code;
mod comparing;
mod editing;
mod folders;
mod library;
mod logs;
mod navigating;
mod opening;
mod pasting;
mod random;
mod rebuilding;
mod saving;
mod worker;
