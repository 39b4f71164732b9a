//! The checks. Each rule keeps its explanation and a bad and a good example beside its code.

mod bits;
mod code;
mod inputs;
mod launch;
mod loading;
mod memory;
mod modes;
mod overruns;
mod recorded_modes;
mod sgprs;
mod user_sgprs;
mod vgprs;
mod waves;

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

pub(crate) use bits::meanings_elsewhere;
pub(super) use code::has_bad_entry;
pub use code::missing_descriptor;
use once_cell::race::OnceBox;

use super::kernel::Kernel;
use crate::descriptor::{Citation, Descriptor, EditError};
use crate::layout::{Layout, Setting, Slot};

/// How much a finding matters. An error is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Severity {
    /// Something that surprises people.
    Note,
    /// The kernel may not run correctly.
    Warning,
    /// The kernel cannot run correctly as described.
    Error,
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

/// An edit that clears a finding and does no harm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, to put on a button.
    pub label: String,
    writes: Vec<(Range<usize>, u64)>,
}

impl Fix {
    pub(super) fn new(label: String, writes: Vec<(Range<usize>, u64)>) -> Self {
        Self { label, writes }
    }

    /// Makes the edit in the descriptor that the finding was for.
    pub fn apply(&self, descriptor: &mut Descriptor) -> Result<(), EditError> {
        self.writes
            .iter()
            .try_for_each(|(bits, value)| descriptor.write(bits.clone(), *value))
    }
}

/// Something that a rule found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub id: &'static str,
    /// How much it matters; at most the rule's.
    pub severity: Severity,
    /// The numbers, and what would go wrong.
    pub message: String,
    /// The bits at fault, counted from the start of the descriptor.
    pub bits: Vec<Range<usize>>,
    /// The id of the field to look at first.
    pub field: Option<String>,
    /// The instructions that the message cites.
    pub instructions: Vec<Citation>,
    /// A safe way out.
    pub fix: Option<Fix>,
}

impl Finding {
    fn at(&mut self, slot: Option<Slot>) -> &mut Self {
        if let Some(slot) = slot {
            self.bits.push(slot.bits());
            self.field.get_or_insert_with(|| slot.id());
        }
        self
    }

    fn citing<'a>(&mut self, instructions: impl IntoIterator<Item = &'a Citation>) -> &mut Self {
        self.instructions.extend(instructions.into_iter().cloned());
        self
    }

    fn as_only(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    /// Offers to write `value` into the first bits that were marked, if it fits.
    fn offer(&mut self, label: String, value: u64) {
        let fits = |bits: &Range<usize>| bits.len() >= 64 || value >> bits.len() == 0;
        self.fix = self.bits.first().cloned().filter(fits).map(|bits| Fix {
            label,
            writes: alloc::vec![(bits, value)],
        });
    }
}

/// A case that shows a rule.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// The case in a sentence.
    pub text: &'static str,
    build: Option<fn() -> Descriptor>,
}

impl Example {
    /// The case as a descriptor, unless it is about a whole file.
    pub fn descriptor(&self) -> Option<Descriptor> {
        self.build.map(|build| build())
    }
}

pub const fn example(text: &'static str, build: fn() -> Descriptor) -> Example {
    Example {
        text,
        build: Some(build),
    }
}

/// One check.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// The stable id, such as `vgpr-shortfall`.
    pub id: &'static str,
    /// The severity of its worst findings.
    pub severity: Severity,
    /// When it fires, and why that matters.
    pub explanation: &'static str,
    /// A case on which it fires.
    pub bad: Example,
    /// The same case put right.
    pub good: Example,
    pub(crate) scope: Scope,
    pub run: fn(&Kernel, &mut Report),
}

/// What a rule can judge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scope {
    /// Anything, even for a processor that is not in the table.
    AnyProcessor,
    /// The same, but not counts without bytes.
    Bits,
    /// Anything for a known processor.
    KnownProcessor,
}

