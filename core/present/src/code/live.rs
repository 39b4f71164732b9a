//! What is live at a line, and where one value is written and read.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use kdscope_model::descriptor::printable;
use kdscope_model::listing::{File, Listing, LiveRange, Registers, Span};

use super::source_line;

/// The most kinds of instruction that a group names.
const NAMED_WRITERS: usize = 2;
/// How many copies in a row are looked through.
const MOST_COPIES: usize = 4;

pub(super) fn overlap(a: Registers, b: Registers) -> bool {
    a.file == b.file && a.first < b.end() && b.first < a.end()
}

/// Live VGPRs and AGPRs that have one origin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveGroup {
    /// How many.
    pub count: usize,
    /// The source line that wrote them, or without one the instruction.
    pub origin: String,
    /// Under a source line, the instructions that wrote most, each with the line that it was inlined from.
    pub detail: String,
    /// The nearest of those writes.
    pub line: Option<usize>,
}

/// The write that tells most about a value: the deepest in loops, and of those the last before `line`.
fn chief_writer(listing: &Listing, range: &LiveRange, line: usize) -> Option<usize> {
    let writes = range.writes.iter().map(|&it| it as usize);
    writes.max_by_key(|&it| (listing.lines[it].loop_depth, it < line, it))
}

/// The value that a line copies into a register, if it is a plain copy of another VGPR or AGPR.
fn copied(listing: &Listing, line: usize, into: Registers) -> Option<&LiveRange> {
    let own = &listing.lines[line];
    let [_, to, from] = &own.spans[..] else {
        return None;
    };
    let is_copy = ["v_mov_b32", "v_mov_b64", "v_accvgpr_"]
        .iter()
        .any(|it| own.mnemonic().starts_with(it));
    let from = from
        .registers()
        .filter(|it| is_copy && matches!(it.file, File::Vgpr | File::Agpr))?;
    let number = from
        .first
        .checked_add(into.first.checked_sub(to.registers()?.first)?)?;
    let ranges = &listing.live_ranges;
    let later = &ranges[ranges.partition_point(|it| it.register.first < number)..];
    let mut own = later.iter().take_while(|it| it.register.first == number);
    own.find(|it| it.register.file == from.file && it.reads.binary_search(&(line as u32)).is_ok())
}

/// The chief writer, or for a copy that of the original: a compiler's moves say nothing of what a value is.
fn first_writer<'a>(listing: &'a Listing, mut range: &'a LiveRange, line: usize) -> Option<usize> {
    let mut writer = chief_writer(listing, range, line)?;
    for _ in 0..MOST_COPIES {
        let original = copied(listing, writer, range.register);
        match original.and_then(|it| Some((it, chief_writer(listing, it, writer)?))) {
            Some(earlier) => (range, writer) = earlier,
            None => break,
        }
    }
    Some(writer)
}

/// The largest group first.
pub fn live_groups(listing: &Listing, line: usize) -> Vec<LiveGroup> {
    let is_live = |range: &&LiveRange| {
        let next = range.lines.partition_point(|it| it.end as usize <= line);
        matches!(range.register.file, File::Vgpr | File::Agpr)
            && range
                .lines
                .get(next)
                .is_some_and(|it| it.start as usize <= line)
    };
    let mut groups = BTreeMap::<String, (Vec<usize>, BTreeMap<String, usize>)>::new();
    for range in listing.live_ranges.iter().filter(is_live) {
        let writer = first_writer(listing, range, line);
        let own = writer.map(|it| &listing.lines[it]);
        let mnemonic = own.map(|it| match it.spill {
            Some(_) => "a reload or a spill".into(),
            None => printable(it.operation()).into_owned(),
        });
        let outer = writer.and_then(|it| listing.telling_frame(it, |_| true));
        let inner = own
            .and_then(|it| it.source())
            .filter(|it| it.line.is_some() && Some(*it) != outer);
        let (origin, detail) = match (outer, mnemonic) {
            (Some(outer), Some(mnemonic)) => (
                source_line(outer),
                inner.map_or(mnemonic.clone(), |it| {
                    mnemonic + " from " + &source_line(it)
                }),
            ),
            (_, Some(mnemonic)) => (mnemonic, String::new()),
            (_, None) if range.is_from_start => ("the wave's start".into(), String::new()),
            (_, None) => ("a function that is not known".into(), String::new()),
        };
        let group = groups.entry(origin).or_default();
        group.0.extend(writer);
        *group.1.entry(detail).or_default() += 1;
    }
    let group = |(origin, (writers, details)): (String, (Vec<usize>, BTreeMap<String, usize>))| {
        let mut details = Vec::from_iter(details);
        details.sort_by_key(|it| Reverse(it.1));
        LiveGroup {
            count: details.iter().map(|it| it.1).sum(),
            origin,
            detail: Vec::from_iter(details.into_iter().take(NAMED_WRITERS).map(|it| it.0))
                .join(", "),
            line: writers.into_iter().min_by_key(|it| it.abs_diff(line)),
        }
    };
    let mut groups = Vec::from_iter(groups.into_iter().map(group));
    groups.sort_by_key(|it| Reverse(it.count));
    groups
}

/// Where the value of an operand is written and read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// The operand's.
    pub registers: Registers,
    /// The lines, in order.
    pub writes: Vec<usize>,
    /// Likewise.
    pub reads: Vec<usize>,
    /// Whether it may be as the wave started.
    pub is_from_start: bool,
}

impl Trace {
    /// `None` for a span that names no register, or one that is not followed.
    pub fn of(listing: &Listing, line: usize, span: Span) -> Option<Self> {
        let registers = span.registers()?;
        let is_own = |range: &&LiveRange| {
            let lines = if span.is_written {
                &range.writes
            } else {
                &range.reads
            };
            overlap(range.register, registers) && lines.binary_search(&(line as u32)).is_ok()
        };
        let ranges = Vec::from_iter(listing.live_ranges.iter().filter(is_own));
        let lines = |of: fn(&LiveRange) -> &[u32]| {
            let mut all =
                Vec::from_iter(ranges.iter().flat_map(|it| of(it)).map(|&it| it as usize));
            all.sort_unstable();
            all.dedup();
            all
        };
        (!ranges.is_empty()).then(|| Self {
            registers,
            writes: lines(|it| &it.writes),
            reads: lines(|it| &it.reads),
            is_from_start: ranges.iter().any(|it| it.is_from_start),
        })
    }

    /// Whether a span of a line is one of its writes or reads.
    pub fn has(&self, line: usize, span: Span) -> bool {
        let lines = if span.is_written {
            &self.writes
        } else {
            &self.reads
        };
        span.registers()
            .is_some_and(|it| overlap(it, self.registers))
            && lines.binary_search(&line).is_ok()
    }
}
