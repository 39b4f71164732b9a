//! Everything the page remembers, and how each action changes it. Nothing here touches the browser.

mod compare;
mod lesson;
mod library;
mod listing;
mod name;
mod numbers;
mod opening;
mod paste;
mod route;
mod scene;
mod screen;
mod sheet;

use std::rc::Rc;

pub use compare::{FileChanges, Pinned};
use kdscope_core::descriptor::Descriptor;
use kdscope_core::link::Embed;
pub use lesson::{LessonAction, Progress};
pub use library::{Column, KernelId, Library, Query};
pub use listing::{Listing, Notice, Phase};
pub use name::shown_name;
pub use numbers::Numbers;
pub use paste::{Destination, LONG_TEXT, PasteBox, Reading, Request};
pub use scene::{Scene, title_of};
pub use screen::{Screen, ScreenState, Tab};
pub use sheet::{Draft, Edit, Input, Sheet};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    /// The descriptor, or the start screen while there is none.
    #[default]
    Explorer,
    /// The entry at this address; the index when it is empty.
    Reference(String),
    Lessons,
}

/// The descriptor on screen.
pub enum Subject {
    Kernel(KernelId),
    /// One that is in no list: from a link, a paste, the reference or a lesson.
    Loose(Box<Sheet>, Option<Box<Reading>>),
}

#[derive(Clone)]
pub enum Action {
    Edit(Edit),
    Select(Option<usize>),
    Choose(KernelId),
    /// Moves this far in the list.
    Step(isize),
    /// Moves this far among the kernel's copies for other targets.
    StepCopy(isize),
    Ask(Query),
    /// Opens a descriptor with this bit selected.
    Show(Rc<Descriptor>, Option<usize>),
    ToggleCompare,
    CompareWithUnedited,
    /// Pins the first kernel and shows the second; either may be absent from its file.
    ComparePair(Option<KernelId>, Option<KernelId>),
    CompareWithFile(u32),
    SwapCompared,
    Lesson(LessonAction),
    FailListing(u32, String),
    ApplyLog,
    DismissLog,
    DismissProblem,
    HidePasteBox,
}

#[derive(Default)]
pub struct State {
    pub page: Page,
    pub subject: Option<Subject>,
    pub selected_bit: Option<usize>,
    /// The start of a field that the page should scroll to.
    pub bit_to_reveal: Option<usize>,
    pub library: Library,
    /// Files that have shown no kernel yet. What is on screen stays until one does.
    pub incoming: Vec<Listing>,
    pub pinned: Option<Pinned>,
    pub file_changes: Option<FileChanges>,
    pub embed: Option<Embed>,
    pub paste: PasteBox,
    pub screen: ScreenState,
    pub lesson: Option<Progress>,
    /// Why the last input was refused.
    pub problem: Option<String>,
    /// Set when the user has gone somewhere that Back should return from.
    pub has_moved: bool,
    opening: opening::Opening,
}

impl State {
    pub fn kernel(&self) -> Option<KernelId> {
        match self.subject {
            Some(Subject::Kernel(id)) => Some(id),
            _ => None,
        }
    }

    pub fn listing(&self) -> Option<&Listing> {
        self.library.listing(self.kernel()?.listing)
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        match self.subject.as_ref()? {
            Subject::Kernel(id) => self.library.listing(id.listing)?.sheet(id.row),
            Subject::Loose(sheet, _) => Some(sheet),
        }
    }

