//! Which lines of a log belong to which launch, and which launch a failure is of.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use kdscope_assembler::scan::{self, after, before, has, has_any};
use kdscope_model::crash::{Event, Excess, Resource};
use kdscope_model::descriptor::{Descriptor, Packet};
use kdscope_model::limits;

use super::packet::{self, HEADER, LoggedLaunch};
use super::{Found, number_after, whole_number_after};
use crate::log::is_name_of;
use crate::text_kind::TextKind;
use crate::wrapping::Line;

pub const SIGNS: [&str; 4] = [
    "launchkernel (",
    "launch params (",
    "hang analysis",
    "shadername :",
];

const CALLS: [&str; 3] = [
    "hiplaunchkernel (",
    "hipmodulelaunchkernel (",
    "hipextmodulelaunchkernel (",
];
const NAME_LABELS: [&str; 3] = ["shadername :", "graph shader name :", "kernel name:"];
const OTHER_PACKETS: [&str; 4] = [
    "barrierand ",
    "barrier-and ",
    "barrier-or ",
    "barriervalue ",
];

#[derive(Default)]
pub struct Launches {
    current: LoggedLaunch,
    /// The last launch before it that is not the runtime's own.
    previous: Option<LoggedLaunch>,
    by_name: BTreeMap<String, LoggedLaunch>,
    /// The last packet that launches nothing.
    other: Option<LoggedLaunch>,
    /// Whether the current launch is the one that a queue was found stuck at.
    is_blamed: bool,
    /// Whether the launches have gone on past the failure.
    is_over: bool,
    is_structure: bool,
}

/// The runtime's own kernels copy and fill memory.
fn is_internal(launch: &LoggedLaunch) -> bool {
    launch.name.starts_with("__amd_rocclr_")
}

/// There a `!` and a tab stand before the label.
fn name_on_windows(text: &str) -> Option<&str> {
    scan::skip(after(text, "! ")?, "").strip_prefix("kernel :")
}

impl Launches {
    pub fn new(lines: &[Line]) -> Self {
        let has_members = |line: &Line| has_any(line.text, &packet::SIGNS[4..]);
        // A program that fills a packet in gives no launch.
        let is_program = || TextKind::of(lines).is_some_and(TextKind::is_program);
        Self {
            is_structure: lines.iter().any(has_members) && !is_program(),
            ..Self::default()
        }
    }

    fn begin(&mut self) {
        let finished = take(&mut self.current);
        if !finished.has_sizes() || is_internal(&finished) {
            return;
        }
        self.remember(finished.clone());
        self.previous = Some(finished);
    }

    fn remember(&mut self, launch: LoggedLaunch) {
        let has_room =
            self.by_name.len() < limits::LOGGED_KERNELS || self.by_name.contains_key(&launch.name);
        if has_room && !launch.name.is_empty() {
            self.by_name.insert(launch.name.clone(), launch);
        }
    }

    /// Takes one of the launches that a debugger lists. The first counts, unless it marks another.
    pub fn add_listed(&mut self, launch: LoggedLaunch, is_marked: bool) {
        if is_marked || !self.is_blamed {
            self.begin();
            (self.current, self.is_blamed) = (launch, true);
        } else {
            self.remember(launch);
        }
    }

