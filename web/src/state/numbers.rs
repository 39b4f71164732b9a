use kdscope_core::analysis::Severity;
use kdscope_core::descriptor::Descriptor;
use kdscope_worker::{Usage, Verdict};

/// What the list shows of a kernel, small enough to keep for a million of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Numbers {
    pub usage: Usage,
    pub occupancy: Option<u32>,
    pub workgroup_size: Option<u32>,
    /// A bit for each of the core's rules that fires, and [`Self::PROBLEM`].
    pub findings: u64,
    /// The most severe finding that is more than a note.
    pub worst: Option<Severity>,
}

impl Numbers {
    /// Set with any error or warning.
    pub const PROBLEM: u64 = 1 << 63;

    pub fn unjudged(usage: Usage) -> Self {
        Self {
            usage,
            ..Self::default()
        }
    }

    pub fn of(descriptor: &Descriptor) -> Self {
        let mut numbers = Self::unjudged(Usage::of(descriptor));
        numbers.judge(&Verdict::of(descriptor));
        numbers
    }

    pub fn judge(&mut self, verdict: &Verdict) {
        (self.occupancy, self.workgroup_size) = (verdict.occupancy, verdict.workgroup_size);
        self.worst = verdict
            .worst()
            .filter(|&severity| severity > Severity::Note);
        let problem = self.worst.map_or(0, |_| Self::PROBLEM);
        self.findings = verdict
            .findings
            .iter()
            .fold(problem, |mask, flag| mask | 1 << flag.rule);
    }
}
