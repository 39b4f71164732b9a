//! The scale on which the candidates of readers are compared.

/// Why a reader takes a text for its shape, from the weakest sign to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// A number that could be a register's value.
    Constant,
    /// The names of fields that other things are called too, such as `kernarg_size`.
    CommonNames,
    /// Counts beside words such as "VGPRs".
    Phrases,
    /// The names of registers, or of their fields.
    RegisterNames,
    /// Digits without offsets that look like a descriptor, or that are all there is.
    Digits,
    /// The labels that one tool gives its counts.
    Labels,
    /// Values at offsets, or in numbered registers, that look like a descriptor.
    Offsets,
    /// The assembler's directives, or PAL's metadata.
    Syntax,
}
