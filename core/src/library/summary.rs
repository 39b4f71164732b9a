//! A kernel's figures.

use crate::analysis::{self, Finding, Limits, NextWave, Resources, Rule, Severity};
use crate::descriptor::{Descriptor, ProcessorSource};

/// How far a kernel has been read. A large file's columns arrive in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Stage {
    /// Its name, target and bytes.
    #[default]
    Descriptor,
    /// Its metadata too.
    Metadata,
    /// All that will be read, and the checks have run on it.
    Complete,
}

/// The figures of one kernel, small enough to keep for a million of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Summary {
    /// A figure that is missing is still to come if its column's stage is later than this.
    pub stage: Stage,
    /// What it takes.
    pub resources: Resources,
    /// What the checks found, if they ran.
    pub findings: Option<Findings>,
    pub(crate) used_vgprs: Option<u32>,
    pub(crate) used_sgprs: Option<u32>,
    pub(crate) vgpr_spills: Option<u32>,
    pub(crate) sgpr_spills: Option<u32>,
    pub(crate) code_bytes: Option<u32>,
    pub(crate) limits: Option<Limits>,
    pub(crate) next_wave: Option<NextWave>,
    /// Whether the checks had metadata, and code. A baseline does not say.
    pub(crate) witnesses: Option<[bool; 2]>,
}

impl Summary {
    /// Every figure, and the findings.
    pub fn of(descriptor: &Descriptor) -> Self {
        Self::checked(descriptor, &analysis::check(descriptor))
    }

    /// Every figure, without the time that the checks take.
    pub fn unchecked(descriptor: &Descriptor) -> Self {
        let figures = analysis::figures(descriptor);
        let metadata = descriptor.facts.metadata.as_ref();
        Self {
            stage: Stage::Metadata,
            resources: figures.resources,
            findings: None,
            used_vgprs: figures.used_vgprs,
            used_sgprs: figures.used_sgprs,
            vgpr_spills: metadata.and_then(|it| it.vgpr_spills),
            sgpr_spills: metadata.and_then(|it| it.sgpr_spills),
            code_bytes: descriptor.facts.code_bytes,
            limits: figures.limits,
            next_wave: figures.next_wave,
            witnesses: None,
        }
    }

    /// Only the figures that metadata cannot change, for a scan with [`Detail::Names`](crate::binary::Detail::Names).
    pub fn before_metadata(descriptor: &Descriptor) -> Self {
        let all = analysis::resources(descriptor);
        let resources = Resources {
            wave_size: all.wave_size,
            wave_size_assumed: all.wave_size_assumed,
            vgprs: all.vgprs,
            sgprs: all.sgprs,
            lds_bytes: all.lds_bytes,
            scratch_bytes: all.scratch_bytes,
            ..Resources::default()
        };
        Self {
            resources,
            ..Self::default()
        }
    }

    pub(crate) fn checked(descriptor: &Descriptor, findings: &[Finding]) -> Self {
        let facts = &descriptor.facts;
        // Most rules cannot run on an unknown processor, so to find no error says nothing.
        let is_telling = |findings: &Findings| {
            findings.errors > 0 || !matches!(facts.processor, ProcessorSource::Unknown(_))
        };
        Self {
            stage: Stage::Complete,
            findings: Some(Findings::of(findings)).filter(is_telling),
            witnesses: Some([facts.metadata.is_some(), facts.code.is_some()]),
            ..Self::unchecked(descriptor)
        }
    }

    pub(super) fn was_checked_like(&self, other: &Self) -> bool {
        (self.witnesses.zip(other.witnesses)).is_none_or(|(own, other)| own == other)
    }

    pub(super) fn has_new_errors_since(&self, before: &Self) -> bool {
        let findings = self.findings.zip(before.findings);
        self.was_checked_like(before)
            && findings.is_some_and(|(now, then)| now.has_errors_unlike(then))
    }
}

/// Findings without their messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Findings {
    /// How many are errors.
    pub errors: u32,
    /// How many are warnings.
    pub warnings: u32,
    /// A bit for each place in [`analysis::rules`].
    fired: u32,
    /// The same for the rules that found errors.
    erring: u32,
}

impl Findings {
    /// Counts these.
    pub fn of(findings: &[Finding]) -> Self {
        let mut counted = Self::default();
        for finding in findings {
            if finding.severity == Severity::Error {
                counted.errors += 1;
                counted.note_error_of(finding.id);
            }
            counted.warnings += u32::from(finding.severity == Severity::Warning);
            counted.fired |= bit(finding.id);
        }
        counted
    }

    /// The greatest severity among them.
    pub fn worst(&self) -> Option<Severity> {
        match (self.errors, self.warnings, self.fired) {
            (1.., ..) => Some(Severity::Error),
            (_, 1.., _) => Some(Severity::Warning),
            (.., 1..) => Some(Severity::Note),
            _ => None,
        }
    }

    /// Whether the rule with this id fired.
    pub fn has(&self, rule: &str) -> bool {
        self.fired != 0 && self.fired & bit(rule) != 0
    }

    /// The rules that fired.
    pub fn rules(self) -> impl Iterator<Item = &'static Rule> {
        rules_in(self.fired)
    }

    pub(crate) fn rules_with_errors(self) -> impl Iterator<Item = &'static Rule> {
        rules_in(self.erring)
    }

    pub(super) fn note_error_of(&mut self, rule: &str) {
        self.erring |= bit(rule);
    }

    /// Whether a rule finds an error that found none before. A baseline may count errors without naming them.
    pub(super) fn has_errors_unlike(self, before: Self) -> bool {
        let are_named = before.errors == 0 || before.erring != 0;
        are_named && self.erring & !before.erring != 0
    }
}

const _: () = assert!(analysis::RULE_COUNT <= u32::BITS as usize);

fn rules_in(bits: u32) -> impl Iterator<Item = &'static Rule> {
    let last = (u32::BITS - bits.leading_zeros()) as usize;
    let places = analysis::rules().iter().take(last).enumerate();
    places.filter_map(move |(place, rule)| (bits >> place & 1 == 1).then_some(rule))
}

fn bit(id: &str) -> u32 {
    let place = analysis::rules().iter().position(|rule| rule.id == id);
    place.map_or(0, |place| 1 << place)
}
