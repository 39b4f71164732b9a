//! The address bar, in both directions.

use std::mem::take;
use std::rc::Rc;

use kdscope_link::{self as link, View};
use kdscope_present::teach::lessons;

use crate::document::{Document, DocumentId, LessonStep, Origin};
use crate::effect::{Address, Effect};
use crate::route::{Bookmark, Page, Scene};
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
            ("code", _) => {
                let own = bookmark
                    .filter(|it| it.session == self.session)
                    .map(|it| it.shown);
                own.filter(|&id| self.workspace.document(id).is_some())
                    .inspect(|&id| self.show(id, Visit::New));
                self.enter_code();
            }
            ("changes", _) => self.enter(Page::Changes),
            ("reference", address) => self.page = Page::Reference(address.into()),
            ("lessons", id) => match lessons().iter().position(|lesson| lesson.id == id) {
                Some(lesson) => self.open_lesson(lesson, bookmark),
                None => self.page = Page::Lessons,
            },
            _ => match link::decode(&format!("#{fragment}")) {
                Ok(view) => {
                    self.end_brought_comparison();
                    self.open_view(view, bookmark);
                    let shown = self
                        .workspace
                        .shown_id()
                        .filter(|_| self.page == Page::Code);
                    self.code_link = shown
                        .map(|id| (id, fragment.clone()))
                        .or(self.code_link.take());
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
        let unedited = view
            .shown
            .original
            .as_ref()
            .unwrap_or(&view.shown.descriptor);
        let is_linked = |document: &Document| {
            **document.current() == view.shown.descriptor
                && document.original().same_bits(unedited)
                && document.given_target() == view.shown.given_target
                && document.lesson_step().is_none()
                && view.code.is_none()
        };
        let on_screen = self.workspace.shown().filter(|it| is_linked(it));
        let on_screen = on_screen.and(self.workspace.shown_id());
        let own = bookmark.filter(|it| it.session == self.session);
        let bookmarked = own.map(|it| it.shown);
        let known = bookmarked.filter(|&id| self.workspace.document(id).is_some());
        let id = known.or(on_screen).unwrap_or_else(|| {
            let id = self.add_linked(&view.shown);
            // A comparison is what its link is about, and sits at the top.
            let field = view.selected_bit.filter(|_| view.compared.is_none());
            self.effects.extend(field.map(Effect::RevealField));
            id
        });
        self.show(id, Visit::New);
        (self.selected_bit, self.panel) = (view.selected_bit, view.panel);
        let page = view.code.as_ref().map_or(Page::Descriptor, |_| Page::Code);
        self.page = view.embed.clone().map_or(page, Page::Embed);
        if let Some(link::Excerpt {
            listing, selection, ..
        }) = &view.code
        {
            self.code.enter(id);
            self.code.linked =
                Some(listing.first_line + selection.start..listing.first_line + selection.end);
        }
        self.restore_pin(bookmark, &view);
    }

    /// A document whose history holds the link's change of target, and then its edits.
    fn add_linked(&mut self, side: &link::Side) -> DocumentId {
        let now = &side.descriptor;
        let unedited = side.original.as_ref().unwrap_or(now);
        let mut given = unedited.clone();
        given.target = side.given_target.unwrap_or(given.target);
        let id = self.add_document(given, Origin::Link);
        for version in [unedited, now] {
            let step = |document: &mut Document| document.change(|it| it.clone_from(version));
            self.workspace.change(id, step);
        }
        id
    }

    /// An entry that has no comparison leaves the pin as it is.
    fn restore_pin(&mut self, bookmark: Option<Bookmark>, view: &View) {
        let is_own = bookmark.is_some_and(|it| it.session == self.session);
        let kept = bookmark.and_then(|it| it.pin);
        if let Some((id, by)) = kept.filter(|it| is_own && self.workspace.document(it.0).is_some())
        {
            match by {
                PinnedBy::Input => self.bring_comparison(id),
                PinnedBy::User | PinnedBy::Row => self.workspace.pin(id, by),
            }
            let restored = self.workspace.pin.as_mut().filter(|pin| pin.by == by);
            if let Some((pin, linked)) = restored.zip(view.compared.clone()) {
                pin.snapshot = Rc::new(linked.descriptor);
            }
            return;
        }
        let linked = view.compared.as_ref().map(|side| self.add_linked(side));
        match (kept, linked) {
            // The user's pin outlives a reload. With no other side yet, it is on the shown one.
            (Some((_, PinnedBy::User)), _) => {
                if let Some(id) = linked.or(self.workspace.shown_id()) {
                    self.workspace.pin(id, PinnedBy::User);
                }
            }
            (_, Some(id)) => {
                self.bring_comparison(id);
                self.workspace.forget_if_idle(id);
            }
            (_, None) => {}
        }
    }

    pub(super) fn follow_scene(&mut self) {
        let shown = self.visible().and(self.workspace.shown_id());
        let scene = match (self.visible_kernel(), shown) {
            _ if self.page == Page::Code => Scene::Page(Page::Code),
            (Some(kernel), _) => Scene::Build(kernel.build),
            (None, Some(id)) => Scene::Document(id),
            (None, None) => Scene::Page(self.page.clone()),
        };
        // A page that has just loaded is at its top, and an embed must not take its host's focus.
        let has_changed = self
            .scene
            .replace(scene.clone())
            .is_some_and(|it| it != scene);
        if has_changed && !matches!(self.page, Page::Embed(_)) {
            // Before any effect that goes to a place within the view.
            self.effects.insert(0, Effect::EnterView);
        }
    }

    fn make_link(&mut self) {
        // An embed keeps the code that it was opened with.
        let view = match self.page {
            Page::Embed(_) => self.view_with_code(),
            _ => self.view(),
        };
        let link = view.and_then(|view| link::encode(&view).ok());
        let link = link.unwrap_or_default();
        if link != self.link {
            self.link = link;
            self.emit(Effect::KeepLink(self.link()));
        }
    }

    pub(super) fn write_address(&mut self) {
        // A table's address needs no link, and a folder would make one for each of its replies.
        if !self.page.shows_table() && self.page != Page::Code {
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
            (Page::Code, _) => match &self.code_link {
                Some((id, link))
                    if Some(*id) == self.workspace.shown_id()
                        && self.visible().is_some_and(|it| !it.is_edited()) =>
                {
                    link.clone()
                }
                _ => "code".into(),
            },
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
