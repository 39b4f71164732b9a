//! A kernel as a row of a list.
//!
//! A new column is a row of [`COLUMNS`], and a member of [`Summary`] if that lacks its figure.

use alloc::string::String;

use crate::analysis::{self, Finding, Resources, Rule, Severity};
use crate::descriptor::{Descriptor, Facts, Metadata};

/// The figures of one kernel, small enough to keep for a million of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Summary {
    /// What it takes.
    pub resources: Resources,
    /// What the checks found, if they ran.
    pub findings: Option<Findings>,
}

impl Summary {
    /// Every figure, and the findings.
    pub fn of(descriptor: &Descriptor) -> Self {
        Self {
            findings: Some(Findings::of(&analysis::check(descriptor))),
            ..Self::unchecked(descriptor)
        }
    }

    /// Every figure, without the time that the checks take.
    pub fn unchecked(descriptor: &Descriptor) -> Self {
        Self {
            resources: analysis::resources(descriptor),
            findings: None,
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
            findings: None,
        }
    }
}

/// One figure of a kernel list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Column {
    /// The stable id, such as `lds_bytes`.
    pub id: &'static str,
    /// A word to put above it.
    pub heading: &'static str,
    read: fn(&Summary) -> Option<u32>,
}

impl Column {
    /// The figure, where it applies and is known.
    pub fn value(&self, summary: &Summary) -> Option<u32> {
        (self.read)(summary)
    }
}

/// The columns that hold a number, in the order in which they are shown.
#[rustfmt::skip]
pub static COLUMNS: &[Column] = &[
    Column { id: "wave_size", heading: "Wave", read: |it| it.resources.wave_size },
    Column { id: "vgprs", heading: "VGPRs", read: |it| it.resources.vgprs },
    Column { id: "sgprs", heading: "SGPRs", read: |it| it.resources.sgprs },
    Column { id: "lds_bytes", heading: "LDS", read: |it| it.resources.lds_bytes },
    Column { id: "scratch_bytes", heading: "Scratch", read: |it| it.resources.scratch_bytes },
    Column { id: "occupancy", heading: "Occupancy", read: |it| it.resources.occupancy },
];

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
    fired: u64,
}

impl Findings {
    /// Counts these.
    pub fn of(findings: &[Finding]) -> Self {
        let mut counted = Self::default();
        for finding in findings {
            counted.errors += u32::from(finding.severity == Severity::Error);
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
        let places = analysis::rules().iter().enumerate();
        places.filter_map(move |(place, rule)| (self.fired >> place & 1 == 1).then_some(rule))
    }
}

fn bit(id: &str) -> u64 {
    let place = analysis::rules().iter().position(|rule| rule.id == id);
    place.map_or(0, |place| 1 << place)
}

impl Facts {
    /// What a long list has to keep, beside each kernel's name, target and bytes, for
    /// [`analysis::diff_files`] to give the answer that it gives on whole descriptors.
    ///
    /// Only the bulky parts are left out: the name, the producer, the code and the arguments that bear on no figure.
    pub fn abridged(&self) -> Self {
        let metadata = self.metadata.as_ref().map(|metadata| Metadata {
            arguments: (metadata.arguments.iter())
                .filter(|it| it.takes_dynamic_lds())
                .cloned()
                .collect(),
            named: metadata.named.clone(),
            ..*metadata
        });
        Self {
            name: String::new(),
            producer: None,
            code: None,
            metadata,
            placement: self.placement.clone(),
            defaults: self.defaults.clone(),
            ..*self
        }
    }
}
