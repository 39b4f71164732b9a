//! The causes that lie in a kernel's memory: its scratch, its pointers and its stack.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::{Answer, Aspect, Kernel, Promise};
use kdscope_model::crash::{Client, Pointer};
use kdscope_model::numbers::bytes;

use super::ClaimKind::{Likely, Possible, Proved, RuledOut};
use super::causes::{Weighed, say};
use super::{Evidence, place};

/// The least that any processor which runs HSA allows.
const LEAST_SCRATCH: u32 = 131_056;
/// Nothing is ever mapped below this, so such an address is a null pointer and an offset.
const NULL_REACH: u64 = 1 << 20;

impl Evidence<'_> {
    pub(super) fn scratch(&self) -> Weighed {
        let Some(size) = self.packet.and_then(|it| it.scratch_bytes()) else {
            return say(
                Possible,
                "The launch asked for more scratch than a work-item can have.",
            );
        };
        let known = self
            .processor
            .and(self.kernel)
            .map(Kernel::new)
            .filter(|it| it.stated_lanes.is_some());
        let for_lanes = |lanes: fn(&[u32]) -> Option<&u32>| {
            let processor = self.processor?;
            Some(processor.max_scratch_per_wave() / lanes(processor.wave_sizes())?)
        };
        let own = known.map(|it| it.most_scratch());
        let least = own
            .or(for_lanes(|it| it.iter().max()))
            .unwrap_or(LEAST_SCRATCH);
        let asked = |most: u32, of: &str| {
            format!(
                "{} asked for {} of scratch for each work-item, past the limit of {}{of}.",
                self.subject(),
                bytes(size),
                bytes(most)
            )
        };
        Some(match own.or(for_lanes(|it| it.iter().min())) {
            Some(most) if size > most => (Proved, asked(most, "")),
            None if size > least => (Likely, asked(least, " in waves of 64 before gfx12")),
            _ if size > least => (Likely, asked(least, " in waves of 64")),
            _ => (
                RuledOut,
                format!("The scratch is {}, within the limit.", bytes(size)),
            ),
        })
    }

    pub(super) fn pointer(&self) -> Weighed {
        let fault = &self.crash.fault;
        let suspects = place::suspects(self).unwrap_or_default();
        let mut offsets = Vec::from_iter(
            suspects
                .iter()
                .flat_map(|it| it.pointer.arguments())
                .copied(),
        );
        offsets.sort_unstable();
        offsets.dedup();
        let are_traced =
            !offsets.is_empty() && suspects.iter().all(|it| it.pointer != Pointer::Unknown);
        let through = self
            .kernel
            .filter(|_| are_traced)
            .map(|it| place::arguments(it, &offsets));
        let among = through.as_ref().map_or(String::new(), |it| {
            format!(" The pointers in use here come from {it}.")
        });
        let is_near_null = fault.address.is_some_and(|it| it < NULL_REACH);
        match fault.client {
            Some(Client::InstructionFetch) => say(
                Likely,
                "The wave jumped through a bad pointer, or its code was unloaded while it ran.",
            ),
            Some(Client::CommandProcessor) => say(
                Likely,
                "The descriptor, the queue or a signal was freed before the launch was done with it.",
            ),
            Some(Client::CopyEngine) => say(
                Likely,
                "A copy had a bad pointer or size. No kernel made the access.",
            ),
            Some(Client::Other) => None,
            _ if is_near_null => Some((Likely, format!("A pointer is null.{among}"))),
            _ if fault.is_mapped == Some(true) => Some((
                Likely,
                format!("A pointer leads to memory that is read-only.{among}"),
            )),
            _ if self.has_no_suspect() => say(
                Possible,
                "An earlier access, or another wave's, had a bad pointer or index. None that is under way here can be the one.",
            ),
            _ => Some((
                if through.is_some() { Likely } else { Possible },
                format!(
                    "An index is past the end of its buffer, or a pointer is freed or is the host's.{among}"
                ),
            )),
        }
    }

    pub(super) fn stack(&self) -> Weighed {
        let may_be_stack = |pointer: &Pointer| {
            !matches!(
                pointer,
                Pointer::Argument(_) | Pointer::Kernarg | Pointer::CodeObject
            )
        };
        let is_absent = place::suspects(self)
            .is_some_and(|all| !all.is_empty() && !all.iter().any(|it| may_be_stack(&it.pointer)));
        let is_launch_short = self.aspect(Aspect::Scratch) == Some(Answer::Short);
        let message = (self
            .finding("stack-overrun")
            .or(self.finding("scratch-disabled")))
        .or(is_launch_short
            .then(|| "The launch gives the kernel too little scratch for its stack.".into()));
        match message {
            _ if self.crash.fault.client == Some(Client::ScalarMemory) => say(
                RuledOut,
                "The stack is reached by vector instructions, and this was none.",
            ),
            Some(message) => Some((Likely, message)),
            None if self.promise(Promise::Scratch) == Some(Answer::Fits) => {
                say(RuledOut, "The stack holds every access to it.")
            }
            None if is_absent => say(RuledOut, "No access to the stack can be under way."),
            None => say(
                Possible,
                "The stack overflowed, by recursion or an index into a private array.",
            ),
        }
    }
}
