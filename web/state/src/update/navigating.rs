//! The address bar, in both directions.

use std::mem::take;
use std::rc::Rc;

use kdscope_core::descriptor::Descriptor;
use kdscope_core::link::{self, View};
use kdscope_core::teach::lessons;

use crate::document::{Document, DocumentId, LessonStep, Origin};
use crate::effect::{Address, Effect};
use crate::route::{Bookmark, Page};
use crate::state::{State, Visit};
use crate::workspace::PinnedBy;

impl State {
    pub(super) fn navigate(&mut self, fragment: String, bookmark: Option<Bookmark>) {
        self.problem = None;
        // The browser has made the history entry, and the one that was left keeps its document.
        self.visit = Visit::New;
        match fragment.split_once('/').unwrap_or((&fragment, "")) {
            ("", _) => self.page = Page::Start,
            ("library", _) if self.workspace.library.is_empty() => self.page = Page::Start,
            ("library", _) => self.enter(Page::Library),
            ("changes", _) => self.enter(Page::Changes),
            ("reference", address) => self.page = Page::Reference(address.into()),
            ("lessons", id) => match lessons().iter().position(|lesson| lesson.id == id) {
                Some(lesson) => self.open_lesson(lesson, bookmark),
                None => self.page = Page::Lessons,
            },
            _ => match link::decode(&format!("#{fragment}")) {
                Ok(view) => {
                    self.end_brought_comparison();
                    self.open_view(view, bookmark.filter(|it| it.session == self.session));
                }
                Err(error) => {
                    // Leaving the previous bytes under this address would pass them off as the
                    // link's.
                    self.page = Page::Start;
                    self.report(format!("Cannot open the link: {error}."));
                }
            },
        }
        self.visit = Visit::Same;
        self.address = Address { fragment, bookmark };
    }

    fn open_lesson(&mut self, lesson: usize, bookmark: Option<Bookmark>) {
        self.end_brought_comparison();
        let step_of = |id| self.workspace.document(id)?.lesson_step();
        let own = bookmark.filter(|it| it.session == self.session);
        let candidate = match bookmark {
            Some(_) => own.map(|it| it.shown),
            None => self.workspace.shown_id(),
        };
        match candidate.filter(|&id| step_of(id).is_some_and(|step| step.lesson == lesson)) {
            Some(id) => self.show(id, Visit::New),
            None => {
                let index = bookmark.and_then(|it| it.lesson_step);
                let index = index.filter(|&it| it < lessons()[lesson].steps.len());
                let index = index.unwrap_or(0);
                self.show_lesson_step(LessonStep { lesson, index });
            }
        }
    }

    /// Shows what a link holds. With a bookmark, that is the documents that it was made from.
    pub(super) fn open_view(&mut self, view: View, bookmark: Option<Bookmark>) {
        let unedited = view.original.as_ref().unwrap_or(&view.descriptor);
        let is_linked = |document: &Document| {
            **document.current() == view.descriptor
                && document.original().same_bits(unedited)
                && document.lesson_step().is_none()
        };
        let on_screen = self.workspace.shown().filter(|it| is_linked(it));
        let on_screen = on_screen.and(self.workspace.shown_id());
        let bookmarked = bookmark.map(|it| it.shown);
        let known = bookmarked.filter(|&id| self.workspace.document(id).is_some());
        let id = known.or(on_screen).unwrap_or_else(|| {
            let id = self.add_document(unedited.clone(), Origin::Link);
            let edit = |it: &mut Descriptor| it.clone_from(&view.descriptor);
            self.workspace.change(id, |document| document.change(edit));
            // A comparison is what its link is about, and sits at the top.
            let field = view.selected_bit.filter(|_| view.compared.is_none());
            self.effects.extend(field.map(Effect::RevealField));
            id
        });
        self.show(id, Visit::New);
        self.selected_bit = view.selected_bit;
        self.page = view.embed.map_or(Page::Descriptor, Page::Embed);
        self.restore_pin(bookmark.and_then(|it| it.pin), view.compared);
    }

    /// An entry that has no comparison leaves the pin as it is.
    fn restore_pin(&mut self, kept: Option<(DocumentId, PinnedBy)>, linked: Option<Descriptor>) {
        match (kept, linked) {
            (Some((id, by)), linked) if self.workspace.document(id).is_some() => {
                self.workspace.pin(id, by);
                if let Some((pin, linked)) = self.workspace.pin.as_mut().zip(linked) {
                    pin.snapshot = Rc::new(linked);
                }
            }
            (_, Some(linked)) => {
                let id = self.add_document(linked, Origin::Link);
                self.workspace.pin(id, PinnedBy::Input);
            }
            (_, None) => {}
        }
    }

    fn make_link(&mut self) {
        let link = self.view().and_then(|view| link::encode(&view).ok());
        let link = link.unwrap_or_default();
        if link != self.link {
            self.link = link;
            self.emit(Effect::KeepLink(self.link()));
        }
    }

    pub(super) fn write_address(&mut self) {
        // A table's address needs no link, and a folder would make one for each of its replies.
        if !self.page.shows_table() {
            self.make_link();
        }
        let visit = take(&mut self.visit);
        // The start screen leaves the address as it is, so that a damaged link can be mended by
        // hand.
        if self.page == Page::Start && visit == Visit::Same {
            return;
        }
        let address = Address {
            fragment: self.fragment(),
            bookmark: self.bookmark(),
        };
        if address != self.address {
            self.address = address.clone();
            self.emit(match visit {
                Visit::New => Effect::PushAddress(address),
                Visit::Same => Effect::ReplaceAddress(address),
            });
        }
    }

    fn fragment(&self) -> String {
        let lesson = self.visible().and_then(|document| document.lesson_step());
        match (&self.page, lesson) {
            (Page::Start, _) => String::new(),
            (Page::Reference(address), _) if address.is_empty() => "reference".into(),
            (Page::Reference(address), _) => format!("reference/{address}"),
            (Page::Library, _) => "library".into(),
            (Page::Changes, _) => "changes".into(),
            (Page::Lessons, _) => "lessons".into(),
            (Page::Descriptor, Some(step)) => format!("lessons/{}", step.lesson().id),
            (Page::Descriptor | Page::Embed(_), _) => self.link.clone(),
        }
    }

    fn bookmark(&self) -> Option<Bookmark> {
        Some(Bookmark {
            session: self.session,
            shown: self.workspace.shown_id()?,
            pin: (self.workspace.pin.as_ref()).map(|pin| (pin.document, pin.by)),
            lesson_step: self.visible()?.lesson_step().map(|step| step.index),
        })
    }
}
