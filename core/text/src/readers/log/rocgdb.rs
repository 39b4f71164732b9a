//! rocgdb's stops, backtraces, waves and dispatches.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, has, has_any, skip};
use kdscope_model::crash::Event;
use kdscope_model::descriptor::Packet;
use kdscope_model::listing::file_name;

use super::launches::Launches;
use super::packet::{self, LoggedLaunch};
use super::waves::{symbolic, take_uri};
use super::{Found, leading_number, number_after, whole_number_after};
use crate::wrapping::Line;

pub const SIGNS: [&str; 3] = ["amdgpu wave", "amdgpu lane", "amdgpu dispatch"];

/// Where a frame was printed, from the least telling to the most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    #[default]
    None,
    AnyWave,
    CurrentWave,
    Stop,
}

#[derive(Default)]
struct Frame {
    address: Option<u64>,
    function: String,
    source: Option<(String, u32)>,
}

#[derive(Default)]
pub struct Reader {
    /// Whether the current thread is a wave, and not one of the host's.
    is_on_gpu: bool,
    has_just_switched: bool,
    signal: Option<Event>,
    innermost: (Source, Frame),
    /// The function of a backtrace's last frame.
    outermost: Option<String>,
}

/// `[0xADDRESS in ]FUNCTION (ARGUMENTS)[ at FILE:LINE]`, whose end may be on the next line.
fn frame(line: &Line, text: &str, next: Option<&Line>) -> Option<Frame> {
    let (mut depth, mut start) = (0, 0);
    let end = text.char_indices().find(|&(at, c)| {
        depth += i32::from(matches!(c, '<' | '(')) - i32::from(matches!(c, '>' | ')'));
        let rest = &text[at + c.len_utf8()..];
        let is_gap = c == ' ' && depth == 0;
        let ends = is_gap && at > start && rest.starts_with('(') && !rest.starts_with("(anonymous");
        if is_gap && !ends {
            start = at + 1;
        }
        ends
    });
    let (end, _) = end?;
    let address = text[..start]
        .strip_suffix(" in ")
        .and_then(|it| leading_number(it.rsplit(' ').next()?));
    let place = |line: &Line, text: &str| {
        let (path, number) = text.trim_end().rsplit_once(':')?;
        Some((file_name(line.as_typed(path)).into(), number.parse().ok()?))
    };
    let own = text.rsplit_once(") at ").and_then(|it| place(line, it.1));
    let wrapped = || place(next?, next?.text.strip_prefix("at ")?);
    Some(Frame {
        address,
        function: line.as_typed(&text[start..end]).trim_matches('?').into(),
        source: own.or_else(wrapped),
    })
}

/// What follows `AMDGPU Dispatch 1:1:1 (PKID 0)`: the grid, the work-group, the fences, and the kernel.
///
/// Newer versions put the cluster between the first two. Its unit is not documented, so it is left unknown.
fn dispatch(line: &Line, text: &str) -> Option<LoggedLaunch> {
    let (mut rest, mut lists) = (skip(after(text, ")")?, ""), Vec::new());
    while let Some(list) = packet::list(rest).filter(|_| rest.starts_with('[')) {
        lists.push(list);
        rest = skip(after(rest, "]")?, "-");
    }
    let (grid, workgroup) = lists.first().zip(lists.get(1..)?.last())?;
    let padded = |list: &[u64]| [0, 1, 2].map(|axis| list.get(axis).copied().unwrap_or(1));
    let mut launch = LoggedLaunch::default();
    // The setup makes it a standard packet, which one with a cluster is not.
    launch.set(
        [Packet::DIMENSIONS],
        (lists.len() == 2).then_some(grid.len() as u64),
    );
    launch.set(Packet::WORKGROUP, padded(workgroup));
    launch.set(Packet::GRID, padded(grid));
    let mut addresses = [Packet::KERNEL, Packet::ARGUMENTS, "completion_signal"].into_iter();
    loop {
        let (word, after_word) = scan::first_word(rest);
        let is_fence = |part: &str| ["b", "aa", "as", "ra", "rs"].contains(&part);
        if word.split('|').all(is_fence) && !after_word.is_empty() {
            let scope = |side| {
                word.split('|')
                    .find_map(|it| it.strip_prefix(side))
                    .map_or(0, |it| if it == "s" { 2 } else { 1 })
            };
            let ids = [
                "header.barrier",
                "header.scacquire_fence_scope",
                "header.screlease_fence_scope",
            ];
            launch.set(ids, [word.starts_with('b').into(), scope('a'), scope('r')]);
        } else if word.starts_with("shared(") {
            launch.set([Packet::LDS], number_after(word, "("));
        } else if word.starts_with("private(") {
            launch.set([Packet::SCRATCH], number_after(word, "("));
        } else if let Some(address) = leading_number(word) {
            // With no symbol, the kernel is an address too.
            launch.set(
                addresses.next().filter(|_| !after_word.is_empty()),
                [address],
            );
        } else {
            launch.name = line.as_typed(rest.trim_end()).into();
            return Some(launch);
        }
        rest = after_word;
    }
}

