//! What the kernel list shows of each descriptor.

use kdscope_core::analysis::{self, Severity};
use kdscope_core::descriptor::Descriptor;
use serde::{Deserialize, Serialize};

/// The columns that need no metadata. `None` where one does not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// `None` also for a shader that does not record it.
    pub wave_size: Option<u32>,
    pub vgprs: Option<u32>,
    pub sgprs: Option<u32>,
    pub lds_bytes: Option<u32>,
    pub scratch_bytes: Option<u32>,
}

impl Usage {
    pub fn of(descriptor: &Descriptor) -> Self {
        let resources = analysis::resources(descriptor);
        Self {
            wave_size: resources.wave_size.filter(|_| !resources.wave_size_assumed),
            vgprs: resources.vgprs,
            sgprs: resources.sgprs,
            lds_bytes: resources.lds_bytes,
            scratch_bytes: resources.scratch_bytes,
        }
    }
}

/// The columns that need the metadata.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Waves per SIMD.
    pub occupancy: Option<u32>,
    /// The size that the metadata gives, which the occupancy is for.
    pub workgroup_size: Option<u32>,
    pub findings: Vec<Flag>,
}

impl Verdict {
    pub fn of(descriptor: &Descriptor) -> Self {
        let flag = |finding: analysis::Finding| {
            let rule = analysis::rules()
                .iter()
                .position(|rule| rule.id == finding.id)?;
            Some(Flag {
                rule: rule as u8,
                severity: finding.severity,
            })
        };
        Self {
            occupancy: analysis::resources(descriptor).occupancy,
            workgroup_size: descriptor.facts.metadata.as_ref().and_then(|metadata| {
                metadata
                    .required_workgroup_size
                    .or(metadata.max_workgroup_size)
            }),
            findings: analysis::check(descriptor)
                .into_iter()
                .filter_map(flag)
                .collect(),
        }
    }

    /// The severity of the worst finding.
    pub fn worst(&self) -> Option<Severity> {
        self.findings.iter().map(|flag| flag.severity).max()
    }
}

/// A finding without its message.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    /// The rule's place in [`analysis::rules`].
    pub rule: u8,
    pub severity: Severity,
}

impl Flag {
    /// The rule's id.
    pub fn id(self) -> &'static str {
        analysis::rules()
            .get(usize::from(self.rule))
            .map_or("", |rule| rule.id)
    }
}
