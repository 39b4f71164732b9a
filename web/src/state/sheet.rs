//! One descriptor being edited: its history, and the text of the input that is being typed in.

use std::ops::Range;
use std::rc::Rc;

use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::layout::Slot;
use kdscope_core::target::Target;

/// A text input that changes the descriptor.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Raw(Slot),
    Amount(Slot),
    /// These bits, in hex: a byte.
    Byte(Range<usize>),
    /// These bits, in hex: a word.
    Word(Range<usize>),
    Assembly,
    WorkgroupSize,
    DynamicLds,
}

/// What an input shows instead of its derived value, so that typing is never rewritten.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub input: Input,
    pub text: String,
    pub error: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// `continues` is set for a keystroke that builds on the input's previous text.
    Type {
        input: Input,
        text: String,
        continues: bool,
    },
    /// Shows an input without changing anything yet.
    Begin(Input, String),
    /// The input lost focus. Refused text stays, with its reason.
    Leave(Input),
    Discard,
    /// What the worker made of this text from the assembly panel.
    Assembled(String, Result<Rc<Descriptor>, String>),
    Write(Range<usize>, u64),
    Replace(Rc<Descriptor>),
    Retarget(Target),
    Version(Option<u8>),
    WaveSize(u32),
    Undo,
    Redo,
    Revert,
}

#[derive(Clone, Debug)]
pub struct Sheet {
    pub original: Rc<Descriptor>,
    pub current: Rc<Descriptor>,
    pub draft: Option<Draft>,
    /// Set until the metadata of a kernel from a file has been fetched.
    pub awaits_facts: bool,
    /// The state before the keystrokes that made the draft. They are one step to undo.
    before_draft: Option<(Rc<Descriptor>, usize)>,
    /// Whether the draft is assembly that has yet to be assembled.
    is_waiting: bool,
    undo: Vec<Rc<Descriptor>>,
    redo: Vec<Rc<Descriptor>>,
}

impl Sheet {
    pub fn new(descriptor: Descriptor) -> Self {
        let original = Rc::new(descriptor);
        Self {
            current: original.clone(),
            original,
            draft: None,
            awaits_facts: false,
            before_draft: None,
            is_waiting: false,
            undo: Vec::new(),
            redo: Vec::new(),
        }
    }

