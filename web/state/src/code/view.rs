//! Where the user is in a kernel's code.

use std::ops::Range;
use std::sync::Arc;

use kdscope_model::crash::Stop;
use kdscope_model::descriptor::{Citation, Descriptor};
use kdscope_model::listing::Listing;
use kdscope_present::{self as present, Trace};

use super::{Listed, Pair, Sources};
use crate::document::DocumentId;
use crate::handle::DiskFile;
use crate::shared::Shared;

/// How many jumps can be come back from.
const LONGEST_TRAIL: usize = 100;

/// Lines are named by their places in the listing on screen.
#[derive(Clone, Debug, PartialEq)]
pub enum CodeAction {
    /// With whether the selection reaches there from where it began.
    Choose(usize, bool),
    /// Likewise, so many lines on.
    Move(isize, bool),
    /// Goes to a line, so that `Back` returns.
    Jump(usize),
    /// Goes to the line nearest to this share of the kernel, as a drag over the chart does.
    Scrub(f64),
    /// Takes the branch or call at the cursor.
    Follow,
    Back,
    Peak,
    NextSpill,
    Search(String),
    /// Goes so many matches on, or in a pair so many differences.
    Step(isize),
    /// Follows the register in this span of this line.
    Trace(usize, usize),
    /// The same for the next or the previous register at the cursor.
    TraceNext(isize),
    ToggleBytes,
    /// Whether a comparison shows both sides, or the shown one alone.
    ShowPair(bool),
    AddSources(Vec<DiskFile>),
    CopySelection,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Content<T> {
    #[default]
    Awaited,
    Missing,
    Present(T),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    pub text: String,
    pub matches: Shared<Vec<usize>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CodeView {
    pub content: Content<Shared<Listed>>,
    pub cursor: usize,
    /// The other end of the selection.
    pub anchor: usize,
    /// Counts the moves after which the cursor belongs in the middle of the screen.
    pub jumps: u32,
    pub trail: Vec<usize>,
    pub search: Search,
    /// With the span at which it was asked for.
    pub trace: Option<(usize, Shared<Trace>)>,
    pub shows_bytes: bool,
    pub pair: Option<Pair>,
    pub hides_pair: bool,
    /// The instruction that a link elsewhere on the page asked for. It stays until the user moves on.
    pub wanted: Option<Citation>,
    /// Whether any link has asked for an instruction.
    pub is_asked_for: bool,
    pub(crate) sources: Sources,
    pub(crate) document: Option<DocumentId>,
    /// The selection of a link that was opened, by places among all of the kernel's lines.
    pub(crate) linked: Option<Range<usize>>,
}

impl CodeView {
    pub fn listed(&self) -> Option<&Shared<Listed>> {
        match &self.content {
            Content::Present(listed) => Some(listed),
            _ => None,
        }
    }

    pub fn selection(&self) -> Range<usize> {
        self.cursor.min(self.anchor)..self.cursor.max(self.anchor) + 1
    }

    /// Whether the link that was opened lacks the instruction that was asked for.
    pub fn lacks_wanted(&self) -> bool {
        let both = self.listed().zip(self.wanted.as_ref());
        both.is_some_and(|(listed, wanted)| !listed.listing.lines[self.cursor].is_at(wanted))
    }

    /// Forgets the place in another document. The search and the sources carry over.
    pub(crate) fn enter(&mut self, document: DocumentId) {
        if self.document.replace(document) != Some(document) {
            (self.content, self.wanted, self.linked) = (Content::Awaited, None, None);
        }
    }

    pub(crate) fn want(&mut self, citation: Citation) {
        (self.hides_pair, self.is_asked_for) = (true, true);
        self.wanted = Some(citation);
        self.go_to_wanted();
    }

    fn go_to_wanted(&mut self) -> Option<()> {
        let (listed, wanted) = self.listed().zip(self.wanted.as_ref())?;
        // A macro gives one line of a text many instructions.
        let mut lines = listed
            .listing
            .lines
            .iter()
            .enumerate()
            .filter(|it| it.1.is_at(wanted));
        let exact = lines.clone().find(|it| it.1.text == wanted.text);
        self.centre(exact.or(lines.next())?.0);
        Some(())
    }

    /// Takes what there is of the document's code now.
    pub(crate) fn follow(&mut self, descriptor: &Descriptor, found: Content<Arc<Listing>>) {
        let old = self.listed().cloned();
        let (listing, outline) = match (found, &old) {
            (Content::Awaited, _) => return self.content = Content::Awaited,
            (Content::Missing, _) if descriptor.code().is_err() => {
                return self.content = Content::Missing;
            }
            (Content::Missing, Some(old)) if old.outline.is_none() => return,
            (Content::Missing, _) => (
                Arc::new(Listing::of_citations(descriptor).unwrap_or_default()),
                None,
            ),
            (Content::Present(listing), Some(old)) if Arc::ptr_eq(&listing, &old.listing) => {
                match old.sources == self.sources {
                    true => return,
                    false => (listing, old.outline.clone()),
                }
            }
            (Content::Present(listing), _) => {
                (listing.clone(), Listed::outline_of(descriptor, &listing))
            }
        };
        if listing.lines.is_empty() {
            return self.content = Content::Missing;
        }
        let is_new = old.is_none_or(|old| !Arc::ptr_eq(&old.listing, &listing));
        let listed = Shared::new(Listed::new(listing, outline, &self.sources));
        self.content = Content::Present(listed.clone());
        self.jumps += 1;
        if is_new {
            self.start_in(&listed, descriptor);
        }
    }

    fn start_in(&mut self, listed: &Listed, descriptor: &Descriptor) {
        (self.trail, self.trace) = (Vec::new(), None);
        self.search.matches = Shared::new(present::search(&listed.listing, &self.search.text));
        let line_of = |stop: &Stop| {
            listed
                .listing
                .lines
                .iter()
                .position(|it| it.is_at(&stop.at))
        };
        let stop = descriptor.stop().and_then(line_of);
        self.centre(stop.or(peak_of(listed)).unwrap_or(0));
        let linked = self
            .linked
            .take()
            .and_then(|it| listed.line_at(it.start).zip(listed.line_at(it.end - 1)));
        linked.inspect(|&(first, last)| (self.cursor, self.anchor) = (first, last));
        self.go_to_wanted();
    }

    fn centre(&mut self, line: usize) {
        (self.cursor, self.anchor, self.jumps) = (line, line, self.jumps + 1);
    }

    fn jump(&mut self, line: usize) {
        if self.trail.len() == LONGEST_TRAIL {
            self.trail.remove(0);
        }
        self.trail
            .extend((line != self.cursor).then_some(self.cursor));
        self.centre(line);
    }

    fn choose(&mut self, line: usize, extends: bool) {
        self.anchor = if extends { self.anchor } else { line };
        self.cursor = line;
    }

    /// The match so many on from the cursor, going round at the ends. With 0, the cursor's own line counts.
    fn step(&mut self, distance: isize) -> Option<()> {
        let matches = Some(&self.search.matches).filter(|it| !it.is_empty())?;
        let from = match matches.binary_search(&self.cursor) {
            Err(next) if distance > 0 => next as isize - 1,
            Ok(place) | Err(place) => place as isize,
        };
        self.centre(matches[(from + distance).rem_euclid(matches.len() as isize) as usize]);
        Some(())
    }

    fn trace(&mut self, listing: &Listing, line: usize, span: usize) -> Option<()> {
        let trace = Trace::of(listing, line, *listing.lines.get(line)?.spans.get(span)?);
        self.choose(line, false);
        self.trace = trace.map(|it| (span, Shared::new(it)));
        self.trace.as_ref().map(drop)
    }

    /// The actions that need no more than the view.
    pub(crate) fn act(&mut self, action: CodeAction) -> Option<()> {
        let listed = self.listed()?.clone();
        let (listing, last) = (&*listed.listing, listed.listing.lines.len() - 1);
        self.wanted = None;
        match action {
            CodeAction::Choose(line, extends) => self.choose(line.min(last), extends),
            CodeAction::Move(distance, extends) => self.choose(
                self.cursor.saturating_add_signed(distance).min(last),
                extends,
            ),
            CodeAction::Jump(line) => self.jump(line.min(last)),
            CodeAction::Scrub(share) => {
                let place = (share * listed.outline.as_ref()?.lines as f64) as usize;
                self.centre(place.saturating_sub(listing.first_line).min(last));
            }
            CodeAction::Follow => self.jump(listing.lines[self.cursor].target?),
            CodeAction::Back => self.trail.pop().map(|line| self.centre(line))?,
            CodeAction::Peak => self.jump(peak_of(&listed)?),
            CodeAction::NextSpill => {
                let mut round = (self.cursor + 1..=last).chain(0..=self.cursor);
                self.centre(round.find(|&it| listing.lines[it].spill.is_some())?);
            }
            CodeAction::Search(text) => {
                self.search = Search {
                    matches: Shared::new(present::search(listing, &text)),
                    text,
                };
                self.step(0);
            }
            CodeAction::Step(distance) => match self.pair.as_mut().filter(|_| !self.hides_pair) {
                Some(pair) => pair.step(distance),
                None => self.step(distance)?,
            },
            CodeAction::Trace(line, span) => self.trace(listing, line, span)?,
            CodeAction::TraceNext(step) => {
                let (line, spans) = (self.cursor, &listing.lines[self.cursor].spans);
                let at = self.trace.as_ref().filter(|(span, trace)| {
                    spans.get(*span).is_some_and(|&it| trace.has(line, it))
                });
                let (count, from) = (spans.len() as isize, at.map_or(0, |it| it.0 as isize));
                (1..=count).find_map(|nth| {
                    self.trace(
                        listing,
                        line,
                        (from + step * nth).rem_euclid(count) as usize,
                    )
                })?;
            }
            CodeAction::ToggleBytes => self.shows_bytes = !self.shows_bytes,
            CodeAction::ShowPair(shows) => (self.hides_pair, self.jumps) = (!shows, self.jumps + 1),
            CodeAction::AddSources(_) | CodeAction::CopySelection => {}
        }
        Some(())
    }
}

fn peak_of(listed: &Listed) -> Option<usize> {
    let outline = listed.outline.as_ref()?;
    let peak = outline
        .loop_at_peak()
        .map_or(outline.total.peak, |it| it.peak);
    listed.line_at(peak?.1)
}
