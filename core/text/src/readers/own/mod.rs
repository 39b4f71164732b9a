//! kdscope's own output, which gives each descriptor's target.
//!
//! It is read by its links, JSON keys, cells and [fixed labels](kdscope_export::labels), so sentences may be reworded.

pub mod json;
pub mod links;
pub mod listing;
pub mod report;
