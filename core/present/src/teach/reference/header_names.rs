//! What LLVM's C++ headers call the words and fields.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::layout::{Layout, Role};
use kdscope_model::target::{Families, Family, Processor};

use super::{Kind, TableField};

/// A name that one of LLVM's headers declares.
#[derive(PartialEq)]
pub(super) struct HeaderName {
    pub header: &'static str,
    pub name: String,
}

const DESCRIPTOR_HEADER: &str = "AMDHSAKernelDescriptor.h";
const KERNEL_CODE_HEADER: &str = "AMDKernelCodeT.h";

/// The fields that a header calls otherwise than LLVM's manual and assembler do.
const RENAMED: &[(&str, &str)] = &[
    ("wg_rr_en", "enable_wg_rr_en"),
    ("is_debug_enabled", "is_debug_supported"),
    ("is_xnack_enabled", "is_xnack_supported"),
];

/// The names of the field, or of the word, that these rows are about.
pub(super) fn of(kind: Kind, rows: &[TableField]) -> Vec<HeaderName> {
    let mut names = Vec::from_iter(rows.iter().filter_map(|row| match kind {
        Kind::Field => of_field(row),
        Kind::Word => of_word(row),
        _ => None,
    }));
    names.dedup();
    names
}

fn constant(header: &'static str, name: &str) -> HeaderName {
    let name = name.to_ascii_uppercase();
    HeaderName { header, name }
}

fn of_word(row: &TableField) -> Option<HeaderName> {
    match (row.layout, row.word.name) {
        (Layout::KernelDescriptor, word) => {
            Some(constant(DESCRIPTOR_HEADER, &format!("{word}_offset")))
        }
        // One 64-bit member holds both.
        (Layout::AmdKernelCode, "compute_pgm_rsrc1" | "compute_pgm_rsrc2") => Some(HeaderName {
            header: KERNEL_CODE_HEADER,
            name: "compute_pgm_resource_registers".into(),
        }),
        _ => None,
    }
}

fn of_field(row: &TableField) -> Option<HeaderName> {
    let renamed = RENAMED.iter().find(|it| it.0 == row.field.name);
    let field = renamed.map_or(row.field.name, |it| it.1);
    let name = match (row.layout, row.word.name) {
        _ if row.field.role == Role::Unknown => return None,
        (Layout::AmdKernelCode, "code_properties") => {
            let name = format!("amd_code_property_{field}");
            return Some(constant(KERNEL_CODE_HEADER, &name));
        }
        (Layout::KernelDescriptor, "") => format!("{field}_offset"),
        (Layout::KernelDescriptor, "kernel_code_properties") => {
            format!("kernel_code_property_{field}")
        }
        (Layout::KernelDescriptor, "kernarg_preload") => field.into(),
        // The header keeps one name for it where the hardware ignores it.
        (Layout::KernelDescriptor, word) if field == "granulated_wavefront_sgpr_count" => {
            format!("{word}_{field}")
        }
        (Layout::KernelDescriptor, word) => {
            format!("{word}{}_{field}", generations(row.field.families)?)
        }
        _ => return None,
    };
    Some(constant(DESCRIPTOR_HEADER, &name))
}

/// The part of a name that says where a register's field exists, such as `_GFX10_PLUS` or `_GFX6_GFX11`.
fn generations(families: Families) -> Option<String> {
    let major = |family| Processor::typical(family).isa_version[0];
    let (first, last) = (families.iter().next()?, families.iter().last()?);
    let until = match last {
        Family::Gfx12 => "_GFX120".into(),
        _ => format!("_GFX{}", major(last)),
    };
    Some(match first {
        _ if families == Families::ALL => String::new(),
        Family::Gfx90a => "_GFX90A".into(),
        Family::Gfx125 => "_GFX125".into(),
        _ if Some(&last) == Family::ALL.last() => format!("_GFX{}_PLUS", major(first)),
        _ if major(first) == major(last) => until,
        _ => format!("_GFX{}{until}", major(first)),
    })
}
