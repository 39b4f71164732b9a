//! Takes a text through the steps, and gathers what the readers find.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::naming::{self, Modes, Strength};
use super::scan::{self, after, has, has_any};
use super::wrapping::{self, Line};
use super::{Error, ErrorKind, Options, Paste};
use super::{buffer, dump, fields, log, pal, source, variants};
use crate::descriptor::{Descriptor, ProcessorSource, printable};
use crate::layout::Layout;
use crate::limits;
use crate::target::{Processor, Target};

/// How the note begins that says the options overruled the processor in the text.
pub(super) const OVERRULED: &str = "The text names";

/// Some lines, to be read for one target.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub lines: &'a [Line<'a>],
    pub options: &'a Options,
    pub target: Target,
    /// The layout that the user or the header of an export gave.
    pub layout: Option<Layout>,
    /// Whether the text has the header of an export, and so holds one descriptor.
    pub is_export: bool,
    pub modes: Modes,
}

impl Input<'_> {
    pub fn mentions(&self, parts: &[&str]) -> bool {
        self.lines.iter().any(|line| has_any(line.text, parts))
    }
}

/// What the readers found in some lines.
#[derive(Default)]
pub(super) struct Found {
    pub paste: Paste,
    /// How many things the text gives that the target lacks.
    pub misfits: usize,
}

impl Found {
    pub fn add(&mut self, descriptor: Descriptor, recognised: &str) -> Result<(), Error> {
        self.recognise(recognised);
        self.paste.descriptors.push(descriptor);
        Error::check(
            self.paste.descriptors.len(),
            limits::TEXT_DESCRIPTORS,
            "descriptors",
        )
    }

    fn recognise(&mut self, what: &str) {
        let recognised = &mut self.paste.recognised;
        if !has(recognised, what) {
            if !recognised.is_empty() {
                recognised.push_str(" and ");
            }
            recognised.push_str(what);
        }
    }

    /// Keeps the first few notes, once each.
    pub fn note(&mut self, note: &str) {
        let (notes, note) = (&mut self.paste.notes, String::from(printable(note)));
        if notes.len() < 8 && !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.paste.descriptors.is_empty()
    }

    fn absorb(&mut self, other: Paste) -> Result<(), Error> {
        for descriptor in other.descriptors {
            self.add(descriptor, &other.recognised)?;
        }
        other.notes.iter().for_each(|note| self.note(note));
        self.paste.byte_order = self.paste.byte_order.or(other.byte_order);
        self.paste.byte_order_guessed |= other.byte_order_guessed;
        Ok(())
    }
}

/// Reads whatever descriptors, or runtime log, a text holds.
pub fn read(text: &str, options: &Options) -> Result<Paste, Error> {
    Error::check(text.len(), limits::TEXT_BYTES, "bytes")?;
    let clean = wrapping::normalise(text);
    let lower = clean.to_ascii_lowercase();
    let all = wrapping::strip(&clean, &lower)?;
    let mut found = Found::default();
    if all.skipped_not {
        found.note("-NOT lines hold wrong values and were ignored.");
    }
    let variants = variants::variants(&all);
    let mut results: Vec<(String, Paste)> = Vec::new();
    let mut failure = None;
    for &(side, hidden) in variants::sides(&all.lines) {
        for variant in &variants {
            let label = format!("{} {side}", variant.label).trim().to_string();
            let named = Processor::named(variant.label).map(Target::new);
            match read_variant(&variant.select(&all.lines, hidden), options, named) {
                Err(error) if error.kind == ErrorKind::Limit => return Err(error),
                Err(error) => {
                    if error.line.is_some() || !label.is_empty() {
                        found.note(&format!("Part of the text could not be read: {error}."));
                    }
                    failure = failure.or(Some(error));
                }
                Ok(paste) if paste.descriptors.is_empty() => found.absorb(paste)?,
                Ok(paste)
                    if results
                        .iter()
                        .any(|seen| seen.1.descriptors == paste.descriptors) => {}
                Ok(paste) => results.push((label, paste)),
            }
            let count = results
                .iter()
                .map(|result| result.1.descriptors.len())
                .sum();
            Error::check(count, limits::TEXT_DESCRIPTORS, "descriptors")?;
        }
    }
    let several = results.len() > 1;
    for (label, mut paste) in results {
        for descriptor in paste
            .descriptors
            .iter_mut()
            .filter(|_| several && !label.is_empty())
        {
            let name = &mut descriptor.facts.name;
            *name = if name.is_empty() {
                label.clone()
            } else {
                format!("{name} ({label})")
            };
        }
        found.absorb(paste)?;
    }
    found.paste.log = log::read(&all.lines, &lower);
    if found.paste.log.is_some() {
        found.recognise("a runtime log");
    } else if found.is_empty() {
        let mut notes = found.paste.notes.iter();
        let skipped = notes
            .find(|note| has(note, "address"))
            .map(|note| Error::new(ErrorKind::Nothing, note));
        return Err(failure.or(skipped).unwrap_or_else(|| nothing(&lower)));
    }
    Ok(found.paste)
}

