use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

use kdscope_model::analysis::Fix;
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::target::Target;

use super::draft::{Draft, Input, Status};
use super::history::History;
use super::origin::{Details, LessonStep, Origin};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// `continues` is set for a keystroke that builds on the input's previous text.
    Type {
        input: Input,
        text: Rc<str>,
        continues: bool,
    },
    /// Shows an input with this text, and changes nothing yet.
    Begin(Input, Rc<str>),
    /// The input lost focus. Refused text stays, with its reason.
    Leave(Input),
    /// Ends the typing, and drops refused text.
    Escape,
    Write(Range<usize>, u64),
    Fix(Fix),
    Retarget(Target),
    Version(Option<u8>),
    WaveSize(u32),
    Undo,
    Redo,
    Revert,
}

/// A descriptor with its edits and their history.
#[derive(Clone, Debug)]
pub struct Document {
    pub origin: Origin,
    history: History,
    typing: Option<Typing>,
    /// Edits that wait for the assembly that was typed before them.
    held: Vec<Edit>,
    /// The bytes when they were last downloaded in their file.
    saved: Option<Vec<u8>>,
}

/// A run of keystrokes. It joins the history as one step when it ends.
#[derive(Clone, Debug)]
struct Typing {
    draft: Draft,
    /// What it has made of the descriptor so far, if that is a change.
    result: Option<Rc<Descriptor>>,
}

impl Document {
    pub(crate) fn new(descriptor: Descriptor, origin: Origin) -> Self {
        Self {
            origin,
            history: History::new(descriptor),
            typing: None,
            held: Vec::new(),
            saved: None,
        }
    }

    pub fn current(&self) -> &Rc<Descriptor> {
        self.typed().unwrap_or(self.history.present())
    }

    /// As it was opened.
    pub fn original(&self) -> &Rc<Descriptor> {
        self.history.original()
    }

    /// The bytes from before the edits, read as the current ones are.
    pub fn unedited(&self) -> Descriptor {
        self.unedited_of(self.current())
    }

    pub(crate) fn unedited_of(&self, version: &Descriptor) -> Descriptor {
        let mut unedited = version.clone();
        unedited.copy_bits_from(self.original());
        unedited
    }

    /// The target that the input stated, while the bytes are read for another.
    pub fn given_target(&self) -> Option<Target> {
        self.given_target_of(self.current())
    }

    pub(crate) fn given_target_of(&self, version: &Descriptor) -> Option<Target> {
        let original = self.original();
        let is_stated = original.facts.processor == ProcessorSource::Stated;
        Some(original.target).filter(|&given| is_stated && given != version.target)
    }

    /// Every version that undo and redo can reach, oldest first.
    pub fn versions(&self) -> impl Iterator<Item = &Rc<Descriptor>> {
        self.history.versions().chain(self.typed())
    }

    pub fn draft(&self) -> Option<&Draft> {
        Some(&self.typing.as_ref()?.draft)
    }

    pub fn is_edited(&self) -> bool {
        !self.current().same_bits(self.original())
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo() || self.typed().is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo() && self.typed().is_none()
    }

    pub fn awaits_details(&self) -> bool {
        matches!(self.origin, Origin::File(Details::Awaited))
    }

    pub fn lesson_step(&self) -> Option<LessonStep> {
        match self.origin {
            Origin::Lesson(step) => Some(step),
            _ => None,
        }
    }

    /// Whether its history holds anything of the user's, other than a choice of processor.
    pub fn holds_work(&self) -> bool {
        let original = self.original();
        let is_work = |version: &Rc<Descriptor>| {
            let mut version = Descriptor::clone(version);
            (version.target, version.facts.processor) = (original.target, original.facts.processor);
            version != **original
        };
        self.has_unapplied_assembly() || self.versions().skip(1).any(is_work)
    }

    fn has_unapplied_assembly(&self) -> bool {
        (self.draft())
            .is_some_and(|it| it.input == Input::Assembly && it.status != Status::Accepted)
    }

    /// For another document. Assembly may hold many edits, so it waits for the user's return.
    pub(crate) fn leave(&mut self) {
        if !self.has_unapplied_assembly() {
            self.end_typing();
        }
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.is_edited() && self.saved.as_deref() != Some(self.current().bytes())
    }

    pub(crate) fn mark_saved(&mut self, bytes: Vec<u8>) {
        self.saved = Some(bytes);
    }

