//! The section tables of Windows images and objects.

use alloc::vec::Vec;

use object::LittleEndian as LE;
use object::pe::{
    self, AnonObjectHeaderBigobj, ImageDosHeader, ImageFileHeader, ImageSectionHeader,
};

use super::section::Section;
use crate::region::{Parsed, Region, label_at};

const HEADER: u64 = size_of::<ImageFileHeader>() as u64;

/// No sections if the file only happens to start with `MZ`.
pub(super) fn image_sections(region: &Region) -> Parsed<Vec<Section<'_>>> {
    let dos: &ImageDosHeader = region.record(0, "the DOS header")?;
    let signature = u64::from(dos.e_lfanew.get(LE));
    if region.bytes(signature, 4, "the PE signature")? != b"PE\0\0" {
        return Ok(Vec::new());
    }
    let header: &ImageFileHeader = region.record(signature + 4, "the PE header")?;
    let table = signature + 4 + HEADER + u64::from(header.size_of_optional_header.get(LE));
    sections(
        region,
        table,
        header.number_of_sections.get(LE).into(),
        strings_after_symbols(header),
        true,
    )
}

pub(super) fn object_sections(region: &Region) -> Parsed<Vec<Section<'_>>> {
    if region.head(2)? == [0, 0] {
        let header: &AnonObjectHeaderBigobj = region.record(0, "the COFF header")?;
        let symbols =
            u64::from(header.number_of_symbols.get(LE)) * pe::IMAGE_SIZEOF_SYMBOL_EX as u64;
        let strings = u64::from(header.pointer_to_symbol_table.get(LE)) + symbols;
        return sections(
            region,
            size_of_val(header) as u64,
            header.number_of_sections.get(LE).into(),
            strings,
            false,
        );
    }
    let header: &ImageFileHeader = region.record(0, "the COFF header")?;
    sections(
        region,
        HEADER,
        header.number_of_sections.get(LE).into(),
        strings_after_symbols(header),
        false,
    )
}

fn strings_after_symbols(header: &ImageFileHeader) -> u64 {
    u64::from(header.pointer_to_symbol_table.get(LE))
        + u64::from(header.number_of_symbols.get(LE)) * pe::IMAGE_SIZEOF_SYMBOL as u64
}

fn sections(
    region: &Region,
    table: u64,
    count: u64,
    strings_at: u64,
    is_image: bool,
) -> Parsed<Vec<Section<'_>>> {
    region.check_count(count, "sections")?;
    let headers: &[ImageSectionHeader] = region.array(table, count, "the section table")?;
    let mut strings: &[u8] = &[];
    if strings_at > 0 && headers.iter().any(|header| header.name[0] == b'/') {
        let size = region.integer(strings_at, 4, "the string table")?;
        strings = region.bytes(strings_at, size, "the string table")?;
    }
    let stored = headers
        .iter()
        .filter(|header| header.pointer_to_raw_data.get(LE) != 0);
    let sections = stored.map(|header| {
        let raw_size = header.size_of_raw_data.get(LE);
        Section {
            name: match header.name_offset() {
                Ok(Some(offset)) => label_at(strings, offset.into()),
                _ => header.raw_name(),
            },
            offset: header.pointer_to_raw_data.get(LE).into(),
            size: match header.virtual_size.get(LE) {
                unpadded @ 1.. if is_image => raw_size.min(unpadded),
                _ => raw_size,
            }
            .into(),
            is_code: header.characteristics.get(LE).0 & pe::IMAGE_SCN_CNT_CODE.0 != 0,
            is_table: false,
        }
    });
    Ok(sections.collect())
}
