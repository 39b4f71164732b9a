//! Each cause that a crash can have, weighed by the packet and the kernel.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::{
    Answer, Aspect, LARGEST_WORKGROUP, Promise, Severity, launch_verdicts,
};
use kdscope_model::crash::{Cause, Client, Event, Miss, Precision};
use kdscope_model::descriptor::{LoadFault, Placement, printable, volume};
use kdscope_model::numbers::{bytes, in_thousands};

use super::ClaimKind::{self, Likely, Possible, Proved, RuledOut};
use super::{Claim, Evidence, place};

/// The least that any processor which runs HSA allows.
const USUAL_LDS: u32 = 64 << 10;

pub(super) type Weighed = Option<(ClaimKind, String)>;

pub(super) fn say(kind: ClaimKind, text: &str) -> Weighed {
    Some((kind, text.into()))
}

pub(super) fn weigh(evidence: &Evidence) -> Vec<(Cause, Claim)> {
    let crash = evidence.crash;
    let mut causes = match (crash.excess, crash.event()) {
        (Some(_), _) => Vec::new(),
        (_, Some(event)) => event.causes().into(),
        _ => crash
            .status()
            .map(|it| it.causes(crash.reporter))
            .unwrap_or_default(),
    };
    if crash
        .fault
        .client
        .is_some_and(|it| !matches!(it, Client::VectorMemory | Client::ScalarMemory))
    {
        causes.retain(|&it| it == Cause::Pointer);
    }
    let weighed = causes.into_iter().filter_map(|cause| {
        let of_packet = evidence.faults.iter().find(|it| it.cause == cause);
        let (kind, text) = match of_packet {
            Some(fault) if cause != Cause::Scratch => (Proved, fault.message.clone()),
            _ => evidence.weigh(cause)?,
        };
        Some((cause, kind.of(text)))
    });
    let mut weighed = Vec::from_iter(weighed);
    // With nothing else left, a cause is the likely one, unless the code speaks against the log.
    let is_at_odds = evidence.is_of_other_build() || evidence.has_no_suspect();
    let mut open = weighed.iter_mut().filter(|it| it.1.kind != RuledOut);
    if let (Some((_, only)), None, false) = (open.next(), open.next(), is_at_odds) {
        only.kind = only.kind.min(Likely);
    }
    weighed
}

