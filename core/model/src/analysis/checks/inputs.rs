//! The rule about registers that the code expects to find filled.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_isa::{File, Input, Registers};

use super::{Kernel, Report, Rule, Scope, Severity, example};
use crate::analysis::programs;
use crate::analysis::sample;
use crate::analysis::starting::{Place, RegisterKind, places, user_inputs};
use crate::descriptor::{Descriptor, cited, counted};
use crate::layout::{Setting, Slot};

/// One wrong bit can make many instructions read nothing, and the first few show it.
const MOST_FINDINGS: usize = 4;
/// The trap temporaries that an enable bit fills. The hardware fills the others by itself.
const ENABLED_TTMPS: [u16; 2] = [7, 9];

fn reading_s3(id_y: u64) -> Descriptor {
    let kernel = sample::kernel("gfx942").with_setting(Setting::GroupIdY, id_y);
    kernel.with_code(programs::READING_S3)
}

pub(super) const UNSET_INPUT: Rule = Rule {
    id: "unset-input",
    severity: Severity::Warning,
    explanation: "Before anything has written a register, the code reads it, and the descriptor does not have it filled. \
        The code then works with whatever an earlier wave left there. Mostly an input is switched off, or another has pushed it from its place. \
        Shaders are not judged, since their driver decides their inputs.",
    bad: example("The code reads s3, and work-group id Y is off.", || {
        reading_s3(0)
    }),
    good: example("It is on, and arrives in s3.", || reading_s3(1)),
    scope: Scope::KnownProcessor,
    run: unset_input,
};

fn is_filled(kernel: &Kernel, map: &[Place], register: Registers) -> bool {
    let is_enabled =
        kernel.processor.has_architected_sgprs() && ENABLED_TTMPS.contains(&register.first);
    (register.file == File::Ttmp && !is_enabled) || map.iter().any(|place| place.fills(register))
}

/// LLVM adds the wave's scratch offset to the base of flat scratch or of the private segment buffer even in a kernel with
/// no scratch, where the sum is not used.
fn is_idle_scratch_offset(kernel: &Kernel, map: &[Place], read: &Input) -> bool {
    let is_buffer = |place: &&Place| place.slot.field.setting == Some(Setting::ScratchBuffer);
    let reads_buffer = |other: &Input| {
        other.at == read.at
            && other.operand == other.register
            && map
                .iter()
                .filter(is_buffer)
                .any(|it| it.fills(other.register))
    };
    let mut inputs = kernel.code.iter().flat_map(|code| &code.inputs);
    let filled = map.iter().filter_map(|place| place.registers);
    let end = filled
        .filter(|it| it.file == File::Sgpr)
        .map(Registers::end);
    !kernel.is_on(Setting::ScratchOn)
        && kernel.amount(Setting::Scratch) == Some(0)
        && Some(read.operand) == end.max().map(|next| Registers::new(File::Sgpr, next, 1))
        && (kernel.is_on(Setting::FlatScratch) || inputs.any(reads_buffer))
}

fn unset_input(kernel: &Kernel, report: &mut Report) {
    let Some(code) = kernel.code.filter(|_| !kernel.is_shader()) else {
        return;
    };
    let map = places(kernel);
    if map.iter().any(|place| place.registers.is_none()) {
        return;
    }
    let is_filled = |register| is_filled(kernel, &map, register);
    let mut reads: Vec<&Input> = code
        .unset_reads(kernel.descriptor.preloads(), is_filled)
        .filter(|read| !is_idle_scratch_offset(kernel, &map, read))
        .collect();
    reads.dedup_by_key(|read| (read.operand, &read.at));
    for (index, read) in reads.iter().take(MOST_FINDINGS).enumerate() {
        let is_wholly_unset = !read.operand.each().any(is_filled);
        let unset = if is_wholly_unset {
            read.operand
        } else {
            read.register
        };
        let remedy = remedy(kernel, &map, read.register);
        let mut message = format!(
            "{} reads {unset} before anything writes it, and the descriptor does not fill it. {}",
            cited(&read.at),
            remedy
                .as_ref()
                .map_or("No single enable bit would.", |remedy| &remedy.sentence)
        );
        if index + 1 == MOST_FINDINGS && reads.len() > MOST_FINDINGS {
            let more = counted((reads.len() - MOST_FINDINGS) as u64, "more such reads");
            message += &format!(" The code has at least {more}.");
        }
        let finding = report
            .add(remedy.as_ref().map(|remedy| remedy.slot), message)
            .citing([&read.at]);
        if let Some(Remedy {
            value,
            label: Some(label),
            ..
        }) = remedy
        {
            finding.offer(label, value);
        }
    }
}

/// An edit that fills a register.
struct Remedy {
    slot: Slot,
    value: u64,
    sentence: String,
    /// Only where the edit moves no other input.
    label: Option<String>,
}

/// The edits that add an input, the likeliest to be missed first.
fn switches(kernel: &Kernel) -> Vec<(Slot, u64)> {
    let mut user: Vec<Slot> = user_inputs(kernel).map(|(slot, ..)| slot).collect();
    user.sort_by_key(|slot| slot.field.setting != Some(Setting::KernargPointer));
    let system = Setting::GROUP_IDS
        .into_iter()
        .chain([Setting::GroupInfo, Setting::ScratchOn]);
    let flags = user
        .into_iter()
        .chain(system.filter_map(|setting| kernel.slot(setting)));
    let item_ids = kernel
        .slot(Setting::ItemIds)
        .into_iter()
        .flat_map(|slot| [(slot, 1), (slot, 2)]);
    let all = flags.map(|slot| (slot, 1)).chain(item_ids);
    all.filter(|(slot, value)| kernel.descriptor.value(slot) < Some(*value))
        .collect()
}

fn remedy(kernel: &Kernel, map: &[Place], register: Registers) -> Option<Remedy> {
    let try_switch = |(slot, value): (Slot, u64)| {
        let mut edited = kernel.descriptor.clone();
        edited.write(slot.bits(), value).ok()?;
        let after = places(&Kernel::new(&edited));
        let filler = after.iter().find(|place| place.fills(register))?;
        let stays = |old: &Place| {
            old.kind == RegisterKind::Padding
                || after.iter().any(|new| {
                    (new.slot, new.registers, new.kind) == (old.slot, old.registers, old.kind)
                })
        };
        let moves_none = map.iter().all(stays);
        let action = match slot.field.is_flag() {
            true => format!("Turning on {}", slot.name()),
            false => format!("Setting {} to {value}", slot.name()),
        };
        let moves = if moves_none {
            ""
        } else {
            ", and move other inputs"
        };
        Some(Remedy {
            slot,
            value,
            sentence: format!("{action} would put {} there{moves}.", filler.holds),
            label: moves_none.then(|| format!("Pass {}", filler.holds)),
        })
    };
    switches(kernel).into_iter().find_map(try_switch)
}
