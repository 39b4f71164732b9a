//! Text that is being typed into one of a descriptor's inputs.

use std::ops::Range;
use std::rc::Rc;

use kdscope_model::descriptor::{Descriptor, EditError, Launch};
use kdscope_model::layout::Slot;

/// A text input that changes the descriptor.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Raw(Slot),
    /// A field's count, in real units.
    Amount(Slot),
    /// The byte at this offset, in hex.
    Byte(usize),
    /// These bits, in hex.
    Word(Range<usize>),
    WorkgroupSize,
    DynamicLds,
    Assembly,
}

/// What an input shows instead of its value, so that typing is never rewritten.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub input: Input,
    pub text: Rc<str>,
    pub(super) status: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Status {
    Accepted,
    Refused(Mistake),
    /// With the worker. The last mistake stays in sight meanwhile, or it would flicker.
    Assembling(Option<Mistake>),
}

/// Why a text was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub reason: Rc<str>,
    /// Counted from 1.
    pub line: Option<usize>,
}

impl Mistake {
    pub(crate) fn new(reason: impl ToString, line: Option<usize>) -> Self {
        let reason = reason.to_string().into();
        Self { reason, line }
    }
}

impl Draft {
    /// Whether the worker has yet to say what the text means.
    pub fn is_pending(&self) -> bool {
        matches!(self.status, Status::Assembling(_))
    }

    pub fn refusal(&self) -> Option<Mistake> {
        match &self.status {
            Status::Accepted => None,
            Status::Refused(mistake) => Some(mistake.clone()),
            Status::Assembling(mistake) => mistake.clone(),
        }
    }

    pub(super) fn is_unapplied_assembly(&self) -> bool {
        self.input == Input::Assembly && self.status != Status::Accepted
    }
}

impl Input {
    /// What `text` makes of a descriptor; `None` for assembly, which the worker reads.
    pub(super) fn read(
        &self,
        text: &str,
        before: &Descriptor,
    ) -> Option<Result<Descriptor, EditError>> {
        let mut after = before.clone();
        let given = Some(text).filter(|text| !text.trim().is_empty());
        let written = match self {
            Self::Raw(slot) => after.write_text(slot, text),
            Self::Amount(slot) => after.write_amount(slot, text),
            Self::Byte(at) => after.write_hex(at * 8..at * 8 + 8, text),
            Self::Word(bits) => after.write_hex(bits.clone(), text),
            Self::WorkgroupSize => (given.map(Launch::parse_workgroup_size).transpose())
                .map(|size| after.facts.launch.workgroup_size = size),
            Self::DynamicLds => (given.map(Launch::parse_dynamic_lds).transpose())
                .map(|bytes| after.facts.launch.dynamic_lds = bytes),
            Self::Assembly => return None,
        };
        Some(written.map(|()| after))
    }
}

/// The first line in which two texts differ.
pub(super) fn changed_line(old: &str, new: &str) -> usize {
    let pairs = old.lines().zip(new.lines());
    pairs.take_while(|(old, new)| old == new).count()
}
