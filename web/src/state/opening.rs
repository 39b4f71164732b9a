//! Files on their way into the list.

use super::{Destination, Listing, Phase, Query, State};

#[derive(Default)]
pub(super) struct Opening {
    next_id: u32,
    /// Listings with a lower id give way once a newer one has a kernel to show.
    replaces_below: u32,
    /// The first listing of the latest batch.
    first_id: u32,
    /// Whether to compare the two files once both are listed.
    is_pair: bool,
}

impl Opening {
    /// The user agreed to drop the edits that there were, not any made since.
    pub fn keep_what_is_open(&mut self) {
        self.replaces_below = 0;
    }
}

impl State {
    /// Ids start at `seed`, so that history entries from before a reload match no new file.
    pub fn new(seed: u32) -> Self {
        let mut state = Self::default();
        state.opening.next_id = seed / 2;
        state
    }

    /// Whether opening files now would replace the list. While comparing, they are added to it.
    pub fn opening_replaces(&self) -> bool {
        self.pinned.is_none()
    }

    /// Starts a batch of files and returns their ids.
    pub fn expect(&mut self, titles: Vec<String>, is_pair: bool) -> std::ops::Range<u32> {
        self.pinned.take_if(|_| is_pair);
        let replaces = self.opening_replaces();
        let opening = &mut self.opening;
        (opening.first_id, opening.is_pair) = (opening.next_id, is_pair);
        opening.replaces_below = if replaces { opening.next_id } else { 0 };
        self.incoming.clear();
        for (id, title) in (opening.next_id..).zip(titles) {
            let mut listing = Listing::new(id, title);
            let kept = self.library.listings.iter().filter(|_| !replaces);
            let namesakes =
                (kept.chain(&self.incoming)).filter(|other| other.file_name == listing.file_name);
            if let count @ 1.. = namesakes.count() {
                listing.title += &format!(" ({})", count + 1);
            }
            self.incoming.push(listing);
        }
        opening.next_id += self.incoming.len() as u32;
        self.problem = None;
        opening.first_id..opening.next_id
    }

    pub fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.library.listings.iter().chain(&self.incoming)
    }

    /// Changes a listing, wherever it is, and puts on screen what follows from that.
    pub fn update_listing(&mut self, id: u32, change: &mut dyn FnMut(&mut Listing)) {
        let mut all = self.library.listings.iter_mut().chain(&mut self.incoming);
        let Some(listing) = all.find(|listing| listing.id == id) else {
            return;
        };
        let was_listing = listing.is_listing();
        change(listing);
        let has_just_listed = was_listing && !listing.is_listing();
        let is_settled = !listing.rows.is_empty() || !listing.is_reading();
        if let Some(index) = self
            .incoming
            .iter()
            .position(|listing| listing.id == id && is_settled)
        {
            let listing = self.incoming.remove(index);
            if listing.rows.is_empty() {
                self.refuse(&listing)
            } else {
                self.adopt(listing)
            }
        }
        self.library.refresh();
        if has_just_listed {
            self.compare_new_file(id);
        }
    }

    fn refuse(&mut self, listing: &Listing) {
        const CAUSES_SHOWN: usize = 4;
        if listing.phase == Phase::Cancelled {
            return;
        }
        let mut lines: Vec<String> = self.problem.take().into_iter().collect();
        lines.extend(
            listing
                .notices
                .iter()
                .take(CAUSES_SHOWN)
                .map(|notice| format!("{}: {}", listing.title, notice.text)),
        );
        if listing.notices.len() > CAUSES_SHOWN {
            lines.push(format!(
                "and {} more entries without descriptors",
                listing.notices.len() - CAUSES_SHOWN
            ));
        }
        self.problem = Some(lines.join("\n"));
    }

    fn adopt(&mut self, listing: Listing) {
        let Opening {
            replaces_below,
            first_id,
            ..
        } = self.opening;
        let listings = &mut self.library.listings;
        let is_first = listings.iter().all(|listing| listing.id < first_id);
        let first_kernel = super::KernelId {
            listing: listing.id,
            row: 0,
        };
        let is_typed = listing
            .reading
            .as_ref()
            .is_some_and(|reading| reading.request.destination == Destination::Typed);
        listings.retain(|listing| listing.id >= replaces_below);
        listings.insert(
            listings.partition_point(|other| other.id < listing.id),
            listing,
        );
        if is_first {
            self.library.query = Query::default();
            if !is_typed {
                self.hide_paste_box();
            }
            self.has_moved = true;
            self.choose(first_kernel);
        }
    }

    fn compare_new_file(&mut self, id: u32) {
        let first = super::KernelId {
            listing: self.opening.first_id,
            row: 0,
        };
        if self.opening.is_pair && !self.listings().any(Listing::is_listing) {
            self.compare_pair(
                Some(first),
                Some(super::KernelId {
                    listing: first.listing + 1,
                    row: 0,
                }),
            );
        } else if self.kernel() == Some(first)
            && id == first.listing
            && self.sheet().is_some_and(|sheet| !sheet.can_undo())
        {
            self.choose_counterpart(id);
        }
    }

    pub fn cancel_reading(&mut self) {
        self.incoming.clear();
        for listing in self
            .library
            .listings
            .iter_mut()
            .filter(|listing| listing.is_reading())
        {
            listing.phase = if listing.is_listing() {
                Phase::Cancelled
            } else {
                Phase::Unchecked
            };
        }
    }

    pub fn close_library(&mut self) {
        // The descriptor on screen stays, as a link to it would show it.
        if let Some(sheet) = self.sheet().filter(|_| self.kernel().is_some()).cloned() {
            self.show_loose(sheet, None);
        }
        (self.library.listings, self.library.query) = Default::default();
        self.library.refresh();
    }
}
