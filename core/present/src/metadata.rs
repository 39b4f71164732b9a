//! The metadata beside the descriptor.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_export::labels::counts;
use kdscope_model::analysis::Kernel;
use kdscope_model::analysis::Repeated;
use kdscope_model::descriptor::{Descriptor, printable};
use kdscope_model::layout::Setting;

/// How a metadata value stands to the descriptor's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    // Resources fall back on the metadata, which must not be compared with itself.
    let own = |setting, value: Option<u32>| value.filter(|_| kernel.encodes(setting));
    let vgprs = own(Setting::Vgprs, kernel.vgprs)
        .filter(|_| kernel.stated_lanes.is_some() && !kernel.has_dynamic_vgprs());
    let agprs = vgprs
        .zip(kernel.amount(Setting::AccumOffset))
        .map(|(all, arch)| all.saturating_sub(arch));
    let size = if kernel.is_shader() { AtLeast } else { Equal };
    #[rustfmt::skip]
    let values = [
        (counts::VGPRS, metadata.vgprs, vgprs, AtLeast, Some(Setting::Vgprs)),
        (counts::AGPRS, metadata.agprs, agprs, AtLeast, Some(Setting::AccumOffset)),
        (counts::SGPRS, metadata.sgprs, own(Setting::Sgprs, kernel.allocated_sgprs()), AtLeast, Some(Setting::Sgprs)),
        (counts::LDS_BYTES, metadata.lds_bytes, Repeated::Lds.own(&kernel), size, Some(Setting::Lds)),
        (counts::SCRATCH_BYTES, metadata.scratch_bytes, Repeated::Scratch.own(&kernel), size, Some(Setting::Scratch)),
        ("Kernarg bytes", metadata.kernarg_bytes, Repeated::Kernarg.own(&kernel), Equal, Some(Setting::Kernarg)),
        (counts::WAVE_SIZE, metadata.wave_size, Repeated::WaveSize.own(&kernel), Equal, Some(Setting::Wave32)),
        ("Dynamic stack", metadata.dynamic_stack.map(u32::from), Repeated::DynamicStack.own(&kernel), YesOrNo, Some(Setting::DynamicStack)),
        ("WGP mode", metadata.wgp_mode.map(u32::from), Repeated::WgpMode.own(&kernel), YesOrNo, Some(Setting::WgpMode)),
        (counts::REPORTED_OCCUPANCY, metadata.reported_occupancy, None, Equal, None),
        (counts::LARGEST_WORKGROUP, metadata.max_workgroup_size, None, Equal, None),
        (counts::REQUIRED_WORKGROUP, metadata.required_workgroup_size, None, Equal, None),
        (counts::VGPR_SPILLS, metadata.vgpr_spills, None, Equal, None),
        (counts::SGPR_SPILLS, metadata.sgpr_spills, None, Equal, None),
    ];
    let mut rows = Vec::new();
    for (label, recorded, own, kind, setting) in values {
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
            field: setting.and_then(|setting| kernel.id(setting)),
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
