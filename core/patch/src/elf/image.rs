//! A code object that is in memory as a whole.

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader};

pub(super) type Section = SectionHeader64<LE>;

/// A whole code object.
pub(crate) struct Image<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) header: &'a FileHeader64<LE>,
    pub sections: &'a [Section],
}

impl<'a> Image<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let header = FileHeader64::parse(bytes).ok()?;
        let sections = header.section_headers(LE, bytes).ok()?;
        Some(Self {
            bytes,
            header,
            sections,
        })
    }

    pub fn contents(&self, section: usize) -> Option<&'a [u8]> {
        self.sections.get(section)?.data(LE, self.bytes).ok()
    }

    /// Whether a table of relocations applies to this section.
    pub fn has_relocations(&self, section: usize) -> bool {
        self.sections.iter().any(|table| {
            [elf::SHT_REL, elf::SHT_RELA, elf::SHT_CREL].contains(&table.sh_type.get(LE))
                && table.sh_info.get(LE) as usize == section
        })
    }
}
