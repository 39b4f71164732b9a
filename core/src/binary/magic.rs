//! Telling formats apart by their first bytes.

use super::region::little_endian;

/// How many of a file's first bytes [`is_binary`] wants to see.
pub const SNIFF_BYTES: usize = 64 << 10;

/// Enough bytes for [`Magic::of`].
pub(super) const MAGIC_BYTES: u64 = 64;

pub(super) const ELF64: &[u8] = b"\x7fELF\x02\x01\x01";
pub(super) const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(super) const COMPRESSED_BUNDLE: &[u8] = b"CCOB";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Magic {
    CodeObject,
    HostElf,
    Bundle,
    CompressedBundle,
    OffloadBinary,
    Pe,
    Coff,
    Archive,
    Kpack,
    Zip,
    /// A format that cannot hold descriptors, with what to say about it.
    Barren(&'static str),
}

impl Magic {
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            _ if head.starts_with(ELF64) && head.get(18..20) == Some(&[224, 0]) => Self::CodeObject,
            [0x7f, b'E', b'L', b'F', ..] => Self::HostElf,
            _ if head.starts_with(BUNDLE) => Self::Bundle,
            _ if head.starts_with(COMPRESSED_BUNDLE) => Self::CompressedBundle,
            [0x10, 0xff, 0x10, 0xad, ..] => Self::OffloadBinary,
            [b'M', b'Z', ..] => Self::Pe,
            // x86-64 or ARM64 with no optional header; then the header of /bigobj.
            [0x64, 0x86 | 0xaa, ..] if head.get(16..18) == Some(&[0, 0]) => Self::Coff,
            [0, 0, 0xff, 0xff, 2, 0, ..] => Self::Coff,
            _ if head.starts_with(b"!<arch>\n") => Self::Archive,
            _ if head.starts_with(b"KPAK") => Self::Kpack,
            [b'P', b'K', 3, 4, ..] if head.len() >= 30 => Self::Zip,
            _ if head.starts_with(b"!<thin>\n") => Self::Barren(
                "a thin archive holds only the paths of its members; open the object files that `ar t` lists",
            ),
            [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => Self::Barren(
                "LLVM bitcode has no descriptors until the device link; open the linked library or program",
            ),
            [0x03, 0x02, 0x23, 0x07, ..] => Self::Barren(
                "SPIR-V has no descriptors until it is compiled at load time; open a build for a named processor",
            ),
            [0x50, 0xed, 0x55, 0xba, ..] => {
                Self::Barren("a CUDA fat binary holds NVIDIA code; open the ROCm build")
            }
            _ => return None,
        })
    }

    /// A stricter test, for a magic that turned up in the middle of other data.
    pub fn is_convincing(head: &[u8]) -> bool {
        let field = |at: usize, size: usize| head.get(at..at + size).map_or(0, little_endian);
        match Self::of(head) {
            Some(Self::CodeObject) => true,
            Some(Self::Bundle) => {
                (1..4096).contains(&field(24, 8)) && (1..4096).contains(&field(48, 8))
            }
            Some(Self::CompressedBundle) => {
                match (compressed_header_size(field(4, 2)), field(6, 2)) {
                    (Some(size), 0) => field(size, 1) == 0x78,
                    (Some(size), 1) => field(size, 4) == 0xfd2f_b528,
                    _ => false,
                }
            }
            _ => false,
        }
    }
}

pub(super) fn compressed_header_size(version: u64) -> Option<usize> {
    match version {
        1 => Some(20),
        2 => Some(24),
        3 => Some(32),
        _ => None,
    }
}

/// What a file with no code objects is, and what to open instead.
pub(super) fn describe_other(head: &[u8]) -> &'static str {
    match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            "this is a zip archive with nothing in it"
        }
        [0x1f, 0x8b, ..]
        | [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..]
        | [b'B', b'Z', b'h', ..] => {
            "this file is compressed as a whole; decompress it and open the result"
        }
        [0x20..0x7f, 0, 0x0a..0x7f, 0, 0x0a..0x7f, 0, ..]
        | [0, 0x20..0x7f, 0, 0x0a..0x7f, 0, 0x0a..0x7f, ..] => {
            "this looks like UTF-16 text with no byte order mark; save it as UTF-8"
        }
        _ if head
            .iter()
            .filter(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
            .count()
            >= 60 =>
        {
            "this starts like text, but it has NUL bytes or is past the limit for text, and no AMDGPU code object was found in it"
        }
        _ => {
            "no AMDGPU code object was found in this data, and a raw descriptor has exactly 16, 64 or 256 bytes"
        }
    }
}

/// Whether a file of a folder or archive is worth a [`Scan`](super::Scan), given its first 64 bytes or more.
///
/// A build folder also has assembly and stray data, which would show up as second copies or invented descriptors.
pub fn is_container(head: &[u8]) -> bool {
    !matches!(Magic::of(head), None | Some(Magic::Barren(_))) && is_binary(head)
}

/// Whether a file that starts with `head` is for [`Scan`](super::Scan) rather than for the text reader.
///
/// Pass its first [`SNIFF_BYTES`], or all of a shorter file.
pub fn is_binary(head: &[u8]) -> bool {
    let head = &head[..head.len().min(SNIFF_BYTES)];
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..] = head {
        // A raw descriptor's LDS size can look like a byte order mark, but even UTF-16 has no four NULs in a row.
        return memchr::memmem::find(head, &[0; 4]).is_some();
    }
    let is_odd = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let odd: usize = (head.utf8_chunks())
        .map(|chunk| chunk.invalid().len() + chunk.valid().bytes().filter(is_odd).count())
        .sum();
    head.starts_with(b"!<arch>\n")
        || head.starts_with(b"!<thin>\n")
        || head.contains(&0)
        || odd * 3 > head.len()
}
