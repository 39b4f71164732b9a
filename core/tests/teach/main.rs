//! The reference, the lessons and the diagrams.

mod diagrams;
mod lessons;
#[cfg(not(target_arch = "wasm32"))]
mod markdown;
mod reference;