fn nothing(text: &str) -> Error {
    let cause = match () {
        _ if text.trim().is_empty() => "the text is empty",
        _ if has_any(text, &["define amdgpu_", "__global__", "__kernel"]) => {
            "this is source code, which has no descriptor until it is compiled"
        }
        _ if has_any(text, &["s_endpgm", "s_waitcnt", "s_setpc_b64"]) => {
            "this assembly has instructions but no descriptor"
        }
        _ => "no descriptor found in this text",
    };
    let hint = "paste a hex dump, .amdhsa_ directives, or words such as rsrc1=0x00af0084";
    Error::new(ErrorKind::Nothing, &format!("{cause}; {hint}"))
}

/// Reads each stretch of lines for the target that heads it.
fn read_variant(lines: &[Line], options: &Options, named: Option<Target>) -> Result<Paste, Error> {
    let mut mentions = match naming::mentions(lines) {
        Err(_) if options.target.is_some() => Vec::new(),
        mentions => mentions?,
    };
    let mut is_doubtful = false;
    if mentions.len() > 1 && mentions[0].strength == Strength::Prose {
        mentions.truncate(1);
        is_doubtful = true;
    }
    let mut found = Found::default();
    for index in 0..mentions.len().max(1) {
        let mention = mentions.get(index);
        let start = mention
            .filter(|_| index > 0)
            .map_or(0, |mention| mention.index);
        let end = mentions
            .get(index + 1)
            .map_or(lines.len(), |next| next.index);
        let stated = options
            .target
            .or(mention.map(|mention| mention.target))
            .or(named);
        let command = mention.map_or("", |mention| mention.line);
        let mut part = read_part(&lines[start..end], options, stated, command)?;
        // Of several commands in a row, nothing says which one made what follows.
        is_doubtful |=
            part.descriptors.is_empty() && mention.is_some_and(|m| m.strength < Strength::Declared);
        let was_assumed = command.ends_with("(assumed)");
        if options.target.is_none() && (is_doubtful || was_assumed) {
            for descriptor in &mut part.descriptors {
                descriptor.facts.processor = ProcessorSource::Assumed;
            }
        }
        if let (Some(chosen), Some(mention)) = (options.target, mention)
            && chosen.processor != mention.target.processor
        {
            found.note(&format!(
                "{OVERRULED} {}, but was read for {chosen}.",
                mention.target
            ));
        }
        found.absorb(part)?;
    }
    Ok(found.paste)
}

