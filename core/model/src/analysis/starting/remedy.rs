//! Finds the edits that give the code the starting registers that it wants.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use kdscope_isa::{File, Role};

use super::{Fault, Place, RegisterKind, StartingState, user_inputs};
use crate::analysis::kernel::Kernel;
use crate::layout::{Setting, Slot};

/// The change of one input, and of the user SGPR count if that has to follow.
pub struct Remedy {
    pub writes: Vec<(Slot, u64)>,
    /// As the subject of a sentence.
    pub action: String,
    /// What the register then holds.
    pub holds: String,
    /// Whether the code's use of the register shows that it wants this.
    pub is_shown: bool,
    moves_others: bool,
}

/// Each way to turn one input on or off. A user input may take its SGPRs from the count's padding, or add to the count.
fn switches(kernel: &Kernel) -> Vec<Vec<(Slot, u64)>> {
    let (mut all, is_on) = (Vec::new(), |slot: &Slot| {
        kernel.descriptor.value(slot) == Some(1)
    });
    let count = kernel
        .slot(Setting::UserSgprs)
        .zip(kernel.raw(Setting::UserSgprs));
    for (slot, _, size) in user_inputs(kernel) {
        let (flip, change) = if is_on(&slot) {
            (0, -i64::from(size))
        } else {
            (1, size.into())
        };
        let counted = count.and_then(|(count, now)| Some((count, now.checked_add_signed(change)?)));
        all.push(vec![(slot, flip)]);
        all.extend(counted.map(|count| vec![(slot, flip), count]));
    }
    let system = Setting::GROUP_IDS
        .into_iter()
        .chain([Setting::GroupInfo, Setting::ScratchOn]);
    all.extend(
        system
            .filter_map(|it| kernel.slot(it))
            .filter(|it| !is_on(it))
            .map(|slot| vec![(slot, 1)]),
    );
    all.extend(
        kernel
            .slot(Setting::ItemIds)
            .into_iter()
            .flat_map(|slot| [vec![(slot, 1)], vec![(slot, 2)]]),
    );
    all
}

fn try_switch(
    kernel: &Kernel,
    before: &StartingState,
    fault: Fault,
    writes: Vec<(Slot, u64)>,
) -> Option<Remedy> {
    let mut edited = kernel.descriptor.clone();
    writes
        .iter()
        .try_for_each(|(slot, value)| edited.write(slot.bits(), *value))
        .ok()?;
    let edited = Kernel::new(&edited);
    let after = StartingState::of(&edited)?;
    // The SGPRs move together, so all of them have to come right.
    let is_left = |other: &Fault| {
        other.input == fault.input
            || [other, &fault]
                .iter()
                .all(|it| it.input.register.file == File::Sgpr)
    };
    if after.faults().iter().any(is_left)
        || after.map.iter().any(|it| it.kind == RegisterKind::CutOff)
    {
        return None;
    }
    let (slot, value) = writes[0];
    let stays = |old: &Place| {
        old.kind == RegisterKind::Padding
            || after
                .map
                .iter()
                .any(|new| (new.slot, new.registers) == (old.slot, old.registers))
    };
    Some(Remedy {
        action: match (slot.field.is_flag(), value) {
            (true, 0) => format!("Turning off {}", slot.name()),
            (true, _) => format!("Turning on {}", slot.name()),
            _ => format!("Setting {} to {value}", slot.name()),
        },
        holds: after.holder(fault.input)?.holds.clone().into(),
        // A VGPR or a trap temporary can hold only one thing.
        is_shown: fault.input.register.file != File::Sgpr,
        moves_others: !before.map.iter().all(stays),
        writes,
    })
}

/// The edits that could be meant. If the code shows which, it is the only one.
pub fn remedies(kernel: &Kernel, state: &StartingState, fault: Fault) -> Vec<Remedy> {
    let mut found = Vec::from_iter(
        switches(kernel)
            .into_iter()
            .filter_map(|it| try_switch(kernel, state, fault, it)),
    );
    found.dedup_by_key(|it| it.writes[0].0);
    let turns_on_arguments = |it: &Remedy| {
        it.writes[0].0.field.setting == Some(Setting::KernargPointer) && it.writes[0].1 == 1
    };
    // A kernel that has arguments and loads through a pointer reads its arguments.
    if fault.input.role == Role::Address
        && kernel.kernarg_bytes() > Some(0)
        && found.iter().any(turns_on_arguments)
    {
        found.retain(turns_on_arguments);
    }
    if let [only] = &mut found[..] {
        only.is_shown |= fault.input.role != Role::Other;
    } else if found.iter().any(|it| !it.moves_others) {
        found.retain(|it| !it.moves_others);
    }
    found
}
