//! The header and section table of a 64-bit ELF file, host or device.

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, ProgramHeader64, SectionHeader64};

use super::region::{Parsed, Region, label_at};

pub(super) type Section = SectionHeader64<LE>;

pub(super) struct ElfFile<'a> {
    pub region: &'a Region,
    pub header: &'a FileHeader64<LE>,
    pub sections: &'a [Section],
}

/// A section's offset and size.
pub fn extent(section: &Section) -> (u64, u64) {
    let has_bytes = ![elf::SHT_NOBITS, elf::SHT_NULL].contains(&section.sh_type.get(LE));
    if has_bytes {
        (section.sh_offset.get(LE), section.sh_size.get(LE))
    } else {
        (0, 0)
    }
}

/// Whether a section takes memory at run time.
pub fn is_loaded(section: &Section) -> bool {
    section.sh_flags.get(LE).0 & elf::SHF_ALLOC.0 != 0
}

impl<'a> ElfFile<'a> {
    pub fn parse(region: &'a Region) -> Parsed<Self> {
        const TABLE: &str = "the ELF section table";
        let header: &FileHeader64<LE> = region.record(0, "the ELF header")?;
        let table = header.e_shoff.get(LE);
        let count = match (table, header.e_shnum.get(LE)) {
            (0, _) => 0,
            // A count that does not fit the header is in the first section.
            (_, 0) => region.record::<Section>(table, TABLE)?.sh_size.get(LE),
            (_, count) => count.into(),
        };
        region.check_count(count, "sections")?;
        let sections = region.array(table, count, TABLE)?;
        Ok(Self {
            region,
            header,
            sections,
        })
    }

    pub fn section(&self, index: u32) -> Option<&'a Section> {
        self.sections.get(index as usize)
    }

    pub fn segments(&self) -> Parsed<&'a [ProgramHeader64<LE>]> {
        let (table, count) = (self.header.e_phoff.get(LE), self.header.e_phnum.get(LE));
        (self.region).array(table, count.into(), "the program headers")
    }

    pub fn of_type(&self, kind: elf::SectionType) -> impl Iterator<Item = &'a Section> + use<'a> {
        self.sections
            .iter()
            .filter(move |section| section.sh_type.get(LE) == kind)
    }

    pub fn contents(&self, section: &Section, what: &str) -> Parsed<&'a [u8]> {
        let (offset, size) = extent(section);
        self.region.bytes(offset, size, what)
    }

    pub fn names_section(&self) -> Option<&'a Section> {
        match self.header.e_shstrndx.get(LE) {
            elf::SHN_XINDEX => self.section(self.sections.first()?.sh_link.get(LE)),
            index => self.section(index.0.into()),
        }
    }

    pub fn section_names(&self) -> Parsed<&'a [u8]> {
        self.names_section().map_or(Ok(&[]), |names| {
            self.contents(names, "the table of section names")
        })
    }

    pub fn name(names: &'a [u8], section: &Section) -> &'a [u8] {
        label_at(names, section.sh_name.get(LE).into())
    }

    pub fn is_code(section: &Section) -> bool {
        section.sh_flags.get(LE).0 & elf::SHF_EXECINSTR.0 != 0
    }

    pub fn is_relocatable(&self) -> bool {
        self.header.e_type.get(LE) == elf::ET_REL
    }

    /// The furthest end of the section table or of a section that is in bounds.
    pub fn size(&self) -> u64 {
        let table = (
            self.header.e_shoff.get(LE),
            size_of_val(self.sections) as u64,
        );
        let ends = self
            .sections
            .iter()
            .map(extent)
            .chain([table])
            .map(|(offset, size)| offset.saturating_add(size));
        ends.filter(|&end| end <= self.region.len())
            .fold(size_of_val(self.header) as u64, u64::max)
    }
}
