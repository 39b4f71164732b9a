//! The Code view: going there, keeping it on the shown document, and taking code away from it.

use std::sync::Arc;

use kdscope_link as link;
use kdscope_model::descriptor::Citation;
use kdscope_model::limits;
use kdscope_model::listing::{AlignedRow, Listing};
use kdscope_present as present;

use crate::code::{CodeAction, Content, Pair};
use crate::effect::Effect;
use crate::handle::DiskFile;
use crate::route::Page;
use crate::state::{State, Visit};

impl State {
    /// With no kernel on screen yet, it shows the first of the list.
    pub(super) fn enter_code(&mut self) {
        if self.workspace.shown().is_none() && self.list.count() > 0 {
            self.show_kernel(self.list.kernel(0), Visit::New);
        }
        self.code.hides_pair = false;
        self.go_to(self.workspace.shown().map_or(Page::Start, |_| Page::Code));
    }

    /// An embed has no views, and shows the code below its own part.
    pub(super) fn show_instruction(&mut self, citation: Citation) {
        let page = self.page.clone();
        self.open_launched_kernel();
        let Some(id) = self.workspace.shown_id() else {
            return;
        };
        self.go_to(match page {
            Page::Embed(_) => page,
            _ => Page::Code,
        });
        self.code.enter(id);
        self.code.want(citation);
    }

    pub(super) fn act_on_code(&mut self, action: CodeAction) {
        match (action, self.code.listed()) {
            (CodeAction::AddSources(files), _) => {
                for other in self.take_sources(files) {
                    self.report(format!(
                        "No instruction of this kernel comes from a file named {}.",
                        other.name
                    ));
                }
            }
            (CodeAction::CopySelection, Some(listed)) => {
                let text = present::listing_text(&listed.listing.lines[self.code.selection()]);
                self.emit(Effect::Copy(None, text));
            }
            (action, _) => _ = self.code.act(action),
        }
    }

    /// Keeps the files that the code on screen was compiled from, and gives back the others.
    pub(super) fn take_sources(&mut self, mut files: Vec<DiskFile>) -> Vec<DiskFile> {
        if let Some(listed) = self.code.listed().filter(|_| self.page == Page::Code) {
            let is_source =
                |file: &mut DiskFile| file.folder.is_empty() && listed.has_source_file(&file.name);
            self.jobs.sources.extend(files.extract_if(.., is_source));
        }
        files
    }

    pub(super) fn take_source(&mut self, name: String, text: &str) {
        self.code
            .sources
            .make_mut()
            .insert(name, text.lines().map(String::from).collect());
    }

    pub(super) fn take_alignment(&mut self, listings: &[Arc<Listing>; 2], rows: Vec<AlignedRow>) {
        if let Some(pair) = self.code.pair.as_mut().filter(|it| it.is_of(listings)) {
            pair.take(rows);
        }
    }

    pub(super) fn follow_code(&mut self) {
        let Some((id, document)) = self.workspace.shown_id().zip(self.workspace.shown()) else {
            return;
        };
        self.code.enter(id);
        if !self.page.shows_code() {
            return;
        }
        self.code
            .follow(document.current(), self.fetched.of(&self.workspace, id));
        let pinned = self
            .workspace
            .pin
            .as_ref()
            .map(|pin| pin.document)
            .filter(|&it| it != id);
        let whole = |id| match self.fetched.of(&self.workspace, id) {
            Content::Present(listing) => Some(listing).filter(|it| it.is_whole()),
            _ => None,
        };
        let listings = pinned.and_then(whole).zip(whole(id)).map(<[_; 2]>::from);
        if !self
            .code
            .pair
            .as_ref()
            .zip(listings.as_ref())
            .is_some_and(|(pair, it)| pair.is_of(it))
        {
            self.code.pair = listings.map(Pair::new);
        }
    }

    /// The view with the chart, the outline and the selection, while they are on screen.
    pub(super) fn view_with_code(&self) -> Option<link::View> {
        let mut view = self.view()?;
        let listed = self.code.listed().filter(|_| self.page.shows_code());
        match listed.and_then(|it| Some((it, it.outline.clone()?))) {
            Some((listed, outline)) if listed.is_whole() => {
                view.add_code(&outline, &listed.listing, self.code.selection())
            }
            Some((listed, outline)) => {
                view.code = Some(link::Excerpt {
                    outline,
                    listing: listed.listing.clone(),
                    selection: self.code.selection(),
                })
            }
            None => {}
        }
        Some(view)
    }

    /// A saved page holds the release that reads it, so this needs no stable format.
    pub(super) fn packed_listing(&self) -> Option<String> {
        let mut listing = Listing::clone(&self.code.listed().filter(|it| it.is_whole())?.listing);
        listing.make_public();
        Some(link::pack(&postcard::to_allocvec(&listing).ok()?))
    }

    /// Takes what [`Self::packed_listing`] made, for the descriptor of this link.
    pub(super) fn take_saved_listing(&mut self, fragment: &str, packed: &str) -> Option<()> {
        let listing =
            postcard::from_bytes(&link::unpack(packed, limits::SAVED_LISTING_BYTES).ok()?).ok()?;
        self.fetched.saved = Some((
            Arc::new(link::decode(fragment).ok()?.shown.descriptor),
            Arc::new(listing),
        ));
        Some(())
    }
}
