//! Every cap on size, count and depth. Input past one is refused with a message that names it.

// Names

/// Bytes of a demangled name; a longer one stays mangled.
pub const DEMANGLED_BYTES: usize = 16 << 10;

// Links

/// Characters in a link's fragment.
pub const LINK_LENGTH: usize = 64 << 10;

/// Bytes that a link may unpack to.
pub const LINK_BYTES: usize = 1 << 20;

// Binaries

/// Containers inside one another.
pub const NESTING: usize = 8;

// Text

/// Bytes of pasted or piped text.
pub const TEXT_BYTES: usize = 256 << 20;
