//! The metadata beside the descriptor.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::kernel::{Kernel, Part};
use crate::descriptor::{Descriptor, printable};

/// How a metadata value stands to the descriptor's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Agreement {
    /// They are equal.
    Same,
    /// The descriptor grants more, as rounding to blocks makes it.
    Covers,
    /// They contradict each other.
    Differs,
    /// The descriptor has no such value, or it is not known.
    Alone,
}

impl Agreement {
    /// A word or two for it; empty for [`Self::Alone`].
    pub fn name(self) -> &'static str {
        ["same", "fits", "differs", ""][self as usize]
    }
}

/// One value of the metadata.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MetadataRow {
    /// What it is.
    pub label: String,
    /// The metadata's value.
    pub metadata: String,
    /// The descriptor's; may be empty.
    pub descriptor: String,
    /// Whether they agree.
    pub agreement: Agreement,
    /// The id of the descriptor's field.
    pub field: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Equal,
    AtLeast,
    YesOrNo,
}

/// Each value that the metadata gives, and a shader's named values after them.
pub fn metadata_rows(descriptor: &Descriptor) -> Vec<MetadataRow> {
    use Kind::*;
    let kernel = Kernel::new(descriptor);
    let metadata = kernel.metadata;
    // A shader's resources fall back on the metadata, which must not be compared with itself.
    let own = |part, value: Option<u32>| value.filter(|_| kernel.slot(part).is_some());
    let flag = |part| {
        kernel
            .raw(part)
            .filter(|_| kernel.knows_processor())
            .map(|raw| raw as u32)
    };
    let vgprs = own(Part::VGPRS, kernel.vgprs)
        .filter(|_| kernel.stated_lanes.is_some() && !kernel.has_dynamic_vgprs());
    let agprs = vgprs
        .zip(kernel.amount(Part::ACCUM_OFFSET))
        .map(|(all, arch)| all.saturating_sub(arch));
    let lanes = kernel
        .stated_lanes
        .filter(|_| kernel.knows_processor() && !descriptor.bytes().is_empty());
    let size = if kernel.is_shader() { AtLeast } else { Equal };
    #[rustfmt::skip]
    let values = [
        ("VGPRs", metadata.vgprs, vgprs, AtLeast, Some(Part::VGPRS)),
        ("AGPRs", metadata.agprs, agprs, AtLeast, Some(Part::ACCUM_OFFSET)),
        ("SGPRs", metadata.sgprs, own(Part::SGPRS, kernel.allocated_sgprs()), AtLeast, Some(Part::SGPRS)),
        ("LDS bytes", metadata.lds_bytes, own(Part::LDS, kernel.lds), size, Some(Part::LDS)),
        ("Scratch bytes", metadata.scratch_bytes, own(Part::SCRATCH, kernel.scratch), size, Some(Part::SCRATCH)),
        ("Kernarg bytes", metadata.kernarg_bytes, kernel.amount(Part::KERNARG).filter(|&bytes| bytes > 0 || metadata.kernarg_bytes == Some(0)), Equal, Some(Part::KERNARG)),
        ("Wave size", metadata.wave_size, lanes, Equal, Some(Part::WAVE32)),
        ("Dynamic stack", metadata.dynamic_stack.map(u32::from), flag(Part::DYNAMIC_STACK), YesOrNo, Some(Part::DYNAMIC_STACK)),
        ("WGP mode", metadata.wgp_mode.map(u32::from), flag(Part::WGP_MODE), YesOrNo, Some(Part::WGP_MODE)),
        ("Largest work-group", metadata.max_workgroup_size, None, Equal, None),
        ("Required work-group", metadata.required_workgroup_size, None, Equal, None),
        ("VGPR spills", metadata.vgpr_spills, None, Equal, None),
        ("SGPR spills", metadata.sgpr_spills, None, Equal, None),
    ];
    let mut rows = Vec::new();
    for (label, recorded, own, kind, part) in values {
        let Some(recorded) = recorded else { continue };
        let text = |value: u32| match kind {
            YesOrNo => if value == 0 { "no" } else { "yes" }.to_string(),
            _ => value.to_string(),
        };
        rows.push(MetadataRow {
            label: label.into(),
            metadata: text(recorded),
            descriptor: own.map(text).unwrap_or_default(),
            agreement: match own {
                None => Agreement::Alone,
                Some(own) if own == recorded => Agreement::Same,
                Some(own) if own > recorded && kind == AtLeast => Agreement::Covers,
                Some(_) => Agreement::Differs,
            },
            field: part.and_then(|part| kernel.id(part)),
        });
    }
    rows.extend(metadata.named.iter().map(|(key, value)| MetadataRow {
        label: printable(key).into(),
        metadata: printable(value).into(),
        descriptor: String::new(),
        agreement: Agreement::Alone,
        field: None,
    }));
    rows
}
