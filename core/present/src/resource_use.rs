//! The code, the metadata and the descriptor side by side.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_isa::Named;
use kdscope_model::analysis::Kernel;
use kdscope_model::analysis::Pair;
use kdscope_model::descriptor::{Citation, Descriptor, Usage};
use kdscope_model::layout::Setting;
use kdscope_model::target::Agprs;

/// What the code, the metadata and the descriptor say of one resource. A text is empty where that source says nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceUse {
    /// The resource.
    pub label: &'static str,
    /// What the instructions show. A count starts with `≥` if they were not read whole.
    pub code: String,
    /// The instruction that shows it.
    pub instruction: Option<Citation>,
    /// What the compiler recorded.
    pub metadata: String,
    /// What the descriptor grants.
    pub descriptor: String,
    /// The id of the descriptor's field.
    pub field: Option<String>,
}

/// A count from the code, marked where it is only a lower bound.
pub(super) fn count_in(code: &Usage, count: u32) -> String {
    format!("{}{count}", if code.is_whole() { "" } else { "≥ " })
}

type Evidence<'a> = Option<(String, Option<&'a Citation>)>;

fn highest<'a>(code: Option<&'a Usage>, of: fn(&Usage) -> Option<&Named>) -> Evidence<'a> {
    let named = of(code?);
    let count = named.map_or(0, |named| u32::from(named.number) + 1);
    Some((count_in(code?, count), named.map(|named| &named.at)))
}

fn use_of<'a>(
    code: Option<&'a Usage>,
    by: impl Fn(&'a Usage) -> Option<&'a Citation>,
) -> Evidence<'a> {
    Some(match by(code?) {
        Some(citation) => ("used".into(), Some(citation)),
        None if code?.is_whole() => ("not used".into(), None),
        None => ("not seen".into(), None),
    })
}

/// A row for each kind of register, for LDS and for scratch. Counts without code have one source, and so no rows.
pub fn resource_use(descriptor: &Descriptor) -> Vec<ResourceUse> {
    let kernel = Kernel::new(descriptor);
    let (code, metadata) = (kernel.code, kernel.metadata);
    let mut rows = Vec::new();
    let has_bits = descriptor.contents().has_bits();
    if !kernel.has_registers() || !has_bits && code.is_none() {
        return rows;
    }
    let mut add = |label,
                   evidence: Evidence,
                   metadata: Option<String>,
                   granted: Option<String>,
                   setting: Option<Setting>| {
        let (code, instruction) = evidence.unwrap_or_default();
        rows.push(ResourceUse {
            label,
            code,
            instruction: instruction.cloned(),
            metadata: metadata.unwrap_or_default(),
            descriptor: granted.filter(|_| has_bits).unwrap_or_default(),
            field: setting.and_then(|setting| kernel.id(setting)),
        });
    };
    let number = |count: Option<u32>| count.map(|count| count.to_string());
    let bytes = |count: Option<u32>| count.map(|count| format!("{count} B"));
    let (allocated, first_agpr) = (kernel.allocated_vgprs(), kernel.first_agpr());
    let vgprs = highest(code, |code| code.highest_vgpr.as_ref());
    let agprs = highest(code, |code| code.highest_agpr.as_ref());
    if kernel.processor.agprs() == Agprs::Unified {
        let arch = (kernel.used_vgprs()).map(|all| all.saturating_sub(metadata.agprs.unwrap_or(0)));
        let rest = allocated
            .zip(first_agpr)
            .map(|(all, arch)| all.saturating_sub(arch));
        add(
            "VGPRs",
            vgprs,
            number(arch),
            number(first_agpr.min(allocated)),
            Some(Setting::AccumOffset),
        );
        add(
            "AGPRs",
            agprs,
            number(metadata.agprs),
            number(rest),
            Some(Setting::Vgprs),
        );
    } else {
        let granted = number(allocated).map(|count| match kernel.shared_vgprs() {
            _ if kernel.has_dynamic_vgprs() => "dynamic".into(),
            0 => count,
            shared => format!("{count} + {shared} shared"),
        });
        add(
            "VGPRs",
            vgprs,
            number(kernel.used_vgprs()),
            granted,
            Some(Setting::Vgprs),
        );
        if kernel.processor.agprs() == Agprs::Separate {
            add(
                "AGPRs",
                agprs,
                number(metadata.agprs),
                number(allocated),
                Some(Setting::Vgprs),
            );
        }
    }
    let mut sgprs = highest(code, |code| code.highest_sgprs.first());
    if let Some(((text, _), code)) = sgprs.as_mut().zip(code)
        && let reserved @ 1.. = kernel.sgprs_for(code) - code.sgprs()
    {
        *text += &format!(" + {reserved} reserved");
    }
    let granted = match kernel.processor.allocates_sgprs() {
        true => kernel.allocated_sgprs(),
        false => Some(kernel.processor.addressable_sgprs()),
    };
    add(
        "SGPRs",
        sgprs,
        number(kernel.used_sgprs()),
        number(granted),
        Some(Setting::Sgprs),
    );
    if code.is_some() {
        for pair in [Pair::Vcc, Pair::FlatScratch] {
            add(
                pair.name(),
                use_of(code, |code| pair.used_by(code)),
                None,
                None,
                None,
            );
        }
    }
    // A buffer or flat instruction reaches either by its address, so finding none of their own proves nothing.
    let seen = |by: fn(&Usage) -> Option<&Citation>| {
        code.map(|code| {
            (
                if by(code).is_some() {
                    "used"
                } else {
                    "not seen"
                }
                .into(),
                by(code),
            )
        })
    };
    add(
        "LDS",
        seen(|code| code.lds.as_ref()),
        bytes(metadata.lds_bytes),
        bytes(kernel.lds),
        Some(Setting::Lds),
    );
    let scratch = seen(|code| code.scratch.as_ref());
    add(
        "Scratch",
        scratch,
        bytes(metadata.scratch_bytes),
        bytes(kernel.scratch),
        Some(Setting::Scratch),
    );
    rows
}