impl Reader {
    pub fn take(
        &mut self,
        line: &Line,
        next: Option<&Line>,
        found: &mut Found,
        launches: &mut Launches,
    ) {
        let (text, has_switched) = (line.text, core::mem::take(&mut self.has_just_switched));
        let is_marked = |label| scan::before(line.text, label).contains('*');
        if let Some(signal) = after(text, "received signal sig") {
            let events = [
                ("segv", Event::MemoryFault),
                ("bus", Event::AddressError),
                ("ill", Event::IllegalInstruction),
                ("abrt", Event::Trap),
                ("trap", Event::Trap),
                ("fpe", Event::Arithmetic),
            ];
            self.signal = events
                .into_iter()
                .find(|it| signal.starts_with(it.0))
                .map(|it| it.1);
        } else if has(text, "switching to ") {
            self.is_on_gpu = has_any(text, &SIGNS[..2]);
            self.has_just_switched = self.is_on_gpu;
            found.crash.event = self
                .signal
                .take()
                .filter(|_| self.is_on_gpu)
                .or(found.crash.event);
        } else if let Some(row) = after(text, SIGNS[2]) {
            dispatch(line, row)
                .into_iter()
                .for_each(|it| launches.add_listed(it, is_marked(SIGNS[2])));
        } else if let Some(row) = after(text, SIGNS[0]).and_then(|it| after(it, ")/")) {
            let source = if is_marked(SIGNS[0]) {
                Source::CurrentWave
            } else {
                Source::AnyWave
            };
            self.is_on_gpu |= source == Source::CurrentWave;
            self.take_frame(source, line, row, next, found);
        } else if has_switched || self.is_on_gpu && has(text, "#0 ") {
            self.take_frame(
                Source::Stop,
                line,
                after(text, "#0 ").unwrap_or(text),
                next,
                found,
            );
        } else if let Some(rest) =
            after(text, "#").filter(|it| self.is_on_gpu && it.starts_with(char::is_numeric))
        {
            self.outermost = frame(line, rest, None)
                .map(|it| it.function)
                .or(self.outermost.take());
        } else if let Some(rest) = text.strip_prefix("pc ").filter(|_| self.is_on_gpu) {
            let counter = &mut found.crash.counter;
            counter.in_memory = whole_number_after(rest, "").or(counter.in_memory);
            if let Some((function, offset)) =
                rest.find('<').and_then(|at| symbolic(line, &rest[at..]))
            {
                (counter.function, counter.in_function) = (function, Some(offset));
            }
        }
    }

    fn take_frame(
        &mut self,
        source: Source,
        line: &Line,
        text: &str,
        next: Option<&Line>,
        found: &mut Found,
    ) {
        if let Some(frame) = frame(line, text, next).filter(|_| source > self.innermost.0) {
            self.innermost = (source, frame);
            take_uri(line, found);
        }
    }

    /// A disassembly or the register itself says more than a frame.
    pub fn finish(self, found: &mut Found) {
        let (counter, (_, frame)) = (&mut found.crash.counter, self.innermost);
        counter.in_memory = counter.in_memory.or(frame.address);
        counter.source = frame.source;
        if counter.function.is_empty() {
            counter.function = frame.function;
        }
        self.outermost.inspect(|it| found.blame(it));
    }
}
