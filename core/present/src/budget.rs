//! The several numbers that "how many registers" can mean.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use kdscope_model::analysis::Kernel;
use kdscope_model::analysis::Pair;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Setting, Tile, tile};
use kdscope_model::target::Agprs;

use super::tiles::figure;

/// One kind of register, from what the code uses to what the hardware hands out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Budget {
    /// `VGPRs` or `SGPRs`.
    pub registers: &'static str,
    /// The compiler's count, reserved registers included.
    pub used: Option<u32>,
    /// The least and the most that are reserved; the descriptor seldom pins it down.
    pub reserved: Option<RangeInclusive<u32>>,
    /// What the field says.
    pub encoded: Option<u32>,
    /// What the hardware hands out.
    pub allocated: Option<u32>,
    /// All of these in words, with the parts of each.
    pub rows: Vec<Tile>,
}

/// The budget of VGPRs, then of SGPRs; nothing for data, or for a processor that is not known.
pub fn budget(descriptor: &Descriptor) -> Vec<Budget> {
    let kernel = Kernel::new(descriptor);
    if !kernel.has_registers() {
        return Vec::new();
    }
    Vec::from([vgprs(&kernel), sgprs(&kernel)])
}

fn used_row(kernel: &Kernel, count: Option<u32>, remark: &str, field: Option<String>) -> Tile {
    let detail = match count {
        Some(_) => format!("as {} says{remark}", kernel.count_source()),
        None => "only the metadata has the exact count".into(),
    };
    tile("Used", figure(count, ""), &detail, field)
}

fn in_blocks(label: &'static str, count: Option<u32>, block: u32, field: Option<String>) -> Tile {
    tile(
        label,
        figure(count, ""),
        &format!("in blocks of {block}"),
        field,
    )
}

fn vgprs(kernel: &Kernel) -> Budget {
    let (processor, lanes) = (kernel.processor, kernel.lanes);
    let (used, allocated) = (kernel.used_vgprs(), kernel.allocated_vgprs());
    let field = kernel.id(Setting::Vgprs);
    let encoded = kernel
        .vgprs
        .filter(|_| field.is_some() && !kernel.rests_on_counts());
    let counts = match processor.agprs() {
        Agprs::Unified => ", AGPRs included",
        Agprs::Separate => ": the larger of VGPRs and AGPRs",
        Agprs::None => "",
    };
    let mut rows = Vec::from([
        used_row(kernel, used, counts, kernel.id(Setting::UsedVgprs)),
        in_blocks(
            "Encoded",
            encoded,
            processor.vgpr_encoding_granule(lanes),
            field.clone(),
        ),
        in_blocks(
            "Allocated",
            allocated,
            processor.vgpr_allocation_granule(lanes),
            field,
        ),
    ]);
    let agprs_used = kernel
        .metadata
        .agprs
        .map_or(String::new(), |count| format!("; {count} used"));
    match processor.agprs() {
        Agprs::Unified => {
            let (arch, field) = (
                kernel.amount(Setting::AccumOffset),
                kernel.id(Setting::AccumOffset),
            );
            let agprs = allocated
                .zip(arch)
                .map(|(all, arch)| all.saturating_sub(arch));
            rows.push(tile(
                "Arch VGPRs",
                figure(arch, ""),
                "below ACCUM_OFFSET",
                field.clone(),
            ));
            rows.push(tile(
                "AGPRs",
                figure(agprs, ""),
                &format!("from ACCUM_OFFSET on{agprs_used}"),
                field,
            ));
        }
        Agprs::Separate => rows.push(tile(
            "AGPRs",
            figure(allocated, ""),
            &format!("as many again, in a file of their own{agprs_used}"),
            None,
        )),
        Agprs::None => {}
    }
    if let Some(shared @ 1..) = kernel.amount(Setting::SharedVgprs) {
        rows.push(tile(
            "Shared",
            shared.to_string(),
            "between the halves of a wave64",
            kernel.id(Setting::SharedVgprs),
        ));
    }
    Budget {
        registers: "VGPRs",
        used,
        reserved: None,
        encoded,
        allocated,
        rows,
    }
}

