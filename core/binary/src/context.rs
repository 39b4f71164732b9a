//! The settings and the state of one scan.

use alloc::string::String;

use kdscope_model::layout::Layout;

use super::census::Members;

/// How much a scan reads of each code object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// Names, targets and descriptor bytes: a few percent of a library.
    Names,
    /// Also metadata, notes, producer and placement.
    Full,
    /// Also the code object's own bytes.
    Bytes,
}

/// What the tasks of one scan share.
pub(super) struct Context {
    pub detail: Detail,
    /// Whether each code object keeps its machine code.
    pub keeps_code: bool,
    /// Whether it also keeps the names of its functions, and its DWARF.
    pub keeps_debug_info: bool,
    /// How many bytes could be read in the time that one more request takes.
    pub request_cost: u64,
    /// The layout of a file that has no magic.
    pub raw_layout: Option<Layout>,
    /// Whether a code object keeps the decompressed data around it.
    pub keeps_unpacked: bool,
    /// Whether each kernel notes where its metadata repeats the descriptor.
    pub locates_metadata: bool,
    /// Whether arguments that bear on no figure may be left out.
    pub is_abridged: bool,
    /// How many more bytes may be decompressed.
    pub unpack_allowance: u64,
    /// What to say should the file turn out to hold nothing.
    pub if_empty: String,
    pub members: Members,
}
