use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

use kdscope_export as export;
use kdscope_model::analysis::Fix;
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::target::Target;

use super::draft::{Draft, Input, Mistake, Status, changed_line};
use super::history::History;
use super::origin::{Details, LessonStep, Origin};

const OVERTAKEN: &str = "the descriptor changed meanwhile; type on to apply this text";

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
    /// Ends the typing, and drops a refused value. Refused assembly stays.
    Escape,
    DiscardAssembly,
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
    /// Refused assembly may hold many edits, so it outlasts its typing until it is mended or discarded.
    set_aside: Option<Draft>,
    /// The line of the assembly that was last typed in.
    line: Option<usize>,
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
            set_aside: None,
            line: None,
            held: Vec::new(),
            saved: None,
        }
    }

    /// A document of its own for one of the versions, which has the same original.
    pub(crate) fn copy_at(&self, version: &Descriptor) -> Self {
        let mut copy = Self::new(Descriptor::clone(self.original()), Origin::Copy);
        copy.change(|it| it.clone_from(version));
        copy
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

    /// That one, and the assembly that was set aside.
    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.draft().into_iter().chain(&self.set_aside)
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

    pub(crate) fn has_unapplied_assembly(&self) -> bool {
        self.drafts().any(Draft::is_unapplied_assembly)
    }

    /// For another document. Assembly that is with the worker is applied even so.
    pub(crate) fn leave(&mut self) {
        if self.unassembled().is_none() {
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
            Edit::DiscardAssembly => {
                self.end_typing();
                self.set_aside = None;
            }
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

    pub(crate) fn take_assembled(&mut self, text: Rc<str>, result: Result<&Descriptor, Mistake>) {
        let Some((_, before)) = self.unassembled().filter(|(typed, _)| **typed == text) else {
            return;
        };
        let (status, result) = match result {
            Ok(assembled) => {
                let mut after = before.clone();
                after.copy_bits_from(assembled);
                (Status::Accepted, Some(Rc::new(after)))
            }
            Err(mistake) => (Status::Refused(mistake), None),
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
        let continues = continues && (input != Input::Assembly || self.stays_in_line(&text));
        if !continues || self.draft().is_none_or(|draft| draft.input != input) {
            self.end_typing();
        }
        let (status, result) = match input.read(&text, self.history.present()) {
            Some(Ok(result)) => (Status::Accepted, Some(Rc::new(result))),
            // Typing 99 into four bits must not leave the 9 behind.
            Some(Err(error)) => (Status::Refused(Mistake::new(error, None)), None),
            None => {
                let earlier = self.set_aside.take();
                let refusal = earlier.as_ref().or(self.draft()).and_then(Draft::refusal);
                (Status::Assembling(refusal), self.typed().cloned())
            }
        };
        self.set_typing(input, text, status, result);
    }

    /// Each line of assembly is a step of its own, so that a mistake takes back only its line's edit.
    fn stays_in_line(&mut self, text: &str) -> bool {
        let typed = self.draft().filter(|it| it.input == Input::Assembly);
        let is_applied = typed.is_some_and(|it| it.status == Status::Accepted);
        let line = match typed {
            Some(draft) => changed_line(&draft.text, text),
            None => changed_line(&export::assembly(self.current()).text(), text),
        };
        self.line.replace(line) == Some(line) || !is_applied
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
        let Some(Typing { mut draft, result }) = self.typing.take() else {
            return;
        };
        result.into_iter().for_each(|it| self.history.push(it));
        if draft.is_pending() {
            draft.status = Status::Refused(Mistake::new(OVERTAKEN, None));
        }
        if draft.is_unapplied_assembly() {
            self.set_aside = Some(draft);
        }
    }
}
