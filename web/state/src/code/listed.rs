//! A listing as it is on screen.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::{Frame, Listing, Outline, file_name};
use kdscope_present::{CodeRow, code_rows};

use crate::shared::Shared;

/// The lines of the source files that the user gave, by name. No link, report or saved page holds them.
pub type Sources = Shared<BTreeMap<String, Rc<[String]>>>;

#[derive(Debug)]
pub struct Listed {
    pub listing: Arc<Listing>,
    /// `None` where there are only the instructions that the summary of the code cites.
    pub outline: Option<Arc<Outline>>,
    pub rows: Vec<CodeRow>,
    /// The row of each line.
    pub row_of: Vec<usize>,
    /// The length of the longest instruction's text.
    pub widest: usize,
    pub(super) sources: Sources,
}

fn text_of<'a>(sources: &'a Sources, frame: &Frame) -> Option<&'a str> {
    let lines = sources.get(file_name(frame.file.as_deref()?))?;
    Some(lines.get(frame.line?.checked_sub(1)? as usize)?.trim())
}

impl Listed {
    pub(super) fn new(
        listing: Arc<Listing>,
        outline: Option<Arc<Outline>>,
        sources: &Sources,
    ) -> Self {
        let has_text = |frame: &Frame| text_of(sources, frame).is_some();
        let rows = code_rows(
            &listing,
            outline.as_deref().unwrap_or(&Outline::default()),
            has_text,
        );
        let is_line = |row: &usize| matches!(rows[*row], CodeRow::Instruction(_));
        let lengths = listing.lines.iter().map(|it| it.shown_text().len());
        Self {
            row_of: (0..rows.len()).filter(is_line).collect(),
            widest: lengths.max().unwrap_or(0),
            sources: sources.clone(),
            listing,
            outline,
            rows,
        }
    }

    /// A link may have left out parts of the outline, so a whole listing gets its own.
    pub(super) fn outline_of(descriptor: &Descriptor, listing: &Listing) -> Option<Arc<Outline>> {
        let own = descriptor.code_extras()?.outline.clone();
        let parts = listing.functions.len() + listing.loops.len();
        let has_all = |it: &Arc<Outline>| it.parts.len() >= parts && !it.chart.is_empty();
        own.filter(|it| !listing.is_whole() || has_all(it))
            .or_else(|| Some(Arc::new(Outline::of(listing))))
    }

    /// Whether it has every instruction of the kernel.
    pub fn is_whole(&self) -> bool {
        self.listing.is_whole()
    }

    /// The line that has this place among all of the kernel's, if it is here.
    pub fn line_at(&self, place: usize) -> Option<usize> {
        place
            .checked_sub(self.listing.first_line)
            .filter(|&it| it < self.listing.lines.len())
    }

    /// The frame and the text of a [`CodeRow::Source`].
    pub fn source_of(&self, line: usize) -> Option<(&Frame, &str)> {
        let frame = self
            .listing
            .telling_frame(line, |it| text_of(&self.sources, it).is_some())?;
        Some((frame, text_of(&self.sources, frame)?))
    }

    /// Whether some instruction comes from a file of this name.
    pub fn has_source_file(&self, name: &str) -> bool {
        let mut frames = self
            .listing
            .lines
            .iter()
            .filter_map(|it| it.frames.as_deref())
            .flatten();
        frames.any(|it| it.file.as_deref().map(file_name) == Some(name))
    }
}
