//! The debug agent's dump of a wave, and the marked line of any debugger's disassembly.

use alloc::string::String;

use kdscope_assembler::scan::{self, after, before, has, has_any, skip};
use kdscope_model::crash::{Event, ProgramCounter};

use super::{Found, leading_number, whole_number_after};
use crate::code_object_uri::CodeObjectUri;
use crate::wrapping::Line;

pub const SIGNS: [&str; 3] = [": pc=0x", "=> 0x", "disassembly for function"];

/// Reads the first wave that stopped for a reason, or else the first of all. The rest mostly repeat it.
#[derive(Default)]
pub struct Reader {
    has_wave: bool,
    has_reason: bool,
    /// Whether the lines are about another wave.
    is_elsewhere: bool,
    function: String,
    loaded_at: Option<u64>,
}

fn event(reasons: &str) -> Option<Event> {
    let events: [(&[&str], _); 6] = [
        (&["memory_violation"], Event::MemoryFault),
        (
            &["address_error", "aperture_violation"],
            Event::AddressError,
        ),
        (&["illegal_instruction"], Event::IllegalInstruction),
        (&["ecc_error"], Event::Ecc),
        (&["fp_", "divide_by"], Event::Arithmetic),
        (&["trap"], Event::Trap),
    ];
    events
        .into_iter()
        .find(|it| has_any(reasons, it.0))
        .map(|it| it.1)
}

/// The function and the offset of `<bar(int)+268>` or `<+4>`, at the start of a text.
pub fn symbolic(line: &Line, text: &str) -> Option<(String, i64)> {
    let inside = skip(text, "").strip_prefix('<')?;
    let inside = before(inside, ">:").trim_end();
    let inside = inside
        .strip_suffix('>')
        .filter(|_| !has(text, ">:"))
        .unwrap_or(inside);
    let digits = inside.trim_end_matches(|c: char| c.is_ascii_digit());
    let (name, offset) = match digits.strip_suffix(['+', '-']) {
        Some(name) => (name, inside[name.len()..].parse().ok()?),
        None => (inside, 0),
    };
    Some((line.as_typed(name).into(), offset))
}

pub fn take_uri(line: &Line, found: &mut Found) -> Option<()> {
    let start = scan::find(line.text, "file://").or(scan::find(line.text, "memory://"))?;
    let uri = CodeObjectUri::parse(line.as_typed(scan::first_word(&line.text[start..]).0))?;
    // The tools give both or neither, so an offset alone was cut short.
    let uri = CodeObjectUri {
        offset: uri.size.and(uri.offset),
        ..uri
    };
    (found.crash.object_offset, found.crash.object_size) =
        (uri.offset.filter(|_| uri.path.is_some()), uri.size);
    found.file = uri.path;
    Some(())
}

impl Reader {
    pub fn take(&mut self, line: &Line, found: &mut Found) {
        let text = line.text;
        if let Some(pc) = whole_number_after(text, ": pc=").filter(|_| has(text, "wave_")) {
            return self.take_wave(line, pc, found);
        }
        if self.is_elsewhere {
            return;
        }
        let heading = after(text, "disassembly for function ")
            .or(after(text, "assembler code for function "));
        if let Some(name) = heading {
            self.function = line.as_typed(name.trim_end_matches(':')).into();
            let counter = &mut found.crash.counter;
            if counter.function.is_empty() && has(text, SIGNS[2]) {
                counter.function.clone_from(&self.function);
            }
        } else if has(text, "code object:") && (self.has_wave || !self.function.is_empty()) {
            take_uri(line, found);
        } else if let Some(start) = whole_number_after(text, "loaded at: [") {
            self.loaded_at = Some(start);
        } else if let Some(marked) = after(text, "=> ") {
            self.take_marked(line, marked, &mut found.crash.counter);
        }
        let counter = &mut found.crash.counter;
        if let Some((pc, start)) = counter.in_memory.zip(self.loaded_at) {
            counter.in_object = pc.checked_sub(start);
        }
    }

    fn take_wave(&mut self, line: &Line, pc: u64, found: &mut Found) {
        let event = after(line.text, "reason:").and_then(event);
        self.is_elsewhere = self.has_reason || self.has_wave && event.is_none();
        if self.is_elsewhere {
            return;
        }
        if self.has_wave {
            (
                found.culprit,
                found.file,
                found.crash.object_offset,
                found.crash.object_size,
            ) = Default::default();
        }
        *self = Self {
            has_wave: true,
            has_reason: event.is_some(),
            ..Self::default()
        };
        let entry = after(line.text, "kernel_code_entry=");
        found.crash.event = event.or(found.crash.event);
        found.crash.counter = ProgramCounter {
            in_memory: Some(pc),
            in_kernel: whole_number_after(line.text, "kernel_code_entry=")
                .map(|it| pc.wrapping_sub(it) as i64),
            ..ProgramCounter::default()
        };
        let name = entry
            .and_then(|it| after(it, " <"))
            .map(|it| before(before(it, ">, kernargs="), ">) ("));
        name.inspect(|name| found.blame(line.as_typed(name)));
    }

    /// `0x7f2200001404 <+4>:    v_add_f32_e32 v1, v13, v13`.
    fn take_marked(&self, line: &Line, marked: &str, counter: &mut ProgramCounter) -> Option<()> {
        let (pc, rest) = (
            leading_number(marked)?,
            scan::span(skip(marked, ""), scan::in_word).1,
        );
        let instruction = skip(after(rest, ">:").or(rest.strip_prefix(':'))?, "");
        let is_of_wave = scan::is_instruction(instruction) || self.has_wave;
        if !is_of_wave || counter.in_memory.is_some_and(|own| own != pc) {
            return None;
        }
        counter.in_memory = Some(pc);
        let instruction = before(before(instruction, "#"), "//").trim();
        if scan::is_instruction(instruction) {
            counter.instruction = scan::pieces(instruction, "").join(" ");
        }
        let (name, offset) = symbolic(line, rest)?;
        let name = if name.is_empty() {
            self.function.clone()
        } else {
            name
        };
        if !name.is_empty() {
            (counter.function, counter.in_function) = (name, Some(offset));
        }
        Some(())
    }
}
