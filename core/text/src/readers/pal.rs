//! PAL's metadata: registers by number, in either of its notes or as loose lines, and its named values.

use alloc::format;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, pieces, skip};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::limits;
use kdscope_model::metadata::pal::{self, Extent};
use kdscope_model::metadata::{Tree, stages};

use crate::error::Error;
use crate::program::Expanded;
use crate::reading::{Input, Notes, Outcome, Reading, Shape};
use crate::wrapping::Line;
use crate::{registers, yaml};

const LEGACY_DIRECTIVE: &str = ".amd_amdgpu_pal_metadata";

pub fn read(input: &Input, source: &Expanded) -> Outcome {
    let mut reading = Reading::default();
    let mut add = |shaders: Vec<Descriptor>| {
        (shaders.into_iter()).try_for_each(|shader| reading.add(shader, Shape::PalMetadata))
    };
    let is_header = |line: &Line| line.text.ends_with("amdpal.pipelines:");
    for section in input.lines.chunk_by(|_, next| !is_header(next)) {
        if !is_header(&section[0]) || input.is_export {
            add(read_list(input, section)?)?;
            continue;
        }
        let items = &section[1..];
        let column = items.iter().find_map(yaml::dash_column);
        // Later lists, such as amdpal.version, have their dashes in the same column.
        let is_key = |line: &Line| line.text.trim_start_matches(['-', ' ']).starts_with('.');
        let opens_item =
            |line: &Line| column.is_some() && yaml::dash_column(line) == column && is_key(line);
        for item in items.chunk_by(|_, next| !opens_item(next)) {
            add(read_pipeline(input, item)?)?;
        }
    }
    note_other_values(input.lines, &mut reading.notes);
    source.offer(reading)
}

/// Notes each register whose value is no number. A test's patterns are meant to be unknown.
fn note_other_values(lines: &[Line], notes: &mut Notes) {
    for line in lines.iter().filter(|line| line.prefix == 0) {
        let (key, rest) = scan::span(skip(line.code, "'\""), scan::in_word);
        let is_register = scan::number(key).is_some_and(|key| key >= 0x2000)
            && skip(rest, "'\"").starts_with([':', '(']);
        let value = after(rest, ":").unwrap_or("?").trim();
        if is_register && value != "?" && pairs(&[*line]).is_ok_and(|it| it.is_empty()) {
            let value = scan::excerpt(line.as_typed(value));
            notes.add(&format!(
                "Register {key} was skipped: \"{value}\" is no 32-bit number."
            ));
        }
    }
}

/// One item of `amdpal.pipelines`.
fn read_pipeline(input: &Input, lines: &[Line]) -> Result<Vec<Descriptor>, Error> {
    let pipelines = yaml::list(lines);
    let pipeline = (&pipelines).items().next().unwrap_or(&pipelines);
    let is_excerpt = |line: &Line| line.prefix != 0 || line.text == "..." && line.indent > 2;
    let extent = match lines.iter().any(is_excerpt) {
        true => Extent::Excerpt,
        false => Extent::Whole,
    };
    let list = stages::list(input.target, pairs(lines)?.into_iter());
    let mut lists = registers::functions(&list)?.into_iter();
    let first = lists
        .next()
        .unwrap_or_else(|| stages::list(input.target, [].into_iter()));
    let shaders = pal::pipeline(pipeline, &first, extent).into_iter();
    // Where a key repeats, the named values cannot be about both.
    let shaders = shaders.chain(lists.flat_map(|list| stages::split(&list)));
    Ok(shaders.map(|shader| shader.descriptor).collect())
}

/// The legacy note, or some lines of either note.
fn read_list(input: &Input, lines: &[Line]) -> Result<Vec<Descriptor>, Error> {
    let list = stages::list(input.target, pairs(lines)?.into_iter());
    let is_legacy =
        |line: &Line| line.text.contains(LEGACY_DIRECTIVE) || line.text == "amd pal metadata:";
    if lines.iter().any(is_legacy) && !input.is_export {
        let function = lone_function(lines);
        let lists = registers::functions(&list)?;
        let shaders = lists.iter().flat_map(|list| pal::legacy(list, function));
        Ok(shaders.map(|shader| shader.descriptor).collect())
    } else if registers::has_register(&list) || input.is_export && !list.bytes().is_empty() {
        registers::shaders(input, &list, "")
    } else {
        Ok(Vec::new())
    }
}

fn lone_function<'a>(lines: &[Line<'a>]) -> Option<&'a str> {
    let mut functions = lines.iter().filter_map(|line| {
        let name = line.text.strip_prefix(".type")?.strip_suffix("@function")?;
        Some(line.as_typed(scan::symbol(name.trim_start()).0))
    });
    functions.next().filter(|_| functions.next().is_none())
}

/// Every key and value, wherever it stands, since a test may check registers without their heading.
fn pairs(lines: &[Line]) -> Result<Vec<(u32, Option<u32>)>, Error> {
    let number = |text: &str| u32::try_from(scan::number(text)?).ok();
    let mut pairs = Vec::new();
    for line in lines {
        if let Some(list) = after(line.text, LEGACY_DIRECTIVE) {
            let numbers: Option<Vec<u32>> = pieces(list, ",").into_iter().map(number).collect();
            let numbers = numbers
                .ok_or_else(|| Error::at(line.number, "PAL metadata must be 32-bit numbers"))?;
            let (whole, []) = numbers.as_chunks() else {
                return Err(Error::at(
                    line.number,
                    "PAL metadata must be pairs of a key and a value",
                ));
            };
            pairs.extend(whole.iter().map(|&[key, value]| (key, Some(value))));
        }
        // llvm-readelf prints the legacy note as `[key: value][key: value]`.
        for entry in line.text.split(']') {
            let (key, rest) = scan::span(skip(entry, "'\"["), scan::in_word);
            let Some(key) = number(key).filter(|_| skip(rest, "'\"").starts_with([':', '(']))
            else {
                break;
            };
            let (value, rest) = scan::first_word(after(rest, ":").unwrap_or("").trim_start());
            let value = value.trim_end_matches(',');
            if (value == "?" || number(value).is_some()) && !rest.starts_with(scan::in_word) {
                pairs.push((key, number(value)));
            }
        }
        Error::check(pairs.len() * 8, limits::DUMP_BYTES, "dumped bytes")?;
    }
    Ok(pairs)
}
