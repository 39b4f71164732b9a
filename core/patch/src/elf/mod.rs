//! Replacing sections by longer ones in a code object that must keep its size.
//!
//! In a linked code object, code and data keep their addresses and offsets. Only the tables that the headers
//! and `.dynamic` lead to may move. In a relocatable one, nothing but its header depends on a section's offset.

mod hash_table;
mod image;
mod layout;
mod rearrange;
mod segments;

pub(super) use image::Image;
pub(super) use rearrange::NewContents;
