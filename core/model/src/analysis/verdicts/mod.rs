//! Whether the descriptor keeps each of its promises to the code: it fits, it is short, or that is unknown.

mod proof;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use self::proof::{Demand, Doubt, bytes, held_against};
use super::kernel::Kernel;
use super::{Finding, Fix, Severity};
use crate::descriptor::{Citation, Descriptor};
use crate::layout::Setting;
use crate::numbers::{grouped, several};

/// Something that the descriptor has to give the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Promise {
    /// Enough VGPRs and AGPRs.
    Vgprs,
    /// Enough SGPRs.
    Sgprs,
    /// Enough bytes of arguments.
    Kernarg,
    /// Enough stack.
    Scratch,
    /// Enough LDS.
    Lds,
    /// The starting registers that it reads.
    Inputs,
    /// The wave size that it was written for.
    WaveSize,
}

impl Promise {
    /// In the order of the table.
    pub const ALL: [Self; 7] = [
        Self::Vgprs,
        Self::Sgprs,
        Self::Kernarg,
        Self::Scratch,
        Self::Lds,
        Self::Inputs,
        Self::WaveSize,
    ];

    /// The key in JSON.
    pub fn id(self) -> &'static str {
        [
            "vgprs",
            "sgprs",
            "kernarg",
            "scratch",
            "lds",
            "inputs",
            "wave_size",
        ][self as usize]
    }

    /// The name of its row.
    pub fn title(self) -> &'static str {
        [
            "VGPRs",
            "SGPRs",
            "Arguments",
            "Stack",
            "LDS",
            "Inputs",
            "Wave size",
        ][self as usize]
    }

    fn setting(self) -> Setting {
        use Setting::*;
        [Vgprs, Sgprs, Kernarg, Scratch, Lds, UserSgprs, Wave32][self as usize]
    }

    /// Whether a finding shows that it is broken. The metadata's word alone on registers does not.
    fn is_broken_by(self, finding: &Finding) -> bool {
        let is_cited = !finding.instructions.is_empty();
        finding.severity > Severity::Note
            && match (self, finding.id) {
                (Self::Vgprs, "vgpr-shortfall" | "accum-overlap")
                | (Self::Sgprs, "sgpr-shortfall" | "xnack-sgpr-margin") => is_cited,
                (Self::Scratch, "scratch-disabled") => {
                    is_cited && finding.severity == Severity::Error
                }
                (Self::Kernarg, "kernarg-overrun")
                | (Self::Scratch, "stack-overrun")
                | (Self::Lds, "lds-overrun") => true,
                (Self::Inputs, "unset-input" | "wrong-input")
                | (Self::WaveSize, "wave-size-mismatch") => true,
                _ => false,
            }
    }
}

/// One of the three answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Answer {
    /// It was proved for every instruction.
    Fits,
    /// Something shows that the code needs more, or something else.
    Short,
    /// Neither was proved.
    Unknown,
}

impl Answer {
    /// `fits`, `short` or `unknown`.
    pub fn name(self) -> &'static str {
        ["fits", "short", "unknown"][self as usize]
    }
}

/// One promise, held against the code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Which.
    pub promise: Promise,
    /// Whether it is kept.
    pub answer: Answer,
    /// What the code needs, in a few words. It is empty where that is not known.
    pub needs: String,
    /// The instruction that needs that much.
    pub needed_by: Option<Citation>,
    /// What the descriptor gives, in a few words.
    pub gives: String,
    /// The id of the field that gives it.
    pub field: Option<String>,
    /// Unless it fits, a clause on why.
    pub reason: String,
    /// The instruction that shows that.
    pub shown_by: Option<Citation>,
    /// For one that is short, an edit that would do.
    pub fix: Option<Fix>,
}

/// The verdicts on a descriptor that has these findings. A layout that describes no code has none.
pub fn verdicts(descriptor: &Descriptor, findings: &[Finding]) -> Vec<Verdict> {
    let kernel = Kernel::new(descriptor);
    let promises = Promise::ALL
        .into_iter()
        .filter(|_| descriptor.layout().describes_code());
    let judge = |promise: Promise| {
        let ((needs, needed_by), doubt) = match descriptor.code() {
            Ok(code) => held_against(&kernel, code, promise),
            Err(cause) => (Demand::default(), Some((cause.to_string(), None))),
        };
        let broken = findings
            .iter()
            .find(|finding| promise.is_broken_by(finding));
        let (answer, (reason, shown_by)) = match (broken, doubt) {
            (Some(finding), _) => (
                Answer::Short,
                (fault(finding).into(), finding.instructions.first()),
            ),
            (None, Some(doubt)) => (Answer::Unknown, doubt),
            (None, None) => (Answer::Fits, Doubt::default()),
        };
        Verdict {
            promise,
            answer,
            needs,
            needed_by: needed_by.cloned(),
            gives: given(&kernel, promise).unwrap_or_default(),
            field: broken
                .and_then(|it| it.field.clone())
                .or_else(|| kernel.id(promise.setting())),
            reason,
            shown_by: shown_by.cloned(),
            fix: broken.and_then(|it| it.fix.clone()),
        }
    };
    promises.map(judge).collect()
}

/// A finding in a few words.
fn fault(finding: &Finding) -> &'static str {
    match finding.id {
        "unset-input" => "one is not passed",
        "wrong-input" => "one is in another's place",
        "wave-size-mismatch" => "the wrong size",
        "scratch-disabled" => "the private segment is off",
        "accum-overlap" => "VGPRs and AGPRs overlap",
        "lds-overrun" if finding.severity < Severity::Error => {
            "too small, unless the launch adds some"
        }
        _ => "too small",
    }
}

fn given(kernel: &Kernel, promise: Promise) -> Option<String> {
    Some(match promise {
        Promise::Vgprs => kernel.vgprs?.to_string(),
        Promise::Sgprs if kernel.knows_processor() && !kernel.processor.allocates_sgprs() => {
            "all".into()
        }
        Promise::Sgprs => kernel.sgprs?.to_string(),
        Promise::Kernarg => bytes(kernel.kernarg_bytes()?),
        Promise::Scratch if kernel.has_dynamic_stack() => {
            format!("{} B and the launch's", grouped(kernel.scratch? as usize))
        }
        Promise::Scratch => bytes(kernel.scratch?),
        Promise::Lds if kernel.dynamic_lds() > 0 => {
            format!("{} with the launch's", bytes(kernel.total_lds()?))
        }
        Promise::Lds => bytes(kernel.lds?),
        Promise::Inputs => several(kernel.amount(Setting::UserSgprs)? as usize, "user SGPRs"),
        Promise::WaveSize => kernel.stated_lanes?.to_string(),
    })
}