    pub fn take(&mut self, line: &Line, next: Option<&Line>, found: &mut Found) {
        let text = line.text;
        let call = CALLS
            .iter()
            .find_map(|call| Some((*call, after(text, call)?)));
        let name = NAME_LABELS
            .iter()
            .find_map(|label| Some((*label, after(text, label)?)))
            .or_else(|| Some(("", name_on_windows(text)?)));
        let is_analysis =
            has(text, "hang analysis") || name.is_some_and(|it| it.0 == NAME_LABELS[2]);
        if is_analysis && !self.is_blamed {
            self.begin();
            (self.is_blamed, self.is_over, self.other) = (true, false, None);
            found.crash.event = found
                .crash
                .event
                .or(has(text, "hang analysis").then_some(Event::Hang));
        } else if call.or(name).is_some() && (found.has_failure() || self.is_blamed) {
            // A later launch is not the cause.
            self.is_over |= self.current.has_sizes();
        }
        if self.is_over {
            return;
        }
        if let Some((call, arguments)) = call {
            self.begin();
            self.take_call(call, arguments);
        } else if let Some((_, name)) = name {
            if self.current.is_printed() || !self.current.name.is_empty() {
                self.begin();
            }
            self.current.name = line.as_typed(before(name, ", device id").trim()).into();
        } else if has(text, "launch params (") {
            self.take_refusal(line, found);
        } else if has_any(text, &OTHER_PACKETS) {
            let other = self.other.insert(LoggedLaunch::default());
            for (id, label) in [
                (HEADER, "header ="),
                ("amd_format", "amdformat ="),
                ("completion_signal", "completion_signal="),
            ] {
                other.set([id], number_after(text, label));
            }
        } else if !has(text, "metadata packet") {
            for member in packet::members(text, next.map(|it| it.text), self.is_structure) {
                if self.current.is_ended_by(&member) {
                    self.is_over = self.is_blamed || found.has_failure();
                    if self.is_over {
                        return;
                    }
                    self.begin();
                }
                self.current.add(member);
            }
        }
    }

    /// The arguments that HIP logs from level 3 on. All but the last of its calls count the grid in work-groups.
    fn take_call(&mut self, call: &str, arguments: &str) -> Option<()> {
        let arguments = scan::pieces(arguments, ",{}");
        let number = |index: usize| u32::try_from(scan::number(arguments.get(index)?)?).ok();
        let three = |first: usize| {
            Some([number(first)?, number(first + 1)?, number(first + 2)?].map(u64::from))
        };
        let (grid, workgroup) = three(1).zip(three(4))?;
        let in_items =
            |axis: usize| grid[axis] * if call == CALLS[2] { 1 } else { workgroup[axis] };
        self.current.set(Packet::GRID, [0, 1, 2].map(in_items));
        self.current.set(Packet::WORKGROUP, workgroup);
        self.current.dynamic_lds = number(if call == CALLS[0] { 8 } else { 7 });
        Some(())
    }

    /// `Launch params (64, 4, 1) are larger than launch bounds (128) for kernel k`.
    fn take_refusal(&mut self, line: &Line, found: &mut Found) -> Option<()> {
        let workgroup = packet::list(after(line.text, "launch params ")?)?;
        if self.current.is_printed() || !self.current.name.is_empty() {
            self.begin();
        }
        found.crash.excess.get_or_insert(Excess {
            resource: Resource::LaunchBound,
            needed: workgroup
                .iter()
                .try_fold(1u64, |all, &side| all.checked_mul(side)),
            limit: whole_number_after(line.text, "launch bounds ("),
        });
        self.current.set(Packet::WORKGROUP, workgroup);
        self.is_blamed = true;
        let name = before(after(line.text, "for kernel ")?, " please ");
        self.current.name = line.as_typed(name.trim()).into();
        Some(())
    }

    /// The launch that failed, and the others. `culprit` is the kernel that the failure names.
    pub fn finish(mut self, culprit: Option<String>) -> (Descriptor, Vec<Descriptor>) {
        let is_own = self.current.has_sizes() && !is_internal(&self.current);
        let mut failed = match self.previous.take() {
            Some(previous) if !is_own && !self.is_blamed => previous,
            _ => take(&mut self.current),
        };
        if let Some(culprit) = culprit {
            let is_its = |name: &str| is_name_of(&culprit, name) || is_name_of(name, &culprit);
            if failed.name.is_empty() {
                failed.name = culprit;
            } else if !is_its(&failed.name) {
                // Launches run long after they are logged, so the last need not be the one that failed.
                let own = self.by_name.values().find(|it| is_its(&it.name)).cloned();
                self.remember(core::mem::replace(
                    &mut failed,
                    own.unwrap_or(LoggedLaunch::named(&culprit)),
                ));
            }
        }
        self.by_name.remove(&failed.name);
        let other = self
            .other
            .filter(|_| !failed.has_sizes() && failed.name.is_empty());
        let others = self.by_name.into_values().filter(LoggedLaunch::has_sizes);
        (
            other.unwrap_or(failed).into_packet(),
            others.map(LoggedLaunch::into_packet).collect(),
        )
    }
}
