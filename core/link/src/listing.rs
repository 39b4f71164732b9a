//! An excerpt of the code as records. Every tag and list position here is in links that people keep: only append.

use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_model::listing::{
    File, Frame, Line, Listing, Omission, Outline, Part, PartKind, Registers, Sample, Span, Spill,
    TokenKind,
};

use super::code::{signed, zigzag};
use super::records::{Records, Writer};
use super::{Error, Excerpt};

const WORDS: [TokenKind; 6] = [
    TokenKind::Mnemonic,
    TokenKind::Number,
    TokenKind::Target,
    TokenKind::Keyword,
    TokenKind::Modifier,
    TokenKind::Comment,
];
#[rustfmt::skip]
const FILES: [File; 12] = [
    File::Vgpr, File::Agpr, File::Sgpr, File::Ttmp, File::Vcc, File::Exec,
    File::FlatScratch, File::XnackMask, File::TrapBase, File::TrapMemory, File::M0, File::Scc,
];
/// A span's kind is a place in `WORDS`, or this plus a place in `FILES`.
const FIRST_FILE: u8 = 32;
const IS_WRITTEN: u8 = 128;
const HAS_SPILL: u16 = 1 << 15;

fn place(out: &mut Writer, tag: u8, place: usize) {
    out.number(tag, Some(place as u64));
}

pub(super) fn write_frame(out: &mut Writer, tag: u8, frame: &Frame) {
    out.nested(tag, |out| {
        out.unless_empty(1, frame.file.as_deref().unwrap_or_default());
        out.number(2, frame.line);
    });
}

pub(super) fn read_frame(records: &Records) -> Result<Frame, Error> {
    Ok(Frame {
        function: None,
        file: records.text(1).map(Into::into),
        line: records.number(2)?,
        column: None,
    })
}

fn write_part(out: &mut Writer, part: &Part) {
    out.number(
        1,
        Some(match part.kind {
            PartKind::Kernel => 0,
            PartKind::Function => 1,
            PartKind::Loop(depth) => 1 + u64::from(depth),
        }),
    );
    out.unless_empty(2, part.symbol.as_deref().unwrap_or_default());
    out.unless_empty(3, &part.place);
    part.source.iter().for_each(|it| write_frame(out, 4, it));
    for (tag, line) in (5..).zip([part.entry, part.lines.start, part.lines.end]) {
        place(out, tag, line);
    }
    out.number(8, part.peak.map(|it| it.0));
    out.number(9, part.peak.map(|it| it.1 as u64));
    let counts = [part.instructions, part.spills, part.reloads, part.of_sgprs]
        .into_iter()
        .chain(part.mix);
    (10..)
        .zip(counts)
        .for_each(|(tag, count)| out.number(tag, (count > 0).then_some(count)));
}

/// Every line and count is at most `lines`.
fn read_part(records: &Records, lines: usize) -> Result<Part, Error> {
    let bounded = |tag| match records.number::<usize>(tag)?.unwrap_or(0) {
        number if number <= lines => Ok(number),
        _ => Err(Error::Damaged),
    };
    let count = |tag| bounded(tag).map(|it| it as u32);
    let mut part = Part {
        kind: match records.required::<u32>(1)? {
            0 => PartKind::Kernel,
            1 => PartKind::Function,
            more => PartKind::Loop(more - 1),
        },
        symbol: records.text(2),
        place: records.text(3).unwrap_or_default(),
        source: records.nested(4, read_frame)?,
        entry: bounded(5)?,
        lines: bounded(6)?..bounded(7)?,
        peak: records.number(8)?.zip(Some(bounded(9)?)),
        instructions: count(10)?,
        spills: count(11)?,
        reloads: count(12)?,
        of_sgprs: count(13)?,
        mix: Default::default(),
    };
    for (tag, own) in (14..).zip(&mut part.mix) {
        *own = count(tag)?;
    }
    Ok(part)
}

fn span_bytes(span: &Span) -> Option<[u8; 8]> {
    let (kind, first, count) = match span.registers() {
        Some(it) => (
            FIRST_FILE + FILES.iter().position(|&file| file == it.file)? as u8,
            it.first,
            it.count,
        ),
        None => (WORDS.iter().position(|&it| it == span.kind)? as u8, 0, 0),
    };
    let [[a, b], [c, d], [e, f]] = [span.start, span.end, first].map(u16::to_le_bytes);
    Some([
        a,
        b,
        c,
        d,
        e,
        f,
        count,
        if span.is_written {
            kind | IS_WRITTEN
        } else {
            kind
        },
    ])
}

/// `None` for a kind that a later release added.
fn read_span(&[a, b, c, d, e, f, count, kind]: &[u8; 8]) -> Option<Span> {
    let [start, end, first] = [[a, b], [c, d], [e, f]].map(u16::from_le_bytes);
    let (is_written, kind) = (kind & IS_WRITTEN != 0, kind & !IS_WRITTEN);
    let kind = match kind.checked_sub(FIRST_FILE) {
        Some(file) => {
            TokenKind::Registers(Registers::new(*FILES.get(usize::from(file))?, first, count))
        }
        None => *WORDS.get(usize::from(kind))?,
    };
    Some(Span {
        start,
        end,
        kind,
        is_written,
    })
}

