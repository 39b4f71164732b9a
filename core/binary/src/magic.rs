//! Telling formats apart by their first bytes.

use super::region::little_endian;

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
    /// An ELF file with one wrong byte among those that say what it is.
    DamagedElf,
    Bitcode,
    Spirv,
    /// A format that cannot hold descriptors, with what to say about it.
    Foreign(&'static str),
}

impl Magic {
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            _ if head.starts_with(ELF64) && head.get(18..20) == Some(&[224, 0]) => Self::CodeObject,
            _ if is_damaged_elf(head) => Self::DamagedElf,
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
            _ if is_thin_archive(head) => Self::Foreign(
                "a thin archive holds only the paths of its members; open the object files that `ar t` lists",
            ),
            [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => Self::Bitcode,
            [0x03, 0x02, 0x23, 0x07, ..] => Self::Spirv,
            [0x50, 0xed, 0x55, 0xba, ..] => {
                Self::Foreign("a CUDA fat binary holds NVIDIA code; open the ROCm build")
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

/// Whether one byte of an ELF header is wrong. Such a file would otherwise pass for one that holds no code.
fn is_damaged_elf(head: &[u8]) -> bool {
    const AMDGPU_HSA: u8 = 64;
    let Some(head) = head.first_chunk::<20>() else {
        return false;
    };
    let wrong = |own: &[u8], right: &[u8]| own.iter().zip(right).filter(|(a, b)| a != b).count();
    let is_for_amdgpu = head[18..] == [224, 0];
    match (wrong(&head[..4], ELF64), wrong(&head[4..7], &ELF64[4..])) {
        (1, 0) => true,
        (0, 0) => head[7] == AMDGPU_HSA && !is_for_amdgpu,
        // R600 has the same machine number in a 32-bit file, and no OS ABI.
        (0, 1) => head[7] != 0 && is_for_amdgpu,
        _ => false,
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
        _ => {
            "no AMDGPU code object was found in this data. A raw descriptor has exactly 16, 64 or 256 bytes, and text is UTF-8, or UTF-16 with a byte order mark, has no NUL bytes and is at most 256 MiB"
        }
    }
}

/// Whether a file that starts with `head` may hold code objects. Some magics are letters, so text is ruled out.
pub fn is_container(head: &[u8]) -> bool {
    match Magic::of(head) {
        None | Some(Magic::Foreign(_) | Magic::Spirv) => false,
        Some(magic) => magic == Magic::Archive || head.contains(&0),
    }
}

/// Whether it is a thin archive, which is all text but must not go to the text readers.
pub fn is_thin_archive(head: &[u8]) -> bool {
    head.starts_with(b"!<thin>\n")
}

/// What to say of SPIR-V.
pub(super) const SPIRV: &str = "SPIR-V has no descriptors until it is compiled at load time; open a build for a named processor";
