//! Pinning, and choosing the other side.

use crate::document::{DocumentId, Origin};
use crate::library::BuildId;
use crate::state::{State, Visit};
use crate::workspace::PinnedBy;

const PIN_STAYS: &str =
    "Compared with your pin. To see its own comparison, stop comparing and open it again.";
const PIN_IS_BACK: &str = "Compared with your earlier pin again.";

impl State {
    pub(super) fn toggle_compare(&mut self) {
        let visible = self.visible().and(self.workspace.shown_id());
        match (&self.workspace.pin, visible) {
            _ if !self.page.takes_input() => {}
            (Some(pin), _) if pin.covered.is_some() => {
                self.workspace.end_row_comparison();
                self.say(PIN_IS_BACK.into());
            }
            (Some(_), _) => self.workspace.pin = None,
            (None, Some(id)) => self.workspace.pin(id, PinnedBy::User),
            (None, None) => {}
        }
    }

    pub(super) fn compare_with_unedited(&mut self) {
        if let Some(unedited) = self.visible().map(|document| document.unedited()) {
            let id = self.add_document(unedited, Origin::Copy);
            self.workspace.pin(id, PinnedBy::User);
        }
    }

    /// Shows the kernel of a build that best matches the pinned one.
    pub(super) fn show_counterpart(&mut self, build: BuildId, visit: Visit) {
        let pinned = self.workspace.pin.as_ref().map(|pin| &pin.snapshot);
        let found = self.workspace.library.build(build).zip(pinned);
        if let Some(kernel) = found.and_then(|(build, pinned)| build.counterpart(pinned)) {
            self.show_kernel(kernel, visit);
        }
    }

    pub(super) fn swap_sides(&mut self) {
        let sides = self.workspace.sides().and(self.workspace.shown_id());
        let Some((shown, pin)) = sides.zip(self.workspace.pin.clone()) else {
            return;
        };
        let other = match self.workspace.shown().filter(|_| pin.document == shown) {
            Some(document) => {
                let copy = document.copy_at(&pin.snapshot);
                let id = DocumentId::Lone(self.next_id());
                self.workspace.insert(id, copy);
                id
            }
            None => pin.document,
        };
        self.workspace.pin(shown, pin.by);
        self.show(other, Visit::New);
    }

    pub(super) fn return_to(&mut self, id: DocumentId) {
        if self.workspace.document(id).is_some() {
            self.end_brought_comparison();
            self.show(id, Visit::New);
        }
    }

    /// Pins one side of a comparison that an example or a link brings, unless the user has a pin.
    pub(super) fn bring_comparison(&mut self, side: DocumentId) {
        self.end_brought_comparison();
        match self.workspace.pin {
            None => self.workspace.pin(side, PinnedBy::Input),
            Some(_) => self.say(PIN_STAYS.into()),
        }
    }

    /// Ends a comparison that an example or a link brought, but none that the user began.
    pub(super) fn end_brought_comparison(&mut self) {
        self.workspace.end_row_comparison();
        self.workspace.pin.take_if(|pin| pin.by == PinnedBy::Input);
    }
}
