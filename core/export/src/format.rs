//! A descriptor in any of its formats.

use alloc::string::String;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Format, byte_address, dword_index};

use super::directives::assembly;
use super::dumps;

/// The descriptor in a format, ending with a line end. An unknown digit is written `?`.
pub fn to_text(descriptor: &Descriptor, format: Format) -> String {
    let is_registers = descriptor.layout().row().is_keyed();
    match format {
        Format::Hex => return descriptor.hex() + "\n",
        Format::ObjdumpRows => dumps::objdump_rows(descriptor),
        Format::FileCheck => dumps::file_check(descriptor),
        Format::CArray => dumps::c_array(descriptor),
        Format::Assembly => assembly(descriptor),
        Format::PalMetadata if is_registers => dumps::pal_metadata(descriptor, dword_index),
        Format::LongPairs if is_registers => dumps::data(descriptor, byte_address),
        Format::Data | Format::PalMetadata | Format::LongPairs => {
            dumps::data(descriptor, |key| key)
        }
    }
    .text()
}