    pub fn is_edited(&self) -> bool {
        !self.current.same_bits(&self.original)
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// The bytes from before the edits, read as the current ones are.
    pub fn unedited(&self) -> Descriptor {
        self.changed(|descriptor| descriptor.copy_bits_from(&self.original))
    }

    /// Adds what the file says about the kernel to every state, whenever it arrives.
    pub fn learn(&mut self, full: &Descriptor) {
        let typing = self.before_draft.iter_mut().map(|(state, _)| state);
        let states = [&mut self.original, &mut self.current]
            .into_iter()
            .chain(&mut self.undo)
            .chain(&mut self.redo);
        for state in states.chain(typing) {
            let facts = &mut Rc::make_mut(state).facts;
            facts.metadata.clone_from(&full.facts.metadata);
            facts.producer.clone_from(&full.facts.producer);
            facts.placement.clone_from(&full.facts.placement);
            facts.wave_size = facts.wave_size.or(full.facts.wave_size);
        }
    }

    /// Assembly that was typed and still has to be assembled, and the descriptor that it changes.
    pub fn unassembled(&self) -> Option<(&str, &Descriptor)> {
        Some((&*self.draft.as_ref()?.text, &*self.before_draft.as_ref()?.0))
            .filter(|_| self.is_waiting)
    }

    pub fn apply(&mut self, edit: Edit) {
        let next = match edit {
            Edit::Type {
                input,
                text,
                continues,
            } => return self.typed(input, text, continues),
            Edit::Begin(input, text) => {
                self.end_draft();
                self.draft = Some(Draft {
                    input,
                    text,
                    error: None,
                });
                return;
            }
            Edit::Leave(input) => {
                if self
                    .draft
                    .as_ref()
                    .is_some_and(|draft| draft.input == input && draft.error.is_none())
                    && !self.is_waiting
                {
                    self.end_draft();
                }
                return;
            }
            Edit::Assembled(text, result) => return self.assembled(&text, result),
            Edit::Discard => return self.end_draft(),
            Edit::Undo => return self.travel(true),
            Edit::Redo => return self.travel(false),
            Edit::Write(bits, value) => self.changed(|descriptor| {
                descriptor
                    .write(bits, value)
                    .expect("checkboxes, menus and bits offer only values that fit");
            }),
            Edit::Replace(descriptor) => Rc::unwrap_or_clone(descriptor),
            Edit::Retarget(target) => self.changed(|descriptor| {
                descriptor.target = target;
                descriptor.facts.processor = ProcessorSource::Stated;
            }),
            Edit::Version(version) => {
                self.changed(|descriptor| descriptor.facts.code_object_version = version)
            }
            Edit::WaveSize(lanes) => {
                self.changed(|descriptor| descriptor.facts.wave_size = Some(lanes))
            }
            Edit::Revert => self.unedited(),
        };
        self.end_draft();
        self.push(next);
    }

    fn changed(&self, change: impl FnOnce(&mut Descriptor)) -> Descriptor {
        let mut descriptor = Descriptor::clone(&self.current);
        change(&mut descriptor);
        descriptor
    }

    fn end_draft(&mut self) {
        self.draft = None;
        self.before_draft = None;
        self.is_waiting = false;
    }

    fn push(&mut self, next: Descriptor) {
        if next != *self.current {
            self.undo
                .push(std::mem::replace(&mut self.current, Rc::new(next)));
            self.redo.clear();
        }
    }

    fn travel(&mut self, back: bool) {
        self.end_draft();
        let (from, to) = if back {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        if let Some(state) = from.pop() {
            to.push(std::mem::replace(&mut self.current, state));
        }
    }

    fn typed(&mut self, input: Input, text: String, continues: bool) {
        let continues = continues
            && self
                .draft
                .as_ref()
                .is_some_and(|draft| draft.input == input);
        let start = self.before_draft.take().filter(|_| continues);
        let (before, steps) = start.unwrap_or_else(|| (self.current.clone(), self.undo.len()));
        self.before_draft = Some((before.clone(), steps));
        self.is_waiting = input == Input::Assembly;
        let error = if self.is_waiting {
            self.draft
                .take()
                .filter(|_| continues)
                .and_then(|draft| draft.error)
        } else {
            // Typing 99 into four bits must not leave the 9 behind.
            self.take_back_draft();
            read_input(&before, &input, &text)
                .map(|next| self.push(next))
                .err()
        };
        self.draft = Some(Draft { input, text, error });
    }

    fn take_back_draft(&mut self) {
        if let Some((before, steps)) = &self.before_draft {
            self.undo.truncate(*steps);
            self.current = before.clone();
        }
    }

    /// Assembly holds many edits, so a mistake in it keeps the last good state.
    fn assembled(&mut self, text: &str, result: Result<Rc<Descriptor>, String>) {
        let Some(draft) = self
            .draft
            .as_mut()
            .filter(|draft| self.is_waiting && draft.text == text)
        else {
            return;
        };
        (draft.error, self.is_waiting) = (result.as_ref().err().cloned(), false);
        if let Ok(assembled) = result {
            self.take_back_draft();
            self.push(self.changed(|descriptor| descriptor.copy_bits_from(&assembled)));
        }
    }
}

fn read_input(before: &Descriptor, input: &Input, text: &str) -> Result<Descriptor, String> {
    let mut next = before.clone();
    let count = |range: std::ops::RangeInclusive<u32>| match text.trim() {
        "" => Ok(None),
        digits => (digits
            .parse()
            .ok()
            .filter(|number| range.contains(number))
            .map(Some))
        .ok_or_else(|| format!("must be {} to {}", range.start(), range.end())),
    };
    match input {
        Input::Raw(slot) => next.write_text(slot, text),
        Input::Amount(slot) => next.write_amount(slot, text),
        Input::Byte(bits) | Input::Word(bits) => next.write_hex(bits.clone(), text),
        Input::Assembly => Ok(()),
        Input::WorkgroupSize => {
            next.facts.launch.workgroup_size = count(1..=65536)?;
            Ok(())
        }
        Input::DynamicLds => {
            next.facts.launch.dynamic_lds = count(0..=u32::MAX)?.unwrap_or(0);
            Ok(())
        }
    }
    .map_err(|error| error.to_string())?;
    Ok(next)
}

#[cfg(test)]
mod tests {
    use kdscope_core::layout::Layout;

    use super::*;

    const SGPRS: &str = "compute_pgm_rsrc1.granulated_wavefront_sgpr_count";

    fn sheet() -> Sheet {
        Sheet::new(
            Descriptor::new(Layout::KernelDescriptor, Target::default(), vec![0; 64]).unwrap(),
        )
    }

    fn type_keys(sheet: &mut Sheet, text: &str) {
        let input = Input::Raw(sheet.current.slot(SGPRS).unwrap());
        for end in 1..=text.len() {
            sheet.apply(Edit::Type {
                input: input.clone(),
                text: text[..end].into(),
                continues: end > 1,
            });
        }
    }

    #[test]
    fn the_keystrokes_of_one_value_are_one_step_to_undo() {
        let mut sheet = sheet();
        type_keys(&mut sheet, "12");
        assert_eq!(sheet.current.get(SGPRS), Some(12));
        sheet.apply(Edit::Undo);
        assert!(!sheet.is_edited() && !sheet.can_undo());
        sheet.apply(Edit::Redo);
        assert_eq!(sheet.current.get(SGPRS), Some(12));
    }

    #[test]
    fn a_refused_value_leaves_none_of_its_digits_behind() {
        let mut sheet = sheet();
        type_keys(&mut sheet, "3");
        type_keys(&mut sheet, "99");
        assert_eq!(sheet.current.get(SGPRS), Some(3));
        assert_eq!(
            sheet.draft.unwrap().error.as_deref(),
            Some("must be 0 to 15")
        );
    }

    #[test]
    fn revert_keeps_the_chosen_processor_and_can_be_undone() {
        let mut sheet = sheet();
        sheet.apply(Edit::Write(0..8, 7));
        sheet.apply(Edit::Retarget("gfx1100".parse().unwrap()));
        sheet.apply(Edit::Revert);
        assert!(!sheet.is_edited());
        assert_eq!(sheet.current.target.processor.name, "gfx1100");
        sheet.apply(Edit::Undo);
        assert_eq!(sheet.current.bytes()[0], 7);
    }

    #[test]
    fn facts_that_arrive_late_survive_undo() {
        let mut sheet = sheet();
        sheet.apply(Edit::Write(0..8, 7));
        let mut full = Descriptor::clone(&sheet.original);
        full.facts.producer = Some("clang version 14".into());
        sheet.learn(&full);
        sheet.apply(Edit::Undo);
        assert_eq!(sheet.current.facts.producer, full.facts.producer);
    }
}
