//! The hunks of a diff. The lines between two of them may end one kernel and begin another.

use super::reading::{Candidate, Input, Outcome};
use super::wrapping::Line;
use super::{ErrorKind, scan};

/// Less than compilers put between two blocks, and as much as a diff leaves out of most.
const LONGEST_GAP_IN_A_BLOCK: u64 = 24;

fn header<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.text.strip_prefix("@@ -")
}

/// A text that is no diff is one hunk.
pub(super) fn each<'l, 'a>(lines: &'l [Line<'a>]) -> impl Iterator<Item = &'l [Line<'a>]> {
    lines.chunk_by(|_, next| header(next).is_none())
}

/// Has a reader of counts take each hunk by itself.
pub(super) fn read_each(input: &Input, read: fn(&Input) -> Outcome) -> Outcome {
    let (mut whole, mut failure) = (None::<Candidate>, None);
    for lines in each(input.lines) {
        match (read(&Input { lines, ..*input }), &mut whole) {
            (Err(error), _) if error.kind == ErrorKind::Nothing => failure = Some(error),
            (Ok(Some(next)), Some(whole)) => whole.reading.join(next.reading)?,
            (next, _) => whole = whole.or(next?),
        }
    }
    failure.filter(|_| whole.is_none()).map_or(Ok(whole), Err)
}

/// Follows the headers' line numbers.
#[derive(Default)]
pub(super) struct Gaps {
    /// Of the last hunk, in the older file.
    end: Option<u64>,
}

impl Gaps {
    /// Whether the line is a header that may lie in another block than the hunk before it.
    pub fn leaps(&mut self, line: &Line) -> bool {
        let Some(range) = header(line).map(|it| scan::before(it, " ")) else {
            return false;
        };
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        let [start, count] = [start, count].map(|it| scan::in_radix(it, 10));
        let end = start
            .zip(count)
            .map(|(start, count)| start.saturating_add(count));
        let gap = (start.zip(core::mem::replace(&mut self.end, end)))
            .and_then(|(start, end)| start.checked_sub(end));
        gap.is_none_or(|gap| gap > LONGEST_GAP_IN_A_BLOCK)
    }
}
