//! The caps on size, count and depth. Input past one gets a message that names it, unless the cap says what happens instead.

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

/// Bytes of the JSON file beside a code object in a folder. A longer one gives no launch.
pub const LAUNCH_FILE_BYTES: u64 = 1 << 20;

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

/// Bytes of the name of a section, member, entry or producer, and of a symbol in a message; a longer one is cut.
pub const LABEL_BYTES: usize = 256;

/// Note sections in one code object.
pub const NOTE_SECTIONS: usize = 8;

/// Notes in one code object.
pub const NOTES: usize = 1 << 16;

/// Arguments of one kernel.
pub const ARGUMENTS: usize = 1 << 14;

/// Kernels, or entries of the metadata, that share one name in a code object and are matched by their figures.
pub const NAMESAKES: usize = 64;

/// How many times its own size the names in a string table may come to, on top of [`SYMBOL_NAME_BYTES`].
pub const SYMBOL_NAME_REUSE: usize = 4;

/// Bytes that the names in any string table may come to.
pub const SYMBOL_NAME_BYTES: usize = 1 << 20;

/// Bytes of one code object that are searched for descriptors without a symbol.
pub const SEARCHED_BYTES: u64 = 256 << 20;

/// Shader stages and functions in one code object.
pub const SHADERS: usize = 1 << 16;

/// Registers in one PAL pipeline or Mesa section.
pub const REGISTERS: usize = 1 << 16;

/// Named values of one PAL stage. The pixel shader's inputs alone come to several hundred.
pub const NAMED_VALUES: usize = 4096;

/// Keys and values in one YAML document. Pasted metadata cannot reach it, as a text has no more lines.
pub const YAML_VALUES: usize = 8 << 20;

/// Maps and lists inside one another in YAML. Real metadata goes five deep.
pub const YAML_DEPTH: usize = 16;

// Machine code

/// Bytes of code in one code object.
pub const CODE_BYTES: u64 = 1 << 30;

/// Bytes of the DWARF sections that give one code object's source lines, after decompression. Past it, there are none.
pub const DWARF_BYTES: u64 = 256 << 20;

/// Bytes of an instruction's text that are taken from a link; a longer one is cut, and ends in `…`. No instruction reaches it.
pub const INSTRUCTION_TEXT_BYTES: usize = 512;

/// The starting registers that are taken from a link. No code reaches it, and no link that an earlier release made.
pub const CODE_INPUTS: usize = 512 * 3 * 2;

// Text

/// Bytes of pasted or piped text.
pub const TEXT_BYTES: usize = 256 << 20;

/// Bytes that the listing in a saved page may unpack to.
pub const SAVED_LISTING_BYTES: usize = 256 << 20;

/// Bytes of a text whose instructions the page lists. It keeps every listing, and they are larger than their text.
pub const LISTED_TEXT_BYTES: usize = 4 << 20;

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
pub const MACRO_DEPTH: usize = 100;

/// Parameters of one macro.
pub const MACRO_PARAMETERS: usize = 256;

/// Lines that the macros and repeats of one text expand to.
pub const EXPANDED_LINES: usize = 1 << 20;

/// Bytes of those lines.
pub const EXPANDED_BYTES: usize = 64 << 20;

/// Kernels whose launches are kept from one runtime log. Any further kernel has no launch, as if the log did not name it.
pub const LOGGED_KERNELS: usize = 1024;