/// The rules of every layout that describes code.
pub(crate) const CODE_RULES: &[Rule] = &[
    vgprs::VGPR_SHORTFALL,
    sgprs::SGPR_SHORTFALL,
    memory::METADATA_MISMATCH,
    sgprs::XNACK_SGPR_MARGIN,
    user_sgprs::USER_SGPR_COUNT,
    user_sgprs::PRELOAD_OVERFLOW,
    waves::WORKGROUP_TOO_LARGE,
    memory::RESOURCE_LIMIT,
    memory::SCRATCH_DISABLED,
    bits::RESERVED_BITS,
    code::ENTRY_POINT,
    code::PREFETCH_PAST_CODE,
    code::MISSING_DESCRIPTOR,
    memory::DYNAMIC_STACK,
    bits::DENORMALS_FLUSHED,
    sgprs::UNUSED_SGPR_FIELD,
    inputs::UNSET_INPUT,
    vgprs::ACCUM_OVERLAP,
    waves::WAVE_SIZE_MISMATCH,
    waves::REGISTER_SURPLUS,
    overruns::KERNARG_OVERRUN,
    overruns::STACK_OVERRUN,
    overruns::LDS_OVERRUN,
    inputs::WRONG_INPUT,
    modes::MODE_MISMATCH,
    loading::UNLOADABLE,
    launch::LAUNCH_MISMATCH,
    launch::INVALID_PACKET,
];

/// The rules of a dispatch packet. One that knows its kernel also gets the findings that it causes there.
pub(crate) const PACKET_RULES: &[Rule] = &[launch::INVALID_PACKET, bits::RESERVED_BITS];

/// Every rule of every layout.
pub fn rules() -> &'static [Rule] {
    static RULES: OnceBox<Vec<Rule>> = OnceBox::new();
    RULES.get_or_init(|| {
        let mut rules = Vec::<Rule>::new();
        for rule in Layout::ALL.iter().flat_map(|layout| layout.row().rules) {
            if rules.iter().all(|known| known.id != rule.id) {
                rules.push(*rule);
            }
        }
        rules.into()
    })
}

/// Collects the findings of the rule that is running.
pub struct Report {
    rule: &'static Rule,
    findings: Vec<Finding>,
}

impl Rule {
    fn finding(&self, message: String) -> Finding {
        Finding {
            id: self.id,
            severity: self.severity,
            message,
            bits: Vec::new(),
            field: None,
            instructions: Vec::new(),
            fix: None,
        }
    }
}

impl Report {
    pub fn add(&mut self, slot: Option<Slot>, message: String) -> &mut Finding {
        self.findings.push_mut(self.rule.finding(message)).at(slot)
    }
}

/// Offers to raise a register count to the first block that holds `needed`.
fn offer_count(finding: &mut Finding, kernel: &Kernel, setting: Setting, needed: u32) {
    if let Some(scale) = kernel
        .slot(setting)
        .and_then(|slot| kernel.descriptor.scale(&slot))
    {
        let raw = u64::from(needed)
            .div_ceil(scale.step)
            .saturating_sub(scale.bias);
        finding.offer(
            alloc::format!(
                "Set the field to {raw} ({} {})",
                scale.amount(raw),
                scale.unit
            ),
            raw,
        );
    }
}

/// How much it matters that the metadata counts `used` registers, more than are encoded, and a sentence on why.
fn metadata_excess(kernel: &Kernel, used: u32, allocated: u32) -> (Severity, String) {
    if used <= allocated {
        let outcome = alloc::format!("Only the hardware's rounding, to {allocated}, saves it.");
        (Severity::Warning, outcome)
    } else if kernel.code.is_some() {
        (
            Severity::Warning,
            "The part of the code that could be read fits, but the rest may not.".into(),
        )
    } else {
        (
            Severity::Error,
            "It would read and write registers that it does not own.".into(),
        )
    }
}

/// Everything that the rules find, the worst first.
pub fn check(descriptor: &Descriptor) -> Vec<Finding> {
    let kernel = Kernel::new(descriptor);
    let mut findings = Vec::new();
    for rule in descriptor.layout().row().rules {
        let applies = match rule.scope {
            Scope::AnyProcessor => true,
            Scope::Bits => descriptor.contents().has_bits(),
            Scope::KnownProcessor => kernel.knows_processor(),
        };
        if applies {
            let mut report = Report { rule, findings };
            (rule.run)(&kernel, &mut report);
            findings = report.findings;
        }
    }
    findings.extend(super::launch::findings_on_packet(descriptor));
    findings.sort_by_key(|finding| Reverse(finding.severity));
    findings
}
