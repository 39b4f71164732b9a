//! A host file's section, in any format.

/// A section that has bytes in the file.
pub(super) struct Section<'a> {
    pub name: &'a [u8],
    pub offset: u64,
    pub size: u64,
    pub is_code: bool,
    /// Whether it is a table for the linker, such as the symbols.
    pub is_table: bool,
}
