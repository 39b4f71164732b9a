//! The Code view.

mod fetched;
mod listed;
mod pair;
mod view;

pub use fetched::Fetched;
pub use listed::{Listed, Sources};
pub use pair::Pair;
pub use view::{CodeAction, CodeView, Content, Search};
