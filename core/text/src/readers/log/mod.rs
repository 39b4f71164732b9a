//! What ROCm's runtime, its debuggers, the kernel driver, Triton and the compiler print of launches and of failures.
//!
//! Every reader here looks for its words anywhere in a line, so a prefix does not matter to it.

mod excess;
mod faults;
mod launches;
mod packet;
mod rocgdb;
mod status;
mod triton;
mod waves;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, has, has_any, skip, span};
use kdscope_model::crash::Crash;
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::target::Target;

use self::launches::Launches;
pub use self::status::of_lone_number;
pub use self::triton::read as triton_launch;
use crate::log::RuntimeLog;
use crate::mentions::{self, Strength};
use crate::wrapping::{Line, Lines};

/// Whether a whole text, in lower case, has a sign of any reader's. Few have, and this spares them the readers.
pub fn may_be_in(text: &str) -> bool {
    has_any(text, &triton::SIGNS) || may_be_printed_in(text)
}

/// The same without Triton's JSON, whose keys people type too.
pub fn may_be_printed_in(text: &str) -> bool {
    #[rustfmt::skip]
    let signs = [
        &excess::SIGNS[..], &faults::SIGNS, &launches::SIGNS, &packet::SIGNS, &rocgdb::SIGNS, &status::SIGNS, &waves::SIGNS,
    ];
    let text = &text.replace('\t', " ");
    signs.iter().any(|it| has_any(text, it))
}

/// What the lines have given so far, besides launches.
#[derive(Default)]
struct Found {
    crash: Crash,
    /// The kernel that the failure itself names.
    culprit: Option<String>,
    file: Option<String>,
}

impl Found {
    fn has_failure(&self) -> bool {
        self.crash.status.is_some() || self.crash.event.is_some() || self.crash.excess.is_some()
    }

    /// The first name counts. Runtimes print `<unknown>` and the like where they have none.
    fn blame(&mut self, name: &str) {
        let name = name.trim();
        if self.culprit.is_none() && !name.is_empty() && !name.starts_with('<') {
            self.culprit = Some(name.into());
        }
    }
}

/// The number that a text starts with. HIP prints some addresses with `0x` twice, and a null one as `(nil)`.
fn leading_number(text: &str) -> Option<u64> {
    let text = skip(text, "");
    let text = text
        .strip_prefix("0x")
        .filter(|it| it.starts_with("0x") || it.starts_with('('))
        .unwrap_or(text);
    match text.starts_with("(nil)") {
        true => Some(0),
        false => scan::number(span(text, scan::in_word).0),
    }
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    leading_number(after(text, label)?)
}

/// For a number that its printer always follows with more. One that ends its line was cut short.
fn whole_number_after(text: &str, label: &str) -> Option<u64> {
    let rest = skip(after(text, label)?, "").trim_end();
    let behind = span(rest, scan::in_word).1;
    leading_number(rest)
        .filter(|_| !behind.is_empty() && !scan::starts_with_any(behind, &["...", "…"]))
}

/// The log in some lines. `chosen` is the target that the user gives.
pub fn read<'a>(all: &Lines<'a>, chosen: Option<Target>) -> Option<RuntimeLog> {
    // An assembly file's comments are no log.
    let without_comment = |line: &Line<'a>| match all.is_source {
        true => Line {
            text: line.code,
            raw: line.as_typed(line.code),
            ..*line
        },
        false => *line,
    };
    // The readers' words have spaces in them, which an editor may have made tabs.
    let spaced = |line: &Line| {
        has(line.text, "\t").then(|| [line.text, line.raw].map(|it| it.replace('\t', " ")))
    };
    let lines = Vec::from_iter(
        all.lines
            .iter()
            .map(without_comment)
            .map(|it| (it, spaced(&it))),
    );
    let lines = lines.iter().map(|(line, spaced)| match spaced {
        Some([text, raw]) => Line {
            text,
            raw,
            code: text,
            ..*line
        },
        None => *line,
    });
    let mut log = match (printed(&all.lines, lines), triton::in_lines(&all.lines)) {
        (Some(log), Some(launch)) => with_launch(log, launch),
        (log, launch) => log.or(launch.map(RuntimeLog::from))?,
    };
    let stated = log.packet.stated_processor().map(|_| log.packet.target);
    if let Some(target) = chosen.or(stated).or_else(|| only_target(&all.lines)) {
        (log.packet.target, log.packet.facts.processor) = (target, ProcessorSource::Stated);
    }
    Some(log)
}

/// What the runtime and its tools printed. `lines` are the readers' form of `all`.
fn printed<'a>(all: &[Line], lines: impl Iterator<Item = Line<'a>>) -> Option<RuntimeLog> {
    let (mut launches, mut found) = (Launches::new(all), Found::default());
    let (mut faults, mut waves, mut gdb) =
        <(faults::Reader, waves::Reader, rocgdb::Reader)>::default();
    let mut lines = lines.peekable();
    while let Some(line) = lines.next() {
        let next = lines.peek();
        launches.take(&line, next, &mut found);
        status::take(&line, all.len(), &mut found);
        excess::take(&line, &mut found);
        faults.take(&line, &mut found);
        waves.take(&line, &mut found);
        gdb.take(&line, next, &mut found, &mut launches);
    }
    gdb.finish(&mut found);
    let (mut packet, others) = launches.finish(found.culprit.take());
    let has_crash = found.crash != Crash::default();
    packet.facts.crash = has_crash.then(|| Arc::new(found.crash));
    let file = found.file;
    (has_crash || !packet.is_blank()).then_some(RuntimeLog {
        packet,
        others,
        file,
    })
}

/// Triton's launch stands in for one that a crash does not give. Beside the crash of another kernel, it is only its own kernel's.
fn with_launch(mut log: RuntimeLog, mut launch: Descriptor) -> RuntimeLog {
    let name = log.packet.subject_name();
    if log.packet.is_blank() && (name.is_empty() || name == launch.facts.name) {
        launch.facts.crash = log.packet.facts.crash.take();
        log.packet = launch;
    } else {
        log.others.push(launch);
    }
    log
}

/// A log that lists a library's targets does not say which of them ran.
fn only_target(lines: &[Line]) -> Option<Target> {
    let mentions = mentions::find(lines).ok()?;
    let mut targets = mentions.iter().flat_map(|it| &it.targets);
    let first = *targets.next()?;
    let is_firm = mentions.iter().all(|it| it.strength >= Strength::Prose);
    (is_firm && targets.all(|it| it.processor == first.processor)).then_some(first)
}
