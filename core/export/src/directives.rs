//! Directives that assemble to a descriptor.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::{Encoder, Features, PREFIX, kernel_code};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Layout, Slot, Syntax, byte_address};
use kdscope_model::metadata::stages::keys;
use kdscope_model::target::{Feature, Processor};

use super::dumps;
use super::header::symbol;
use super::lines::Assembly;

const ENTRY_OFFSET: &str = "kernel_code_entry_byte_offset";

/// The descriptor as assembler source. A fragment gives only the lines of its known fields.
pub fn assembly(descriptor: &Descriptor) -> Assembly {
    round_trip(descriptor).0
}

/// The text and, for the layouts with directives, what it assembles to.
pub fn round_trip(descriptor: &Descriptor) -> (Assembly, Option<Descriptor>) {
    let is_whole = descriptor.unknown_mask().is_none();
    let mut text = Assembly::with_header(descriptor, "//");
    let assembled = match descriptor.layout().row().syntax {
        Syntax::Amdhsa => Some(kernel_descriptor(descriptor, &mut text)),
        Syntax::KernelCode => Some(kernel_code(descriptor, &mut text)),
        Syntax::RegisterList if descriptor.bytes().is_empty() => {
            text.caveat = Some("This shader has named values and no registers to write.".into());
            None
        }
        syntax => {
            let is_pal = syntax == Syntax::RegisterList
                && keys(descriptor).iter().any(|&key| byte_address(key) != key)
                && !descriptor.words().iter().any(|word| word.repeats);
            text = if is_pal {
                dumps::pal_metadata
            } else {
                dumps::data
            }(descriptor, |key| key);
            None
        }
    };
    let mut lost = Vec::new();
    if let Some(assembled) = &assembled {
        let moving = &descriptor.layout().row().moving_bytes;
        let is_linked = |slot: &Slot| is_whole && moving.contains(&slot.word.offset);
        let differs = |slot: &Slot| match descriptor.value(slot) {
            None => descriptor.any_set(slot.bits()),
            value => value != assembled.value(slot),
        };
        lost = descriptor.slots();
        lost.retain(|slot| differs(slot) && !is_linked(slot));
    }
    if !descriptor.contents().has_bits() {
        text.caveat
            .get_or_insert_with(|| "Only counts are known, and no bit of the descriptor.".into());
    } else if !is_whole {
        text.caveat = Some("Part of the descriptor is unknown, so this is only a fragment.".into());
    } else if !lost.is_empty() {
        text.caveat =
            Some("No directive can give the values in the comments; data directives can.".into());
    }
    if let Some(caveat) = &text.caveat {
        text.push(&format!("// Not exact. {caveat}"), &[]);
    }
    for slot in lost {
        text.comment_on(descriptor, slot, "//");
        if is_whole || descriptor.any_set(slot.bits()) {
            text.lost.push(slot.id());
        }
    }
    text.exact = text.caveat.is_none();
    (text, assembled)
}

fn command(descriptor: &Descriptor, os: &str, mut features: String) -> String {
    let target = descriptor.target;
    for (name, feature) in [("sramecc", target.sramecc), ("xnack", target.xnack)] {
        if matches!(feature, Feature::On | Feature::Off) {
            features = features + if feature == Feature::On { ",+" } else { ",-" } + name;
        }
    }
    let features = features
        .get(1..)
        .map_or(String::new(), |list| format!(" -mattr={list}"));
    // LLVM 22 no longer has gfx940 and gfx941, whose descriptors are those of gfx942.
    let is_dropped =
        matches!(target.processor.isa_version, [9, 4, 0 | 1]) && !target.processor.is_generic();
    let processor = if is_dropped {
        Processor::typical(target.processor.family)
    } else {
        target.processor
    };
    format!(
        "// llvm-mc -triple=amdgcn-amd-{os} -mcpu={}{features} -filetype=obj",
        processor.name
    )
}

fn kernel_descriptor(descriptor: &Descriptor, text: &mut Assembly) -> Descriptor {
    let encoder = Encoder::new(descriptor.target, Features::default());
    let (values, assembled) = encoder.decode(descriptor);
    let is_whole = descriptor.unknown_mask().is_none();
    if is_whole {
        text.push(&command(descriptor, "amdhsa", String::new()), &[]);
        text.push(".rodata", &[]);
        text.push(".p2align 6", &[]);
        // The name stands for the code, from which the linker works out the entry offset.
        text.push(
            &format!(".amdhsa_kernel {}", symbol(descriptor, "")),
            descriptor.slot(ENTRY_OFFSET).as_slice(),
        );
    }
    for (&(name, slot), value) in encoder.directives.iter().zip(values) {
        if let Some(value) = value {
            text.push(&format!("  {PREFIX}{name} {value}"), &[slot]);
        }
    }
    if is_whole {
        text.push(".end_amdhsa_kernel", &[]);
    }
    assembled
}

fn kernel_code(descriptor: &Descriptor, text: &mut Assembly) -> Descriptor {
    let processor = descriptor.target.processor;
    let is_whole = descriptor.unknown_mask().is_none();
    let mut assembled = Descriptor::unknown(Layout::AmdKernelCode, descriptor.target);
    if is_whole {
        assembled = kernel_code::defaults(descriptor.target);
        let has_wave32 = processor.wave_sizes().contains(&32);
        let features = if has_wave32 && descriptor.wave_size() == 64 {
            ",+wavefrontsize64"
        } else {
            ""
        };
        text.push(&command(descriptor, "mesa3d", features.into()), &[]);
        text.push(".p2align 8", &[]);
        text.push(&(symbol(descriptor, "") + ":"), &[]);
        text.push(".amd_kernel_code_t", &[]);
        if has_wave32 {
            text.caveat = Some("From gfx10 on, llvm-mc 22 sets bit 31 of rsrc2 in such a block; data directives are exact.".into());
        }
    }
    let slots = descriptor.slots();
    for (key, bits) in kernel_code::keys() {
        let value = descriptor.read(bits.clone());
        if let Some(value) = value.filter(|&value| !kernel_code::is_refused(processor, key, value))
        {
            let first = slots.partition_point(|slot| slot.bits().end <= bits.start);
            let count = slots[first..].partition_point(|slot| slot.bits().start < bits.end);
            let shown = if key == "call_convention" {
                i64::from(value as i32)
            } else {
                value as i64
            };
            text.push(&format!("  {key} = {shown}"), &slots[first..first + count]);
            let _ = assembled.write(bits, value);
        }
    }
    if is_whole {
        text.push(".end_amd_kernel_code_t", &[]);
    }
    assembled
}