    fn sheet_mut(&mut self) -> Option<&mut Sheet> {
        match self.subject.as_mut()? {
            Subject::Kernel(id) => self.library.listing_mut(id.listing)?.sheet_mut(id.row),
            Subject::Loose(sheet, _) => Some(sheet),
        }
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            // Shortcuts must not act on a descriptor that is out of sight.
            Action::Edit(Edit::Undo | Edit::Redo)
            | Action::Step(_)
            | Action::StepCopy(_)
            | Action::ToggleCompare
                if self.page != Page::Explorer => {}
            Action::Edit(edit) => self.edit(edit),
            // A mouse at rest must not hide what the keyboard moves to.
            Action::Select(bit) => (self.selected_bit, self.screen.hovered) = (bit, 0..0),
            Action::Choose(id) => {
                self.has_moved |= self.kernel() != Some(id);
                self.choose(id);
            }
            Action::Step(distance) => {
                // Steps within the list share a history entry, but what is in no list needs its own.
                self.has_moved |= self.kernel().is_none();
                let from = self.kernel().and_then(|id| self.library.position(id));
                let to = from.map_or(0, |from| from.saturating_add_signed(distance));
                if let Some(&id) = self.library.shown.get(to).or(self.library.shown.last()) {
                    self.choose(id);
                }
            }
            Action::StepCopy(distance) => {
                let copies = self
                    .kernel()
                    .map(|id| self.library.copies(id))
                    .unwrap_or_default();
                if let Some(from) = copies.iter().position(|&copy| Some(copy) == self.kernel()) {
                    self.choose(
                        copies
                            [(from as isize + distance).rem_euclid(copies.len() as isize) as usize],
                    );
                }
            }
            Action::Ask(query) => {
                self.library.ask(query);
                self.screen.list_top = 0;
            }
            Action::Show(descriptor, bit) => {
                self.show_loose(Sheet::new(Rc::unwrap_or_clone(descriptor)), None);
                self.point_at(bit);
                self.has_moved = true;
            }
            Action::ToggleCompare => {
                self.pinned = if self.pinned.is_some() {
                    None
                } else {
                    self.pin_subject()
                }
            }
            Action::CompareWithUnedited => {
                self.pinned = self
                    .sheet()
                    .map(|sheet| Pinned::loose(sheet.unedited(), "before the edits"))
            }
            Action::ComparePair(before, after) => self.compare_pair(before, after),
            Action::CompareWithFile(listing) => self.choose_counterpart(listing),
            Action::SwapCompared => self.swap_compared(),
            Action::Lesson(action) => self.advance_lesson(action),
            Action::FailListing(id, cause) => {
                self.update_listing(id, &mut |listing| listing.fail(&cause))
            }
            Action::ApplyLog => self.apply_log(true),
            Action::DismissLog => self.paste.log = None,
            Action::DismissProblem => self.problem = None,
            Action::HidePasteBox => self.hide_paste_box(),
        }
    }

    /// A kernel on screen, pinned or shown, whose metadata has not been fetched.
    pub fn wants_facts(&self) -> Option<KernelId> {
        let lacks_them = |id: &KernelId| {
            self.library
                .listing(id.listing)
                .and_then(|listing| listing.sheet(id.row))
                .is_some_and(|sheet| sheet.awaits_facts)
        };
        self.kernel().filter(lacks_them).or(self
            .pinned
            .as_ref()
            .and_then(|pinned| pinned.kernel)
            .filter(lacks_them))
    }

    /// Takes what the file says about a kernel; `None` if that could not be read.
    pub fn learn(&mut self, id: KernelId, full: Option<&Descriptor>) {
        let listed = self
            .library
            .listing_mut(id.listing)
            .and_then(|listing| listing.sheet_mut(id.row));
        let pinned = self
            .pinned
            .as_mut()
            .filter(|pinned| pinned.kernel == Some(id))
            .map(|pinned| &mut pinned.sheet);
        for sheet in listed.into_iter().chain(pinned) {
            sheet.awaits_facts = false;
            full.inspect(|full| sheet.learn(full));
        }
        if let Some(listing) = self
            .library
            .listing_mut(id.listing)
            .filter(|_| full.is_some())
        {
            listing.follow_sheet(id.row);
        }
    }

    fn edit(&mut self, edit: Edit) {
        let Some(sheet) = self.sheet_mut() else {
            return;
        };
        let (before, chosen) = (
            sheet.current.clone(),
            if let Edit::Retarget(target) = edit {
                Some(target)
            } else {
                None
            },
        );
        sheet.apply(edit);
        let is_changed = !Rc::ptr_eq(&before, &sheet.current);
        if let Some(id) = self.kernel().filter(|_| is_changed) {
            self.opening.keep_what_is_open();
            self.library
                .listing_mut(id.listing)
                .into_iter()
                .for_each(|listing| listing.edited(id.row, chosen));
        }
    }

    fn point_at(&mut self, bit: Option<usize>) {
        (self.selected_bit, self.bit_to_reveal) = (bit, bit);
    }

    fn choose(&mut self, id: KernelId) {
        if self
            .library
            .listing_mut(id.listing)
            .is_some_and(|listing| listing.open_sheet(id.row))
        {
            self.show(Subject::Kernel(id));
        }
    }

    fn show_loose(&mut self, sheet: Sheet, reading: Option<Reading>) {
        self.show(Subject::Loose(Box::new(sheet), reading.map(Box::new)));
    }

    fn show(&mut self, subject: Subject) {
        self.edit(Edit::Discard);
        let layout = |state: &Self| state.sheet().map(|sheet| sheet.current.layout());
        let before = layout(self);
        self.subject = Some(subject);
        // Keeping the selection lets one field be followed from kernel to kernel.
        self.selected_bit = self.selected_bit.filter(|_| layout(self) == before);
        (self.page, self.lesson, self.screen.hovered) = (Page::Explorer, None, 0..0);
    }
}
