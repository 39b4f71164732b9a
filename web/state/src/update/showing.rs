//! Putting a document on screen.

use kdscope_assembler as assembler;
use kdscope_model::descriptor::{Descriptor, Packet};

use crate::document::{Document, DocumentId, Origin};
use crate::effect::Effect;
use crate::library::KernelId;
use crate::log::OpenLog;
use crate::route::Page;
use crate::shared::Shared;
use crate::state::{State, Visit};

impl State {
    pub(super) fn add_document(&mut self, descriptor: Descriptor, origin: Origin) -> DocumentId {
        let id = DocumentId::Lone(self.next_id());
        self.workspace.insert(id, Document::new(descriptor, origin));
        id
    }

    pub(super) fn go_to(&mut self, page: Page) {
        if self.page != page {
            (self.page, self.visit) = (page, Visit::New);
        }
    }

    /// Goes to the shown document or, without one, to the start screen.
    pub(super) fn return_to_work(&mut self) {
        self.go_to(
            self.workspace
                .shown()
                .map_or(Page::Start, |_| Page::Descriptor),
        );
    }

    /// The one way in which the document on screen changes.
    pub(super) fn show(&mut self, id: DocumentId, visit: Visit) {
        let layout = |id| Some(self.workspace.document(id)?.current().layout());
        let left = self.workspace.shown_id().filter(|&left| left != id);
        // Keeping the selection lets one field be followed from kernel to kernel.
        if left.is_some_and(|left| layout(left) != layout(id)) {
            self.selected_bit = None;
        }
        // One kernel follows another in the Code view.
        let is_kernel = |it: &Shared<Document>| {
            matches!(it.origin, Origin::File(_))
                || it.current().code().is_ok() && it.lesson_step().is_none()
        };
        let stays = self.page == Page::Code && self.workspace.document(id).is_some_and(is_kernel);
        self.workspace.show(id);
        self.keep_as_log(id);
        self.go_to(if stays { Page::Code } else { Page::Descriptor });
        let Some(left) = left else { return };

        // Work that is in no list keeps its history entry, whose link outlives a reload.
        let holds_work = self
            .workspace
            .document(left)
            .is_some_and(|it| it.holds_work());
        if visit == Visit::New || (holds_work && self.workspace.kernel(left).is_none()) {
            self.visit = Visit::New;
        } else if self.visit == Visit::Same {
            self.workspace.forget_if_idle(left);
        }
    }

    /// A packet that lacks its kernel is looked for in the open files, and in those to come.
    fn keep_as_log(&mut self, id: DocumentId) -> Option<()> {
        let document = self.workspace.document(id)?;
        let packet = document.current();
        let is_given = matches!(
            document.origin,
            Origin::Text(_) | Origin::Link | Origin::Log
        );
        let is_new = self.log.as_ref().is_none_or(|it| it.document != Some(id));
        if is_given
            && is_new
            && Packet::of(packet).is_some()
            && packet.facts.launch.kernel.is_none()
        {
            let read = self
                .workspace
                .reading(id)
                .and_then(|it| it.paste.log.clone());
            let log = read.unwrap_or_else(|| Descriptor::clone(packet).into());
            self.log = Some(OpenLog::new(log, Some(id)));
        }
        Some(())
    }

    /// Goes from a packet to its kernel, if it knows that.
    pub(super) fn open_launched_kernel(&mut self) -> Option<()> {
        let packet = self.visible()?;
        let kernel = packet.current().launched_kernel()?;
        let id = match packet.origin {
            Origin::Packet(id) if self.workspace.document(id).is_some() => id,
            _ => self.add_document(kernel, Origin::Log),
        };
        self.show(id, Visit::New);
        Some(())
    }

    pub(super) fn show_kernel(&mut self, kernel: KernelId, visit: Visit) {
        if let Some(id) = self.workspace.open_kernel(kernel) {
            self.show(id, visit);
        }
    }

    pub(super) fn build_descriptor(&mut self) {
        let entry = self.visible();
        match entry.map(|it| assembler::descriptor_from_counts(it.current())) {
            Some(Ok(built)) => {
                let id = self.add_document(built, Origin::Counts);
                self.show(id, Visit::New);
            }
            Some(Err(error)) => self.report(format!("Cannot build a descriptor: {error}.")),
            None => {}
        }
    }

    /// Selects the shown document's field of this id.
    pub(super) fn select_field(&mut self, field: Option<&str>) {
        let slot = field.and_then(|id| self.workspace.shown()?.current().slot(id));
        self.selected_bit = slot.map(|slot| slot.bits().start);
    }

    /// The same, and scrolls to it.
    pub(super) fn point_at(&mut self, field: Option<&str>) {
        self.select_field(field);
        self.effects
            .extend(self.selected_bit.map(Effect::RevealField));
    }

    pub(super) fn show_field(&mut self, field: &str) {
        if self.page == Page::Code {
            self.go_to(Page::Descriptor);
        }
        self.point_at(Some(field));
    }

    pub(super) fn open_sample(&mut self, descriptor: &Descriptor, field: Option<String>) {
        let id = self.add_document(descriptor.clone(), Origin::Sample);
        self.show(id, Visit::New);
        self.point_at(field.as_deref());
    }

    /// Brings the rows up to date with the files and the edits.
    pub(super) fn follow_files(&mut self) {
        let activity = self.activity();
        let shown = self.visible_kernel();
        self.list.follow(&self.workspace.library, activity, shown);
    }

    pub(super) fn step_kernel(&mut self, distance: isize) {
        let from = self.visible_kernel();
        let position = from.and_then(|kernel| self.list.position_from(kernel, distance));
        let position = position.unwrap_or(0);
        let matching = &self.list.table.matching;
        if let Some(&to) = matching.get(position).or(matching.last())
            && self.page.takes_input()
        {
            // Steps within the list share a history entry.
            self.show_kernel(
                self.list.kernel(to),
                from.map_or(Visit::New, |_| Visit::Same),
            );
        }
    }
}