fn write_line(out: &mut Writer, line: &Line) {
    out.number(1, line.offset.and_then(zigzag));
    out.number(2, line.address);
    out.number(3, line.number);
    out.unless_empty(4, &line.bytes);
    out.unless_empty(5, line.shown_text());
    out.unless_empty(
        6,
        Vec::from_iter(line.spans.iter().filter_map(span_bytes).flatten()),
    );
    out.unless_empty(7, line.label.as_deref().unwrap_or_default());
    out.number(8, line.target.map(|it| it as u64));
    out.number(9, line.is_branch.then_some(true));
    out.number(10, Some(line.loop_depth).filter(|&it| it > 0));
    out.number(11, line.live_vgprs);
    out.number(12, line.spill.map(|it| it == Spill::Load));
    out.number(13, line.kernarg.as_ref().map(|it| it.start));
    out.number(14, line.kernarg.as_ref().map(|it| it.end));
    line.frames
        .iter()
        .flat_map(|it| it.iter())
        .for_each(|it| write_frame(out, 15, it));
}

fn read_line(records: &Records) -> Result<Line, Error> {
    let (text, frames) = (
        records.text(5).unwrap_or_default(),
        records.each(15, read_frame)?,
    );
    let spans = records
        .bytes(6)
        .unwrap_or_default()
        .as_chunks()
        .0
        .iter()
        .filter_map(read_span);
    let mut end = 0;
    let spans = spans.take_while(|it| {
        core::mem::replace(&mut end, it.end) <= it.start && text.get(it.bytes()).is_some()
    });
    let kernarg = records
        .number(13)?
        .zip(records.number(14)?)
        .map(|(start, end)| start..end);
    Ok(Line {
        offset: records.bytes(1).map(|_| signed(records, 1)).transpose()?,
        address: records.number(2)?,
        number: records.number(3)?,
        bytes: records.bytes(4).unwrap_or_default().into(),
        spans: spans.collect(),
        label: records.text(7),
        target: records.number(8)?,
        is_branch: records.bytes(9).is_some(),
        loop_depth: records.number(10)?.unwrap_or(0),
        live_vgprs: records.number(11)?,
        spill: records
            .number::<u8>(12)?
            .map(|it| if it == 0 { Spill::Store } else { Spill::Load }),
        kernarg: kernarg.filter(|it| it.start < it.end),
        frames: (!frames.is_empty()).then(|| frames.into()),
        text,
        ..Line::default()
    })
}

pub(super) fn write_outline(out: &mut Writer, outline: &Outline) {
    let sample =
        |it: &Sample| (it.live_vgprs | if it.has_spill { HAS_SPILL } else { 0 }).to_le_bytes();
    place(out, 1, outline.lines);
    out.unless_empty(5, Vec::from_iter(outline.chart.iter().flat_map(sample)));
    for part in &outline.parts {
        out.nested(6, |out| write_part(out, part));
    }
    out.nested(9, |out| write_part(out, &outline.total));
    out.number(10, Some(outline.loop_spills).filter(|&it| it > 0));
}

pub(super) fn read_outline(records: &Records) -> Result<Outline, Error> {
    let lines = records.required::<u32>(1)? as usize;
    let (chart, _) = records.bytes(5).unwrap_or_default().as_chunks();
    let sample = |it: u16| Sample {
        live_vgprs: it & !HAS_SPILL,
        has_spill: it & HAS_SPILL != 0,
    };
    Ok(Outline {
        lines,
        chart: chart
            .iter()
            .map(|&it| sample(u16::from_le_bytes(it)))
            .collect(),
        parts: records.each(6, |it| read_part(it, lines))?,
        total: records
            .nested(9, |it| read_part(it, lines))?
            .ok_or(Error::Damaged)?,
        loop_spills: records.number(10)?.unwrap_or(0),
    })
}

pub(super) fn write(out: &mut Writer, excerpt: &Excerpt) {
    let (listing, selection) = (&excerpt.listing, &excerpt.selection);
    write_outline(out, &excerpt.outline);
    for (tag, line) in (2..).zip([listing.first_line, selection.start, selection.end]) {
        place(out, tag, line);
    }
    place(out, 8, listing.shared_frames);
    for line in &listing.lines {
        out.nested(7, |out| write_line(out, line));
    }
}

pub(super) fn read(records: &Records) -> Result<Excerpt, Error> {
    let [first_line, start, end] =
        [2, 3, 4].map(|tag| records.required::<u32>(tag).map(|it| it as usize));
    let (first_line, selection) = (first_line?, start?..end?);
    let (outline, lines) = (read_outline(records)?, records.each(7, read_line)?);
    let is_sound = !selection.is_empty()
        && selection.end <= lines.len()
        && outline.lines.checked_sub(first_line) >= Some(lines.len())
        && lines.iter().all(|it| it.target < Some(lines.len()));
    is_sound.then_some(()).ok_or(Error::Damaged)?;
    let listing = Listing {
        lines,
        first_line,
        shared_frames: records.number(8)?.unwrap_or(0),
        omissions: [Omission::Excerpt].into(),
        ..Listing::default()
    };
    Ok(Excerpt {
        outline: Arc::new(outline),
        listing: Arc::new(listing),
        selection,
    })
}
