//! A launch, held against the kernel that it starts: it fits, it is short, or that is unknown.

mod grid;
mod packet;
mod sizes;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub use self::packet::{PacketFault, packet_faults};
use super::kernel::Kernel;
use super::{Answer, Finding, Fix, Severity, Verdict, check, verdicts};
use crate::descriptor::{Citation, Descriptor};
use crate::layout::Subject;

/// Something in a launch that has to suit the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Workgroup,
    Registers,
    Lds,
    Scratch,
    Grid,
    Clusters,
}

impl Aspect {
    /// The key in JSON.
    pub fn id(self) -> &'static str {
        [
            "workgroup",
            "registers",
            "lds",
            "scratch",
            "grid",
            "clusters",
        ][self as usize]
    }

    /// The name of its row.
    pub fn title(self) -> &'static str {
        [
            "Work-group",
            "Registers",
            "LDS",
            "Scratch",
            "Grid",
            "Clusters",
        ][self as usize]
    }
}

/// One aspect, held against the kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaunchVerdict {
    pub aspect: Aspect,
    pub answer: Answer,
    /// What the launch has, in a few words; empty where it does not say.
    pub launch: String,
    /// What the kernel needs or allows, likewise.
    pub kernel: String,
    /// Unless it fits, a clause on why.
    pub reason: String,
    /// The instruction that shows that.
    pub shown_by: Option<Citation>,
    /// The id of the packet's field.
    pub field: &'static str,
    pub(super) fault: Option<Fault>,
    /// Values for the packet's fields that would do.
    remedy: Vec<(&'static str, u32)>,
}

/// Which finding tells of a launch that is short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// `launch-mismatch`, with this message.
    Mismatch(Severity, String),
    /// That of the rule with this id.
    Of(&'static str),
}

impl LaunchVerdict {
    /// One that fits, until it is told otherwise.
    fn new(
        aspect: Aspect,
        field: &'static str,
        launch: Option<String>,
        kernel: Option<String>,
    ) -> Self {
        Self {
            aspect,
            answer: Answer::Fits,
            launch: launch.unwrap_or_default(),
            kernel: kernel.unwrap_or_default(),
            reason: String::new(),
            shown_by: None,
            field,
            fault: None,
            remedy: Vec::new(),
        }
    }

    fn unknown(self, reason: &str) -> Self {
        Self {
            answer: Answer::Unknown,
            reason: reason.into(),
            ..self
        }
    }

    fn short(self, reason: &str, fault: Fault) -> Self {
        Self {
            answer: Answer::Short,
            reason: reason.into(),
            fault: Some(fault),
            ..self
        }
    }

    fn mismatch(self, reason: &str, message: String) -> Self {
        self.short(reason, Fault::Mismatch(Severity::Error, message))
    }

    fn mended_by(self, values: impl IntoIterator<Item = (&'static str, u32)>) -> Self {
        let remedy = values.into_iter().collect();
        Self { remedy, ..self }
    }

    /// A launch that has the declared size fits only if that size is proved to hold the code.
    fn if_proved_by(self, verdict: Option<&Verdict>) -> Self {
        match verdict.filter(|it| it.answer != Answer::Fits) {
            Some(doubt) => Self {
                shown_by: doubt.shown_by.clone(),
                ..self.unknown(&format!(
                    "it has the fixed size, but {}",
                    match doubt.answer {
                        Answer::Short => "that is too small for the code",
                        _ => &doubt.reason,
                    }
                ))
            },
            None => self,
        }
    }

    /// The edit of `packet` that would do.
    pub fn fix(&self, packet: &Descriptor) -> Option<Fix> {
        let write = |&(id, value): &(&str, u32)| {
            let slot = packet
                .slot(id)
                .filter(|it| it.max() >= Some(value.into()))?;
            Some((slot.bits(), value.into()))
        };
        let values = self.remedy.iter().map(|it| format!("{}", it.1));
        let label = format!("Make it {}", Vec::from_iter(values).join(" × "));
        let writes: Vec<_> = self.remedy.iter().map(write).collect::<Option<_>>()?;
        (!writes.is_empty()).then(|| Fix::new(label, writes))
    }
}

/// `promises` are the verdicts on its descriptor. Without them, no row that rests on one can be trusted to fit.
pub(super) fn held_against(kernel: &Kernel, promises: &[Verdict]) -> Vec<LaunchVerdict> {
    let launch = &kernel.descriptor.facts.launch;
    if !launch.is_given() || kernel.descriptor.layout().row().subject != Subject::Kernel {
        return Vec::new();
    }
    let packet = launch.packet();
    let rows = [
        Some(sizes::workgroup(kernel)),
        Some(sizes::registers(kernel)),
        Some(sizes::lds(kernel, promises)),
        packet.map(|it| sizes::scratch(kernel, it, promises)),
        packet.map(|it| grid::grid(kernel, it)),
        packet.and_then(|it| grid::clusters(kernel, it)),
    ];
    rows.into_iter().flatten().collect()
}

/// The verdicts on the launch of a kernel that has these findings. Without a launch there are none.
pub fn launch_verdicts(kernel: &Descriptor, findings: &[Finding]) -> Vec<LaunchVerdict> {
    match kernel.facts.launch.is_given() {
        true => held_against(&Kernel::new(kernel), &verdicts(kernel, findings)),
        false => Vec::new(),
    }
}

/// For a packet that knows its kernel: those of the kernel's findings that the launch causes, on the packet's own fields.
pub(super) fn findings_on_packet(packet: &Descriptor) -> Vec<Finding> {
    let Some(kernel) = packet.launched_kernel() else {
        return Vec::new();
    };
    let mut findings = check(&kernel);
    // The packet's own rule has told of these.
    findings.retain(|it| it.id != "invalid-packet");
    let mut own = Vec::new();
    for row in held_against(&Kernel::new(&kernel), &[]) {
        let tells = |finding: &Finding| match &row.fault {
            Some(Fault::Mismatch(_, message)) => finding.message == *message,
            Some(Fault::Of(id)) => finding.id == *id,
            None => false,
        };
        if let Some(place) = findings.iter().position(tells) {
            own.push(Finding {
                bits: Vec::from_iter(packet.slot(row.field).map(|it| it.bits())),
                field: Some(row.field.into()),
                fix: row.fix(packet),
                ..findings.remove(place)
            });
        }
    }
    own
}