impl Evidence<'_> {
    pub(super) fn subject(&self) -> &str {
        if self.name.is_empty() {
            "The launch"
        } else {
            &self.name
        }
    }

    /// Whether the log's counter or instruction is not this code's.
    pub(super) fn is_of_other_build(&self) -> bool {
        match &self.crash.stop {
            Some(Ok(stop)) => stop.precision == Precision::Contradicted,
            Some(Err(miss)) => *miss != Miss::Unplaced,
            None => false,
        }
    }

    /// Whether no access that can be under way at the stop is of the fault's kind.
    pub(super) fn has_no_suspect(&self) -> bool {
        let is_of_memory = matches!(
            self.crash.event(),
            Some(Event::MemoryFault | Event::AddressError)
        );
        let accesses = self
            .kernel
            .and_then(|it| it.stop())
            .filter(|it| it.more_accesses == 0 && it.precision != Precision::BySourceLine)
            .and_then(|it| it.accesses.as_ref());
        is_of_memory
            && accesses.is_some_and(|all| {
                !all.iter()
                    .any(|it| place::may_be_at_fault(it, &self.crash.fault))
            })
    }

    pub(super) fn finding(&self, id: &str) -> Option<String> {
        let found = self
            .findings
            .iter()
            .find(|it| it.id == id && it.severity > Severity::Note)?;
        Some(printable(&found.message).into())
    }

    pub(super) fn promise(&self, promise: Promise) -> Option<Answer> {
        Some(
            self.promises
                .iter()
                .find(|it| it.promise == promise)?
                .answer,
        )
    }

    pub(super) fn aspect(&self, aspect: Aspect) -> Option<Answer> {
        Some(self.launch.iter().find(|it| it.aspect == aspect)?.answer)
    }

    fn has_room_for_any_workgroup(&self) -> bool {
        self.kernel.cloned().is_some_and(|mut kernel| {
            kernel.facts.launch.workgroup_size = Some(LARGEST_WORKGROUP);
            let rows = launch_verdicts(&kernel, &self.findings);
            rows.iter()
                .any(|it| (it.aspect, it.answer) == (Aspect::Registers, Answer::Fits))
        })
    }

    fn weigh(&self, cause: Cause) -> Weighed {
        let packet = self.packet;
        let work_items = packet
            .and_then(|it| it.workgroup())
            .map(|it| in_thousands(volume(it).into()));
        let is_linked = self
            .kernel
            .is_some_and(|it| matches!(it.facts.placement, Some(Placement::Linked { .. })));
        match cause {
            Cause::WorkgroupSize => match work_items {
                Some(size) => Some((
                    RuledOut,
                    format!("The work-group has {size} work-items, within the limit."),
                )),
                None => say(Possible, "The work-group has more than 1,024 work-items."),
            },
            Cause::Dimensions => match packet.and_then(|it| it.workgroups()) {
                Some(_) => say(RuledOut, "No size of the grid or of the work-group is 0."),
                None => say(
                    Possible,
                    "The launch has invalid dimensions: a size of 0, or one above 1 along an unused axis.",
                ),
            },
            Cause::Lds => match packet.and_then(|it| it.lds_bytes()) {
                Some(size) if self.processor.is_none() && size > USUAL_LDS => Some((
                    Likely,
                    format!(
                        "{} asked for {} of LDS, past the {} that most processors allow.",
                        self.subject(),
                        bytes(size),
                        bytes(USUAL_LDS)
                    ),
                )),
                Some(size) => Some((
                    RuledOut,
                    format!("The LDS is {}, within the limit.", bytes(size)),
                )),
                None => say(
                    Possible,
                    "The launch asked for more LDS than a work-group can have, the fixed and the dynamic part together.",
                ),
            },
            Cause::Scratch => self.scratch(),
            Cause::DeviceMemory => say(
                Possible,
                "The device had too little free memory. Scratch is allocated for every wave that can run at once.",
            ),
            Cause::Registers => match (
                self.aspect(Aspect::Registers),
                self.finding("workgroup-too-large")
                    .or(self.finding("resource-limit")),
            ) {
                (Some(Answer::Short), Some(message)) => Some((Proved, message)),
                (_, Some(message)) => Some((Likely, message)),
                (Some(Answer::Fits), _) => say(
                    RuledOut,
                    "The work-group's waves fit beside this kernel's VGPRs.",
                ),
                _ if self.has_room_for_any_workgroup() => say(
                    RuledOut,
                    "Even the largest work-group fits beside this kernel's VGPRs.",
                ),
                _ => Some((
                    Possible,
                    format!(
                        "The kernel has too many VGPRs for its work-group{}.",
                        work_items.map_or(String::new(), |it| format!(" of {it}"))
                    ),
                )),
            },
            Cause::KernelAddress => say(
                Possible,
                "The packet points at invalid or null code, as after its module was unloaded.",
            ),
            Cause::PacketType => match packet.zip(self.processor) {
                Some((packet, processor)) if packet.is_extended() && !processor.has_clusters() => {
                    Some((
                        Likely,
                        format!(
                            "The packet is an extended one, which {} is not known to support.",
                            processor.name
                        ),
                    ))
                }
                _ => say(
                    Possible,
                    "The queue met a packet of a type that it does not support.",
                ),
            },
            Cause::Pointer => self.pointer(),
            Cause::Stack => self.stack(),
            Cause::Arguments => self.promised(
                &[Promise::Kernarg],
                &["kernarg-overrun"],
                "The code reads no argument past their size.",
            ),
            Cause::Inputs => self.promised(
                &[Promise::Inputs],
                &["unset-input", "wrong-input"],
                "Each starting register holds what the code takes it for.",
            ),
            Cause::OwnRegisters => self.promised(
                &[Promise::Vgprs, Promise::Sgprs],
                &[
                    "vgpr-shortfall",
                    "sgpr-shortfall",
                    "xnack-sgpr-margin",
                    "accum-overlap",
                ],
                "The wave owns every register that the code names.",
            ),
            Cause::OtherProcessor => {
                let built = self
                    .kernel
                    .and(self.processor)
                    .map_or(String::new(), |it| format!(" This one is for {}.", it.name));
                Some((
                    Possible,
                    format!(
                        "The code was built for another processor than the device's, or for another xnack or sramecc setting.{built}"
                    ),
                ))
            }
            Cause::Entry => match self.finding("entry-point") {
                Some(message) => Some((Proved, message)),
                None if is_linked => say(RuledOut, "The entry offset leads to code."),
                None => say(
                    Possible,
                    "The entry offset leads to bytes that are no instruction.",
                ),
            },
            Cause::Assertion => say(
                Possible,
                "An assertion failed, or the code trapped or aborted.",
            ),
            Cause::Unloadable => match self.finding("unloadable") {
                Some(message) => Some((Proved, message)),
                None if self.kernel.is_some_and(|it| it.facts.loading.needs_linking) => {
                    say(Proved, "The file is not linked.")
                }
                None if is_linked => say(
                    RuledOut,
                    "The file is linked, and its header, segments and symbols are sound.",
                ),
                None => say(
                    Possible,
                    "The file is not linked, is damaged, or does not export the kernel's descriptor.",
                ),
            },
            Cause::UndefinedSymbol => {
                let mut faults = self.kernel.iter().flat_map(|it| &it.facts.loading.faults);
                match faults
                    .find(|it| matches!(it, LoadFault::Undefined { .. }))
                    .and(self.finding("unloadable"))
                {
                    Some(message) => Some((Proved, message)),
                    None if is_linked => {
                        say(RuledOut, "This file defines every symbol that it needs.")
                    }
                    None => say(Possible, "The file needs a symbol that it does not define."),
                }
            }
            Cause::NewerFile => say(
                Possible,
                "The runtime is older than the file's processor or its code object version.",
            ),
            Cause::KernelName => say(
                Possible,
                "The program asked for a name that the file lacks. HSA wants the mangled name, with .kd behind it.",
            ),
        }
    }

    /// A cause that only a broken promise of the descriptor can be. Without a kernel it is too rare to list.
    fn promised(&self, promises: &[Promise], rules: &[&str], when_kept: &str) -> Weighed {
        match rules.iter().find_map(|it| self.finding(it)) {
            Some(message) => Some((Likely, message)),
            None if promises
                .iter()
                .all(|&it| self.promise(it) == Some(Answer::Fits)) =>
            {
                say(RuledOut, when_kept)
            }
            None => None,
        }
    }
}
