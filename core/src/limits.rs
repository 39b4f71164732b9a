//! The caps on size, count and depth. Input past one is refused with a message that names it, unless it says "read" or "kept".

// Names

/// Bytes of a demangled name; a longer one stays mangled.
pub const DEMANGLED_BYTES: usize = 16 << 10;

// Tables

/// Words and conditions in a filter.
pub const FILTER_TERMS: usize = 64;

// Links

/// Characters in a link's fragment.
pub const LINK_LENGTH: usize = 64 << 10;

/// Bytes that a link may unpack to.
pub const LINK_BYTES: usize = 1 << 20;

// Binaries

/// Containers inside one another.
pub const NESTING: usize = 8;

/// Entries of one container, sections or kernels of one code object, and code objects of one file.
pub const ENTRIES: u64 = 1 << 20;

/// Bytes of one bundle after decompression, and of one extracted code object.
pub const UNPACKED_BYTES: u64 = 1 << 30;

/// How many times its own size a file may decompress to in all, on top of [`UNPACKED_BYTES`].
pub const EXPANSION: u64 = 1024;

/// How many times its own size a member of a zip archive may expand to, if that is past [`ZIP_SMALL_BYTES`].
pub const ZIP_EXPANSION: u64 = 200;

/// Bytes that any member of a zip archive may expand to.
pub const ZIP_SMALL_BYTES: u64 = 1 << 20;

/// Folders inside one another.
pub const FOLDER_DEPTH: usize = 64;

/// Files in a folder, those of the folders in it included.
pub const FOLDER_FILES: usize = 1 << 20;

/// Bytes of a zstd window. Clang uses at most half of this.
pub const WINDOW_BYTES: u64 = 256 << 20;

/// Bytes of one symbol table, string table, note section or index.
pub const TABLE_BYTES: u64 = 256 << 20;

/// Bytes of a file of raw descriptors.
pub const RAW_BYTES: u64 = 1 << 20;

/// Bytes of a binary that is piped to the CLI, which has to keep it in memory.
pub const PIPED_BYTES: u64 = 2 << 30;

/// Notices about one file; the last says that there may be more.
pub const NOTICES: usize = 1000;

/// Bytes kept of the name of a section, member, entry or producer.
pub const LABEL_BYTES: usize = 256;

/// Note sections read in one code object.
pub const NOTE_SECTIONS: usize = 8;

/// Notes read in one code object.
pub const NOTES: usize = 1 << 16;

/// Arguments read for one kernel.
pub const ARGUMENTS: usize = 1 << 14;

/// Shader stages and functions in one code object.
pub const SHADERS: usize = 1 << 16;

/// Registers in one PAL pipeline or Mesa section.
pub const REGISTERS: usize = 1 << 16;

/// Named values kept for one PAL stage.
pub const NAMED_VALUES: usize = 512;

/// Keys and values in one YAML note; a larger one counts as damaged. Of pasted metadata, this many lines are read.
pub(crate) const YAML_VALUES: usize = 8 << 20;

/// Maps and lists inside one another in YAML. Real metadata goes five deep.
pub(crate) const YAML_DEPTH: usize = 16;

// Machine code

/// Bytes of code in one code object.
pub(crate) const CODE_BYTES: u64 = 1 << 30;

/// Reads of registers that nothing has written, kept for one kernel.
pub(crate) const CODE_INPUTS: usize = 96;

// Text

/// Bytes of pasted or piped text.
pub const TEXT_BYTES: usize = 256 << 20;

/// Lines of text that are not blank.
pub const TEXT_LINES: usize = 8 << 20;

/// Descriptors in one text.
pub const TEXT_DESCRIPTORS: usize = 256 << 10;

/// Bytes that a dump or data directives stand for, folded rows included.
pub const DUMP_BYTES: usize = 4 << 20;

/// Registers in one pasted list.
pub const TEXT_REGISTERS: usize = 4096;

/// FileCheck prefixes in one text, and the ways to combine them.
pub const CHECK_PREFIXES: usize = 31;

/// Brackets, operators and forward references inside one another in an expression.
pub const EXPRESSION_DEPTH: usize = 256;

/// Macro calls and repeats inside one another. llvm-mc stops at 20 unless it is told otherwise.
pub(crate) const MACRO_DEPTH: usize = 100;

/// Parameters of one macro.
pub(crate) const MACRO_PARAMETERS: usize = 256;

/// Lines that the macros and repeats of one text expand to.
pub(crate) const EXPANDED_LINES: usize = 1 << 20;

/// Bytes of those lines.
pub(crate) const EXPANDED_BYTES: usize = 64 << 20;

/// Kernels whose launches are kept from one runtime log.
pub(crate) const LOGGED_KERNELS: usize = 1024;