    pub(crate) fn apply(&mut self, edit: Edit) {
        let rewrites_assembly = matches!(
            edit,
            Edit::Type {
                input: Input::Assembly,
                ..
            }
        ) && self.held.is_empty();
        if self.unassembled().is_some() && !rewrites_assembly {
            return self.held.push(edit);
        }
        match edit {
            Edit::Type {
                input,
                text,
                continues,
            } => self.type_text(input, text, continues),
            Edit::Begin(input, text) => {
                self.end_typing();
                self.set_typing(input, text, Status::Accepted, None);
            }
            Edit::Leave(input) => {
                let is_done =
                    |draft: &Draft| draft.input == input && draft.status == Status::Accepted;
                if self.draft().is_some_and(is_done) {
                    self.end_typing();
                }
            }
            Edit::Escape => self.end_typing(),
            // Bits, menus and fixes offer only what fits, and a refused write changes nothing.
            Edit::Write(bits, value) => self.change(|it| _ = it.write(bits, value)),
            Edit::Fix(fix) => self.change(|it| _ = fix.apply(it)),
            Edit::Retarget(target) => self.change(|it| {
                it.target = target;
                it.facts.processor = ProcessorSource::Stated;
            }),
            Edit::Version(version) => self.change(|it| it.facts.code_object_version = version),
            Edit::WaveSize(lanes) => self.change(|it| it.facts.wave_size = Some(lanes)),
            Edit::Undo => {
                self.end_typing();
                self.history.undo();
            }
            Edit::Redo => {
                self.end_typing();
                self.history.redo();
            }
            Edit::Revert => {
                let unedited = self.unedited();
                self.change(|it| *it = unedited);
            }
        }
    }

    /// Makes one step of the history.
    pub(crate) fn change(&mut self, change: impl FnOnce(&mut Descriptor)) {
        self.end_typing();
        let mut next = Descriptor::clone(self.current());
        change(&mut next);
        self.history.push(Rc::new(next));
    }

    /// Changes every version alike, which is no step.
    pub(crate) fn amend(&mut self, amend: impl Fn(&mut Descriptor)) {
        let typed = self.typing.iter_mut().flat_map(|it| &mut it.result);
        for version in self.history.versions_mut().chain(typed) {
            amend(Rc::make_mut(version));
        }
    }

    /// Assembly that waits for the worker, and the descriptor that it changes.
    pub(crate) fn unassembled(&self) -> Option<(&Rc<str>, &Descriptor)> {
        let draft = self.draft()?;
        draft
            .is_pending()
            .then_some((&draft.text, self.history.present()))
    }

    /// Assembly holds many edits, so a mistake in it keeps the last good result.
    pub(crate) fn take_assembled(&mut self, text: Rc<str>, result: Result<&Descriptor, String>) {
        let Some((_, before)) = self.unassembled().filter(|(typed, _)| **typed == text) else {
            return;
        };
        let (status, result) = match result {
            Ok(assembled) => {
                let mut after = before.clone();
                after.copy_bits_from(assembled);
                (Status::Accepted, Some(Rc::new(after)))
            }
            Err(reason) => (Status::Refused(reason.into()), self.typed().cloned()),
        };
        self.set_typing(Input::Assembly, text, status, result);
        take(&mut self.held)
            .into_iter()
            .for_each(|edit| self.apply(edit));
    }

    fn typed(&self) -> Option<&Rc<Descriptor>> {
        self.typing.as_ref()?.result.as_ref()
    }

    fn type_text(&mut self, input: Input, text: Rc<str>, continues: bool) {
        if !continues || self.draft().is_none_or(|draft| draft.input != input) {
            self.end_typing();
        }
        let (status, result) = match input.read(&text, self.history.present()) {
            Some(Ok(result)) => (Status::Accepted, Some(Rc::new(result))),
            // Typing 99 into four bits must not leave the 9 behind.
            Some(Err(error)) => (Status::Refused(error.to_string().into()), None),
            None => {
                let refusal = self.draft().and_then(Draft::refusal);
                (Status::Assembling(refusal), self.typed().cloned())
            }
        };
        self.set_typing(input, text, status, result);
    }

    fn set_typing(
        &mut self,
        input: Input,
        text: Rc<str>,
        status: Status,
        result: Option<Rc<Descriptor>>,
    ) {
        let draft = Draft {
            input,
            text,
            status,
        };
        let result = result.filter(|result| result != self.history.present());
        self.typing = Some(Typing { draft, result });
    }

    fn end_typing(&mut self) {
        if let Some(result) = self.typing.take().and_then(|typing| typing.result) {
            self.history.push(result);
        }
    }
}
