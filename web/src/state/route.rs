//! The state as the address bar's fragment, and back.

use std::rc::Rc;

use kdscope_core::descriptor::Descriptor;
use kdscope_core::link::{self, View};

use super::{Edit, KernelId, Page, Pinned, Sheet, State};

impl State {
    /// What a link to the screen would show.
    pub fn view(&self) -> Option<View> {
        let sheet = self.sheet()?;
        let mut view = View::new(Descriptor::clone(&sheet.current));
        view.original = sheet.is_edited().then(|| sheet.unedited());
        view.selected_bit = self.selected_bit;
        view.compared = self
            .comparison()
            .map(|pinned| Descriptor::clone(&pinned.sheet.current));
        view.embed.clone_from(&self.embed);
        Some(view)
    }

    /// The fragment of a page that is not a descriptor's.
    pub fn page_fragment(&self) -> Option<String> {
        match (&self.page, &self.lesson) {
            (Page::Reference(address), _) => {
                Some(format!("reference/{address}").trim_end_matches('/').into())
            }
            (Page::Lessons, _) => Some("lessons".into()),
            (Page::Explorer, Some(progress)) => Some(format!("lessons/{}", progress.lesson.id)),
            (Page::Explorer, None) => None,
        }
    }

    /// What a history entry keeps beside the link, so that Back finds the kernel in its list again.
    pub fn history_note(&self) -> Option<String> {
        self.kernel().map(|id| format!("{} {}", id.listing, id.row))
    }

    pub fn navigate(&mut self, fragment: &str, history_note: Option<&str>) {
        let (section, rest) = fragment.split_once('/').unwrap_or((fragment, ""));
        (self.problem, self.embed, self.page) = (None, None, Page::Explorer);
        match section {
            "reference" => self.page = Page::Reference(rest.into()),
            "lessons" if self.start_lesson(rest) => {}
            "lessons" => self.page = Page::Lessons,
            "" => self.show_nothing(),
            _ => match link::decode(&format!("#{fragment}")) {
                Ok(view) => self.return_to(view, history_note.and_then(parse_note)),
                Err(error) => {
                    // Leaving the previous bytes under this address would pass them off as the link's.
                    self.show_nothing();
                    self.problem = Some(format!("Cannot open the link: {error}."));
                }
            },
        }
    }

    fn show_nothing(&mut self) {
        (self.subject, self.lesson, self.pinned) = (None, None, None);
    }

    fn return_to(&mut self, view: View, kernel: Option<KernelId>) {
        // Text that was read again keeps its ids, so the row must also hold the link's bytes.
        let unedited = view.original.as_ref().unwrap_or(&view.descriptor);
        let is_same = |id: &KernelId| {
            self.library
                .descriptor(*id)
                .is_some_and(|row| row.same_bits(unedited) && row.facts.name == unedited.facts.name)
        };
        let is_on_screen = self.sheet().is_some_and(|sheet| {
            *sheet.current == view.descriptor && sheet.original.same_bits(unedited)
        });
        match kernel.filter(is_same) {
            Some(id) => self.choose(id),
            None if is_on_screen => self.lesson = None,
            None => return self.open_view(view),
        }
        self.take_surroundings(view);
    }

    pub(super) fn open_view(&mut self, view: View) {
        let mut sheet = Sheet::new(
            view.original
                .clone()
                .unwrap_or_else(|| view.descriptor.clone()),
        );
        sheet.apply(Edit::Replace(Rc::new(view.descriptor.clone())));
        self.show_loose(sheet, None);
        // A comparison is what its link is about, and sits at the top.
        self.bit_to_reveal = view.selected_bit.filter(|_| view.compared.is_none());
        self.take_surroundings(view);
    }

    fn take_surroundings(&mut self, view: View) {
        if self.pinned.as_ref().map(|pinned| &*pinned.sheet.current) != view.compared.as_ref() {
            self.pinned = view
                .compared
                .map(|descriptor| Pinned::loose(descriptor, "from the link"));
        }
        (self.selected_bit, self.embed) = (view.selected_bit, view.embed);
    }
}

fn parse_note(note: &str) -> Option<KernelId> {
    let (listing, row) = note.split_once(' ')?;
    Some(KernelId {
        listing: listing.parse().ok()?,
        row: row.parse().ok()?,
    })
}