/// Whether a pair is in use, where that is known, and why.
fn pair_in_use(kernel: &Kernel, pair: Pair) -> (Option<bool>, &'static str) {
    match pair {
        Pair::XnackMask if kernel.descriptor.target.xnack.may_be_on() => {
            (Some(true), "because xnack is not off")
        }
        Pair::FlatScratch if kernel.processor.has_architected_flat_scratch() => (
            Some(true),
            "compilers count it on this processor, used or not",
        ),
        _ if kernel.uses(pair) => (Some(true), "the code uses it"),
        _ if kernel.has_whole_code() => (Some(false), "the code does not use it"),
        Pair::Vcc => (None, "if the code uses it; the descriptor does not say"),
        Pair::XnackMask => (None, "not needed, but skipped over if flat scratch is used"),
        Pair::FlatScratch if kernel.is_on(Setting::FlatScratch) => (
            None,
            "if the code uses it; flat scratch init alone does not prove so",
        ),
        Pair::FlatScratch => (None, "if the code uses it; the assembler assumes so"),
    }
}

fn sgprs(kernel: &Kernel) -> Budget {
    let processor = kernel.processor;
    let (used, field) = (kernel.used_sgprs(), kernel.id(Setting::Sgprs));
    let counts = match kernel.clang_without_xnack_mask() {
        Some(_) => ", VCC included; clang before 17 leaves the XNACK mask out",
        None => ", reserved ones included",
    };
    let mut rows = Vec::from([used_row(
        kernel,
        used,
        counts,
        kernel.id(Setting::UsedSgprs),
    )]);
    if !processor.allocates_sgprs() {
        let allocated = processor.addressable_sgprs();
        rows.push(tile(
            "Reserved",
            "0".into(),
            "VCC and the like lie outside the allocation",
            None,
        ));
        rows.push(tile(
            "Encoded",
            "not used".into(),
            "the hardware ignores the field",
            field,
        ));
        rows.push(tile(
            "Allocated",
            allocated.to_string(),
            "every wave gets all that it can name",
            None,
        ));
        return Budget {
            registers: "SGPRs",
            used,
            reserved: Some(0..=0),
            encoded: None,
            allocated: Some(allocated),
            rows,
        };
    }
    // Each pair has a fixed place, so one in use reserves all above it.
    let reserved_if = |counts: fn(Option<bool>) -> bool| {
        let pairs = kernel
            .pairs()
            .filter(|&(pair, _)| counts(pair_in_use(kernel, pair).0));
        pairs.last().map_or(0, |(_, reserved)| reserved)
    };
    let least = reserved_if(|is_used| is_used == Some(true));
    let most = reserved_if(|is_used| is_used != Some(false));
    let range = if least == most {
        most.to_string()
    } else {
        format!("{least} to {most}")
    };
    rows.push(tile(
        "Reserved",
        range,
        "at the top of the allocation, in this order",
        None,
    ));
    for (pair, reserved) in kernel.pairs() {
        let (value, why) = match pair_in_use(kernel, pair) {
            (Some(true), why) => ("2", why),
            _ if reserved <= least => ("2", "its place is kept, used or not"),
            (Some(false), why) => ("0", why),
            (None, why) => ("0 or 2", why),
        };
        rows.push(tile(pair.name(), value.into(), why, None));
    }
    let (encoded, allocated) = (
        kernel.sgprs.filter(|_| kernel.encodes(Setting::Sgprs)),
        kernel.allocated_sgprs(),
    );
    rows.push(in_blocks("Encoded", encoded, 8, field.clone()));
    rows.push(in_blocks(
        "Allocated",
        allocated,
        processor.sgpr_allocation_granule(),
        field,
    ));
    Budget {
        registers: "SGPRs",
        used,
        reserved: Some(least..=most),
        encoded,
        allocated,
        rows,
    }
}
