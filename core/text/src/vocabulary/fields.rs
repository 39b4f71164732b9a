//! The names of words and fields, in any layout.

use alloc::vec::Vec;

use kdscope_assembler::field_names;
use kdscope_model::layout::{Layout, Subject, Word};

/// The answers to "which register is this?", for [`Options::register`](crate::Options::register).
pub fn register_choices() -> Vec<&'static str> {
    let mut choices = Vec::new();
    for layout in [
        Layout::KernelDescriptor,
        Layout::BufferResource,
        Layout::Registers,
    ] {
        for word in layout.table() {
            if !word.name.is_empty() && !choices.contains(&word.name) {
                choices.push(word.name);
            }
        }
    }
    choices
}

/// The layouts that a text is taken for by the names of their words and fields.
pub fn named_layouts() -> impl Iterator<Item = Layout> {
    (Layout::ALL.iter().copied()).filter(|it| it.row().subject != Subject::Launch)
}

pub fn any_word(typed: &str) -> Option<&'static Word> {
    named_layouts().find_map(|layout| field_names::word(layout, typed))
}

pub fn is_word(typed: &str) -> bool {
    any_word(typed).is_some()
}

/// Whether a word is a register or has fields packed into it, and is not one plain number.
pub fn is_register(word: &Word) -> bool {
    word.fields.iter().any(|field| field.name != word.name)
}

/// Whether this is the name of any word, or of a field of a kernel.
pub fn is_kernel_field(typed: &str) -> bool {
    let mut kernels = Layout::ALL
        .iter()
        .filter(|it| it.row().subject == Subject::Kernel);
    is_word(typed) || kernels.any(|&layout| field_names::is_field(layout, typed))
}

/// Whether any layout has a word or field of this name.
pub fn is_any_field(typed: &str) -> bool {
    is_word(typed) || named_layouts().any(|layout| field_names::is_field(layout, typed))
}
