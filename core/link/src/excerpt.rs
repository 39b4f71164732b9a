//! The part of a kernel's code that a link of the Code view carries.

use alloc::sync::Arc;
use core::ops::Range;

use kdscope_model::listing::{Listing, Outline};

use super::{View, encode};

/// Lines that go with a single chosen one, on each side of it.
const CONTEXT: usize = 20;
/// No more fit in a link.
const MOST_LINES: usize = 2048;
const MOST_PARTS: usize = 256;

/// The chart, the outline and some instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// Of the whole kernel. It may lack the loops that matter least.
    pub outline: Arc<Outline>,
    /// The instructions.
    pub listing: Arc<Listing>,
    /// The chosen ones among them.
    pub selection: Range<usize>,
}

impl Excerpt {
    /// The lines that a link is to carry of a listing that has `count`, before its limit is heeded.
    pub fn lines_for(selection: &Range<usize>, count: usize) -> Range<usize> {
        match selection.len() {
            1 => selection.start.saturating_sub(CONTEXT)..count.min(selection.end + CONTEXT),
            _ => selection.start..selection.end.min(selection.start + MOST_LINES),
        }
    }
}

impl View {
    /// Adds the code around the instruction at which the kernel's crash stopped, if there is one.
    #[doc(hidden)]
    pub fn add_code_at_stop(&mut self, listing: &Listing) -> Option<()> {
        let stop = self.shown.descriptor.stop()?;
        let line = listing.lines.iter().position(|it| it.is_at(&stop.at))?;
        self.add_code(&Outline::of(listing), listing, line..line + 1);
        Some(())
    }

    /// Adds the code, with as much of the selection as a link has room for.
    #[doc(hidden)]
    pub fn add_code(&mut self, outline: &Outline, listing: &Listing, selection: Range<usize>) {
        let (mut lines, mut parts) = (
            Excerpt::lines_for(&selection, listing.lines.len()),
            MOST_PARTS,
        );
        loop {
            self.code = Some(Excerpt {
                outline: Arc::new(outline.with_at_most(parts)),
                listing: Arc::new(listing.excerpt(lines.clone())),
                selection: selection.start - lines.start
                    ..selection.end.min(lines.end) - lines.start,
            });
            if encode(self).is_ok() || lines.len() == 1 && parts == 0 {
                return;
            }
            let kept = (lines.end - selection.start).div_ceil(2);
            (lines, parts) = (selection.start..selection.start + kept, parts * 3 / 4);
        }
    }
}
