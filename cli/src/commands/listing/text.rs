//! A listing for people. A library has millions of lines, so their columns are filled without `format!`.

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;

use kdscope_model::descriptor::{Descriptor, place_of, printable};
use kdscope_model::listing::{Frame, Line, Listing};
use kdscope_present::{self as present, LandmarkKind};

use crate::commands::{readable, title};

/// Where the columns end.
const PLACE_END: usize = 8;
const WORDS_END: usize = PLACE_END + 19;
const LIVE_WIDTH: usize = 5;
const TEXT_WIDTH: usize = 40;
/// Deeper loops are indented no further.
const INDENTED_LOOPS: usize = 8;
const USUAL_LINE_BYTES: usize = 80;

const LOWER_DIGITS: &[u8; 16] = b"0123456789abcdef";
const UPPER_DIGITS: &[u8; 16] = b"0123456789ABCDEF";

pub fn of(descriptor: &Descriptor, listing: &Listing) -> Vec<u8> {
    let mut out = Text(Vec::with_capacity(listing.lines.len() * USUAL_LINE_BYTES));
    out.line(title(descriptor));
    for (sentence, _) in present::coverage(descriptor).gaps {
        out.comment(sentence);
    }
    listing.omissions.iter().for_each(|it| out.comment(it));
    out.comment("the number before an instruction counts the VGPRs and AGPRs that are live");
    let mut marks = present::landmarks_in(descriptor, listing)
        .into_iter()
        .peekable();
    let mut callees = listing
        .functions
        .iter()
        .skip(1)
        .filter(|it| !it.lines.is_empty())
        .peekable();
    let mut loops = listing.loops.iter().peekable();
    let (mut source, mut remarks) = (Source::default(), Vec::new());
    for (index, line) in listing.lines.iter().enumerate() {
        if let Some(function) = callees.next_if(|it| it.lines.start == index) {
            out.line(format_args!("\n{}:", name_of(listing, function.entry)));
            source = Source::default();
        }
        if let Some(label) = &line.label {
            out.line(format_args!("{}:", printable(label)));
        }
        while let Some(own) = loops.next_if(|it| it.header <= index) {
            out.comment(present::loop_summary(own));
        }
        if let Some(place) = source.change_to(&line.frames) {
            out.comment(place);
        }
        remarks.extend(own_remark(descriptor, listing, line));
        while let Some((_, mark)) = marks.next_if(|it| it.0 == Some(index)) {
            match mark.kind {
                LandmarkKind::Border => out.comment(mark.label),
                _ => remarks.push(printable(&mark.label).into_owned()),
            }
        }
        out.instruction(line, &remarks);
        remarks.clear();
    }
    for (_, mark) in marks {
        let cited = mark.instruction.as_ref().map(place_of);
        let place = cited.unwrap_or_else(|| format!("+{:#x}", mark.offset));
        out.comment(format_args!("{}, at {place}", printable(&mark.label)));
    }
    out.0
}

/// The function that starts at a line, or else the line's place.
fn name_of(listing: &Listing, entry: usize) -> String {
    let functions = &listing.functions;
    let holder = functions.get(functions.partition_point(|it| it.lines.end <= entry));
    match holder.and_then(|it| it.symbol.as_ref().filter(|_| it.entry == entry)) {
        Some(symbol) => readable(symbol),
        None => format!("the code at {}", place_of(&listing.lines[entry].citation())),
    }
}

fn own_remark(descriptor: &Descriptor, listing: &Listing, line: &Line) -> Option<String> {
    let callee = line.target.filter(|_| !line.is_branch);
    present::remark(descriptor, line).or_else(|| Some(format!("to {}", name_of(listing, callee?))))
}

/// The source of the last line, and how that was said.
#[derive(Default)]
struct Source<'a>(Option<&'a Arc<[Frame]>>, String);

impl<'a> Source<'a> {
    /// The words for the next line's source, if they differ.
    fn change_to(&mut self, frames: &'a Option<Arc<[Frame]>>) -> Option<&str> {
        let place = match (std::mem::replace(&mut self.0, frames.as_ref()), frames) {
            (None, None) => return None,
            (Some(last), Some(frames)) if Arc::ptr_eq(last, frames) => return None,
            (_, Some(frames)) => present::source_place(frames),
            (_, None) => "no source line".into(),
        };
        (std::mem::replace(&mut self.1, place) != self.1).then_some(&self.1)
    }
}

struct Text(Vec<u8>);

impl Text {
    fn line(&mut self, text: impl Display) {
        // Writing to memory cannot fail.
        _ = writeln!(self.0, "{text}");
    }

    fn comment(&mut self, text: impl Display) {
        self.line(format_args!("; {text}"));
    }

    fn pad_to(&mut self, end: usize) {
        self.0.resize(end.max(self.0.len()), b' ');
    }

    /// Writes a number behind its prefix, so that it ends at `end` if there is room.
    fn number<const RADIX: u64>(&mut self, prefix: &str, number: u64, end: usize) {
        let digits = number.checked_ilog(RADIX).unwrap_or(0) as usize + 1;
        self.pad_to(end.saturating_sub(prefix.len() + digits));
        self.0.extend(prefix.as_bytes());
        let (start, mut rest) = (self.0.len(), number);
        self.pad_to(start + digits);
        for digit in self.0[start..].iter_mut().rev() {
            (*digit, rest) = (LOWER_DIGITS[(rest % RADIX) as usize], rest / RADIX);
        }
    }

    fn instruction(&mut self, line: &Line, remarks: &[String]) {
        let start = self.0.len();
        match (line.offset, line.number) {
            (Some(offset), _) => {
                let prefix = if offset < 0 { "-0x" } else { "+0x" };
                self.number::<16>(prefix, offset.unsigned_abs(), start + PLACE_END);
                self.0.push(b' ');
                for word in line.bytes.as_chunks().0 {
                    let word = u32::from_le_bytes(*word) as usize;
                    self.0.push(b' ');
                    (self.0).extend(
                        [28, 24, 20, 16, 12, 8, 4, 0].map(|it| UPPER_DIGITS[word >> it & 15]),
                    );
                }
                self.pad_to(start + WORDS_END);
            }
            (_, number) => {
                self.number::<10>("line ", number.unwrap_or(0).into(), start + PLACE_END + 2)
            }
        }
        let end = self.0.len() + LIVE_WIDTH;
        match line.live_vgprs {
            Some(live) => self.number::<10>("", live.into(), end),
            None => {
                self.pad_to(end - 1);
                self.0.push(b'?');
            }
        }
        let text_start = end + 2;
        self.pad_to(text_start + 2 * INDENTED_LOOPS.min(line.loop_depth as usize));
        self.0.extend(printable(line.shown_text()).as_bytes());
        for (nth, remark) in remarks.iter().enumerate() {
            self.pad_to(text_start + TEXT_WIDTH);
            self.0
                .extend(if nth == 0 { " ; " } else { "; " }.as_bytes());
            self.0.extend(remark.as_bytes());
        }
        self.0.push(b'\n');
    }
}
