//! The pinned descriptor that the one on screen is compared with, and the same for their files.

use std::rc::Rc;

use kdscope_core::analysis::{self, FileDiff};
use kdscope_core::descriptor::Descriptor;

use super::{KernelId, Listing, Sheet, State};

pub struct Pinned {
    /// With its edits, which come back if the sides are swapped.
    pub sheet: Sheet,
    /// Where it came from; may be empty.
    pub source: String,
    pub kernel: Option<KernelId>,
    /// Set when it is the unedited state of the descriptor on screen, rather than waiting for another.
    is_settled: bool,
}

impl Pinned {
    pub fn loose(descriptor: Descriptor, source: &str) -> Self {
        Self {
            sheet: Sheet::new(descriptor),
            source: source.into(),
            kernel: None,
            is_settled: true,
        }
    }
}

/// How two listings compare, as they were read.
pub struct FileChanges {
    pub listings: [u32; 2],
    pub diff: FileDiff,
}

impl State {
    /// The pinned descriptor, once there is another to compare it with.
    pub fn comparison(&self) -> Option<&Pinned> {
        let is_itself = |pinned: &Pinned| match pinned.kernel {
            Some(kernel) => {
                self.kernel() == Some(kernel)
                    && self
                        .sheet()
                        .is_some_and(|sheet| sheet.current.same_bits(&pinned.sheet.current))
            }
            None => self
                .sheet()
                .is_some_and(|sheet| Rc::ptr_eq(&sheet.current, &pinned.sheet.current)),
        };
        self.pinned
            .as_ref()
            .filter(|pinned| pinned.is_settled || !is_itself(pinned))
    }

    pub(super) fn pin_subject(&self) -> Option<Pinned> {
        let source = self
            .listing()
            .map(|listing| listing.title.clone())
            .unwrap_or_default();
        Some(Pinned {
            sheet: self.sheet()?.clone(),
            source,
            kernel: self.kernel(),
            is_settled: false,
        })
    }

    pub(super) fn compare_pair(&mut self, before: Option<KernelId>, after: Option<KernelId>) {
        if let Some(before) = before {
            self.choose(before);
            self.pinned = self.pin_subject();
        }
        if let Some(after) = after {
            self.choose(after);
        }
    }

    /// Shows the pinned kernel's namesake in a listing, or else that listing's first kernel.
    pub(super) fn choose_counterpart(&mut self, id: u32) {
        let (Some(pinned), Some(listing)) = (&self.pinned, self.library.listing(id)) else {
            return;
        };
        let (name, target) = (
            &pinned.sheet.current.facts.name,
            pinned.sheet.current.target,
        );
        let namesakes = (0..)
            .zip(&listing.rows)
            .filter(|(_, row)| listing.names[row.name as usize].symbol == *name);
        let best = namesakes.min_by_key(|(_, row)| row.target != Some(target));
        self.choose(KernelId {
            listing: id,
            row: best.map_or(0, |(row, _)| row),
        });
    }

    pub(super) fn swap_compared(&mut self) {
        let Some(pinned) = self.pinned.take() else {
            return;
        };
        (self.pinned, self.has_moved) = (self.pin_subject(), true);
        match pinned
            .kernel
            .filter(|&id| self.kernel() != Some(id) && self.library.row(id).is_some())
        {
            Some(id) => self.choose(id),
            None => self.show_loose(pinned.sheet, None),
        }
    }

    /// Compares the files when the two kernels on screen come from different ones.
    pub fn settle(&mut self) {
        let Some(pinned) = self.pinned.as_ref().and_then(|pinned| pinned.kernel) else {
            return self.file_changes = None;
        };
        let is_whole = |id: &u32| self.library.listing(*id).is_some_and(Listing::is_whole);
        let known = self
            .file_changes
            .take()
            .filter(|changes| changes.listings.iter().all(is_whole));
        let listings = [
            pinned.listing,
            self.kernel().map_or(pinned.listing, |id| id.listing),
        ];
        // Looking at a kernel that only one of the files has keeps their comparison on screen.
        let is_current = |changes: &FileChanges| {
            changes.listings == listings
                || (listings[0] == listings[1] && changes.listings.contains(&listings[0]))
        };
        self.file_changes = known.filter(is_current).or_else(|| {
            let read = |id| {
                self.library
                    .listing(id)
                    .filter(|listing| listing.is_whole() && listings[0] != listings[1])
                    .map(Listing::descriptors)
            };
            Some(FileChanges {
                listings,
                diff: analysis::diff_files(&read(listings[0])?, &read(listings[1])?),
            })
        });
    }
}