fn read_part(
    lines: &[Line],
    options: &Options,
    stated: Option<Target>,
    command: &str,
) -> Result<Paste, Error> {
    let header = lines.iter().find_map(|line| {
        let rest = line.uncommented().strip_prefix("kdscope: ")?;
        let layout = Layout::ALL
            .iter()
            .find(|layout| rest.starts_with(layout.id()))?;
        Some((*layout, line.as_typed(rest)))
    });
    let read_for = |target| {
        let mut found = Found::default();
        let input = Input {
            lines,
            options,
            target,
            layout: options.layout.or(header.map(|header| header.0)),
            is_export: header.is_some(),
            modes: Modes::of(command),
        };
        recognise(&input, &mut found).map(|()| found)
    };
    let mut paste = match stated {
        Some(target) => read_for(target)?.paste,
        None => assume(naming::candidates(lines), &read_for)?,
    };
    if let ([descriptor], Some((_, header))) = (&mut paste.descriptors[..], header) {
        descriptor.facts.name = scan::unescaped(after(header, "\"").unwrap_or(""));
        let lanes = after(scan::before(header, "\""), " wave").and_then(|rest| rest.get(..2));
        descriptor.facts.wave_size = [("32", 32), ("64", 64)]
            .iter()
            .find(|size| Some(size.0) == lanes)
            .map(|size| size.1);
        fields::fill_from_comments(descriptor, lines);
    }
    Ok(paste)
}

/// Reads for the first target that fits, or else for the one that fits best.
fn assume(
    candidates: Vec<Target>,
    read_for: &dyn Fn(Target) -> Result<Found, Error>,
) -> Result<Paste, Error> {
    let mut best: Result<(usize, Paste), Error> = Err(nothing(""));
    for target in candidates {
        match (read_for(target), &best) {
            (Ok(found), _) => {
                let score = found.misfits
                    + naming::oddness(&found.paste.descriptors)
                    + naming::unpublished_registers(&found.paste.descriptors);
                if !matches!(best, Ok((least, _)) if least <= score) {
                    best = Ok((score, found.paste));
                }
            }
            (Err(error), _) if error.kind != ErrorKind::Mistake => return Err(error),
            // The target that got furthest has met the real mistake.
            (Err(error), Err(other))
                if other.kind == ErrorKind::Nothing || error.line > other.line =>
            {
                best = Err(error);
            }
            (Err(_), _) => {}
        }
        if matches!(best, Ok((0, _))) {
            break;
        }
    }
    let mut paste = best?.1;
    for descriptor in &mut paste.descriptors {
        match naming::own_processor(descriptor) {
            Some(processor) => descriptor.target = Target::new(processor),
            None => descriptor.facts.processor = ProcessorSource::Assumed,
        }
    }
    Ok(paste)
}

/// Tries the readers, from the most distinctive shape to the least.
fn recognise(input: &Input, found: &mut Found) -> Result<(), Error> {
    let source = source::read(input, found)?;
    // A test often checks the directives under one prefix and their bytes under another.
    let is_test = input.lines.iter().any(|line| line.prefix != 0);
    if found.is_empty() {
        pal::read(input, found)?;
    }
    source.attach_code(&mut found.paste.descriptors);
    if found.is_empty() || is_test && found.paste.descriptors[0].layout() != Layout::Registers {
        match dump::read_rows(input, found) {
            Err(error) if error.kind == ErrorKind::Nothing && !found.is_empty() => {}
            result => result?,
        }
    }
    // A driver's log can hold a shader's registers and the buffers in its SGPRs.
    if found.is_empty() || found.paste.descriptors[0].layout() == Layout::Registers {
        buffer::read_sgprs(input, found)?;
    }
    if !found.is_empty() {
        return Ok(());
    }
    // Stray numbers beside named values are no mistake.
    let bare = dump::read_bare(input, found);
    for read in [fields::read, buffer::read_moves] {
        if found.is_empty() {
            read(input, found)?;
        }
    }
    match bare {
        Err(error) if found.is_empty() || error.kind == ErrorKind::Limit => Err(error),
        _ if found.is_empty() => fields::read_constant(input, found),
        _ => Ok(()),
    }
}
