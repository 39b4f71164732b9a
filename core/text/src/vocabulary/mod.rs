//! The words that mean something in a paste. These are tables only, so that `wrapping` and the readers can share them.

mod fields;
mod labels;

pub use fields::{
    any_word, is_any_field, is_kernel_field, is_register, is_word, named_layouts, register_choices,
};
pub use labels::{CountKind, QUALIFIERS, Wording, count_kind, is_label_word, split_heading};
