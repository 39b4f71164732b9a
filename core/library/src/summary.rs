//! A kernel's figures.

use kdscope_model::analysis::{self, Finding, Limits, NextWave, Resources, Rule, Severity};
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::listing::CodeFigures;

/// How far a kernel has been read. A large file's columns arrive in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Stage {
    /// Its name, target and bytes.
    #[default]
    Descriptor,
    /// Its metadata too.
    Metadata,
    /// All that the checks need, and they have run on it.
    Complete,
    /// Its instructions are listed and analysed too, which happens only on request.
    Listing,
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
    #[doc(hidden)]
    pub used_vgprs: Option<u32>,
    #[doc(hidden)]
    pub used_sgprs: Option<u32>,
    #[doc(hidden)]
    pub vgpr_spills: Option<u32>,
    #[doc(hidden)]
    pub sgpr_spills: Option<u32>,
    pub(crate) code_bytes: Option<u32>,
    pub(crate) code: CodeFigures,
    #[doc(hidden)]
    pub limits: Option<Limits>,
    pub(crate) next_wave: Option<NextWave>,
    /// `None` until the metadata is read, and in a baseline that does not record it.
    #[doc(hidden)]
    pub basis: Option<Basis>,
}

/// What a kernel's figures depend on besides its bytes. A baseline records it under these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Basis {
    /// The work-group size that the launch gives.
    pub launch_workgroup_size: Option<u32>,
    /// The LDS that the launch adds.
    pub launch_lds_bytes: Option<u32>,
    /// The size that the occupancy is for, unless that is assumed.
    pub workgroup_size: Option<u32>,
    /// Whether the checks had the metadata.
    pub metadata: bool,
    /// Whether they had the code.
    pub code: bool,
}

impl Summary {
    /// Every figure, and the findings.
    pub fn of(descriptor: &Descriptor) -> Self {
        Self::checked(descriptor, &analysis::check(descriptor))
    }

    /// Every figure, without the time that the checks take.
    pub fn unchecked(descriptor: &Descriptor) -> Self {
        let figures = analysis::figures(descriptor);
        let facts = &descriptor.facts;
        let metadata = facts.metadata.as_ref();
        let launch = Some(&facts.launch).filter(|it| !it.is_of_build);
        Self {
            stage: Stage::Metadata,
            resources: figures.resources,
            findings: None,
            used_vgprs: figures.used_vgprs,
            used_sgprs: figures.used_sgprs,
            vgpr_spills: metadata.and_then(|it| it.vgpr_spills),
            sgpr_spills: metadata.and_then(|it| it.sgpr_spills),
            code_bytes: facts.code_bytes,
            // Figures of code that breaks off would pass for those of the whole.
            code: (descriptor.code_extras().and_then(|it| it.figures))
                .filter(|_| analysis::unread_code(descriptor).is_none())
                .unwrap_or_default(),
            limits: figures.limits,
            next_wave: figures.next_wave,
            basis: Some(Basis {
                launch_workgroup_size: launch.and_then(|it| it.work_items()),
                launch_lds_bytes: launch.and_then(|it| it.added_lds(figures.resources.lds_bytes)),
                workgroup_size: figures.workgroup_size,
                metadata: metadata.is_some(),
                code: facts.code.is_some(),
            }),
        }
    }

    /// The size of the kernel's function.
    #[doc(hidden)]
    pub fn code_bytes(&self) -> Option<u32> {
        self.code_bytes
    }

    /// Only the figures that metadata cannot change, for a scan with `Detail::Names`.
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

    #[doc(hidden)]
    pub fn checked(descriptor: &Descriptor, findings: &[Finding]) -> Self {
        let facts = &descriptor.facts;
        // Most rules cannot run on an unknown processor, so to find no error says nothing.
        let is_telling = |findings: &Findings| {
            findings.errors > 0 || !matches!(facts.processor, ProcessorSource::Unknown(_))
        };
        Self {
            stage: Stage::Complete,
            findings: Some(Findings::of(findings)).filter(is_telling),
            ..Self::unchecked(descriptor)
        }
    }

    pub(super) fn has_new_errors_since(&self, before: &Self) -> bool {
        let findings = self.findings.zip(before.findings);
        findings.is_some_and(|(now, then)| now.has_errors_unlike(then))
    }
}

/// Findings without their messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

    pub fn rules_with_errors(self) -> impl Iterator<Item = &'static Rule> {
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

fn rules_in(bits: u32) -> impl Iterator<Item = &'static Rule> {
    let last = (u32::BITS - bits.leading_zeros()) as usize;
    let places = analysis::rules().iter().take(last).enumerate();
    places.filter_map(move |(place, rule)| (bits >> place & 1 == 1).then_some(rule))
}

fn bit(id: &str) -> u32 {
    let place = analysis::rules().iter().position(|rule| rule.id == id);
    place.map_or(0, |place| 1 << place)
}
