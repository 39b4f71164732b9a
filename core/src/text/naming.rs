//! Finds the processor that a text names, and judges how well one fits where it names none.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Error;
use super::scan::{self, after, find, has, has_any, span};
use super::wrapping::Line;
use crate::descriptor::Descriptor;
use crate::layout::{Layout, Role};
use crate::target::{Family, Feature, Processor, Target};

/// A place where the text names a target.
pub(super) struct Mention<'a> {
    /// The index of its line.
    pub index: usize,
    pub target: Target,
    /// The line, which may hold an `-mattr`.
    pub line: &'a str,
    pub strength: Strength,
}

/// The features on a command line that change the assembler's defaults.
#[derive(Clone, Copy, Default)]
pub(super) struct Modes {
    pub wave64: bool,
    pub cu_mode: bool,
    pub tg_split: bool,
}

impl Modes {
    pub fn of(command: &str) -> Self {
        let is_on = |name| switch(command, name) == Some(true);
        Self {
            wave64: is_on("wavefrontsize64"),
            cu_mode: is_on("cumode"),
            // LLVM 23 has no such feature, and its clang's -mtgsplit leaves the default alone.
            tg_split: command.contains("+tgsplit"),
        }
    }
}

/// The last word on a feature: `+name` or `-name` in a list of features, or clang's `-mname` or `-mno-name`.
fn switch(command: &str, feature: &str) -> Option<bool> {
    command.rmatch_indices(feature).find_map(|(at, _)| {
        let lead = &command[..at];
        let is_in_list = || lead.contains("-mattr") || lead.contains("-target-feature");
        let is_listed_off = lead
            .strip_suffix('-')
            .is_some_and(|lead| lead.ends_with([',', '=', ' ', '"', '\'']) && is_in_list());
        if lead.ends_with(" -mno-") || is_listed_off {
            Some(false)
        } else {
            let is_listed = lead.ends_with(['=', ',']) && is_in_list();
            (lead.ends_with('+') || lead.ends_with(" -m") || is_listed).then_some(true)
        }
    })
}

/// The target id that LLVM 23 spells within a triple: `amdgpu9.0a-amd-amdhsa` is gfx90a, and `amdgpu9.4` gfx9-4-generic.
fn subarchitecture(text: &str) -> Option<String> {
    let mut starts = text.match_indices("amdgpu");
    let (version, rest) = starts.find_map(|(at, name)| {
        let (version, rest) = span(&text[at + name.len()..], |c| {
            c.is_ascii_hexdigit() || c == '.'
        });
        let is_triple = rest.starts_with("-amd-")
            || rest.starts_with("--")
            || ["triple=", "target=", "triple ", "target "]
                .iter()
                .any(|flag| text[..at].ends_with(flag));
        (version.starts_with(|c: char| c.is_ascii_digit()) && is_triple).then_some((version, rest))
    })?;
    let processor = match version.split_once('.') {
        Some((major, minor)) if minor.len() == 1 => format!("gfx{major}-{minor}-generic"),
        Some((major, minor)) => format!("gfx{major}{minor}"),
        // These have no generic processor, and stand for their first.
        None if matches!(version, "6" | "7") => format!("gfx{version}00"),
        None if version == "8" => "gfx801".into(),
        None => format!("gfx{version}-generic"),
    };
    let triple = span(rest, is_in_target_id).0;
    let features = triple.find(':').map_or("", |at| &triple[at..]);
    (!triple.contains("-gfx")).then(|| processor + features)
}

fn is_in_target_id(c: char) -> bool {
    scan::in_word(c) || ":+-".contains(c)
}

/// Only the strongest mentions of a text count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    Prose,
    /// At the start of a line, as a label or umr's prefix.
    Heading,
    Command,
    /// After a triple, or in the header of our exports.
    Declared,
    /// `.amdgcn_target`.
    Directive,
}

/// The strongest mentions, without those that repeat the one before.
pub(super) fn mentions<'a>(lines: &[Line<'a>]) -> Result<Vec<Mention<'a>>, Error> {
    let mut found: Vec<Mention> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        // A command may go on in the next line.
        let next = lines
            .get(index + 1)
            .filter(|next| line.text.ends_with('\\') && has(next.text, "-mattr"));
        let command = next.unwrap_or(line).text;
        let Some((target, strength)) = mention(line, command)? else {
            continue;
        };
        match found.last() {
            Some(last) if last.strength < strength => found.clear(),
            Some(last) if last.strength > strength || last.target == target => continue,
            _ => {}
        }
        found.push(Mention {
            index,
            target,
            line: command,
            strength,
        });
    }
    Ok(found)
}

fn mention(line: &Line, command: &str) -> Result<Option<(Target, Strength)>, Error> {
    let text = line.uncommented();
    let is_directive = text.starts_with(".amdgcn_target");
    let subarchitecture = subarchitecture(text);
    // An older name, such as fiji, after the triple.
    let alias = || {
        let id = after(text, "--").or(after(text, "-unknown-"))?;
        Processor::named(span(id, scan::in_word).0).map(|_| id)
    };
    let (start, strength) =
        if let Some(rest) = after(text, "-mcpu").or_else(|| after(text, "-target-cpu")) {
            (scan::skip(rest, "=\"'"), Strength::Command)
        } else if let Some(id) = is_directive
            .then(|| alias().or(subarchitecture.as_deref()))
            .flatten()
        {
            (id, Strength::Directive)
        } else if let Some(id) = subarchitecture
            .as_ref()
            .filter(|_| !text.contains("arch=gfx"))
        {
            (&**id, Strength::Command)
        } else if let Some(at) = find(text, "gfx") {
            let lead = &text[..at];
            let strength = match () {
                _ if lead.ends_with(scan::in_word) => return Ok(None),
                _ if lead.starts_with(".amdgcn_target") => Strength::Directive,
                _ if lead.ends_with("--") || lead.ends_with("-unknown-") => Strength::Declared,
                _ if lead.starts_with("kdscope:") => Strength::Declared,
                _ if lead.ends_with("arch=") => Strength::Command,
                _ if lead.is_empty()
                    && (!has(text, " ") || has_any(scan::first_word(text).0, &[".", ":"])) =>
                {
                    Strength::Heading
                }
                _ => Strength::Prose,
            };
            (&text[at..], strength)
        } else {
            return Ok(None);
        };
    let id = span(start, is_in_target_id).0;
    let mut target = match id.trim_end_matches(':').parse::<Target>() {
        Ok(target) => target,
        Err(error) if is_directive => {
            return Err(Error::at(line.number, scan::excerpt(&format!("{error}"))));
        }
        // umr and old code objects call gfx802 this.
        Err(_) if id == "gfx800" => {
            return Ok(
                Processor::named("gfx802").map(|processor| (Target::new(processor), strength))
            );
        }
        Err(_) => match Processor::named(span(id, scan::in_word).0) {
            Some(processor) => Target::new(processor),
            // Reading these for some other chip would look like an answer.
            None if strength >= Strength::Command && id.starts_with("gfx") => {
                return Err(Error::at(
                    line.number,
                    &format!(
                        "unknown processor {}; choose a known one to read this for",
                        scan::excerpt(id)
                    ),
                ));
            }
            None => return Ok(None),
        },
    };
    for (name, feature) in [
        ("xnack", &mut target.xnack),
        ("sramecc", &mut target.sramecc),
    ] {
        if let Some(is_on) = switch(command, name).filter(|_| *feature != Feature::Unsupported) {
            *feature = if is_on { Feature::On } else { Feature::Off };
        }
    }
    // In prose: "gfx90a xnack off".
    let setting = after(start, "xnack ").map(|rest| span(rest, scan::in_word).0);
    match (target.xnack, setting) {
        (Feature::Any, Some("off")) => target.xnack = Feature::Off,
        (Feature::Any, Some("on")) => target.xnack = Feature::On,
        _ => {}
    }
    Ok(Some((target, strength)))
}

/// The targets to try on a text that names none, the likeliest first.
pub(super) fn candidates(lines: &[Line]) -> Vec<Target> {
    use Family::*;
    let no_mask = |line: &Line| has(line.text, "reserve_xnack_mask") && line.text.ends_with(" 0");
    let xnack = if lines.iter().any(no_mask) {
        Feature::Off
    } else {
        Feature::Any
    };
    let families = [
        Gfx90a, Gfx94, Gfx9, Gfx103, Gfx11, Gfx12, Gfx125, Gfx10, Gfx8, Gfx7,
    ];
    let typical = |&family| Target::with_features(Processor::typical(family), xnack, Feature::Any);
    families.iter().map(typical).collect()
}

/// The processor that an `amd_kernel_code_t` gives as its machine version.
pub(super) fn own_processor(descriptor: &Descriptor) -> Option<&'static Processor> {
    let part = |at: usize| u8::try_from(descriptor.read(at * 8..at * 8 + 16)?).ok();
    let version = [part(10)?, part(12)?, part(14)?];
    let is_header = descriptor.layout() == Layout::AmdKernelCode;
    (Processor::all().iter()).find(|processor| is_header && processor.isa_version == version)
}

/// How many fields of the first few descriptors hold what no compiler would write.
pub(super) fn oddness<'a>(descriptors: impl IntoIterator<Item = &'a Descriptor>) -> usize {
    let mut count = 0;
    for descriptor in descriptors.into_iter().take(4) {
        // Word 3 of a buffer resource has a format, unless it is for scratch.
        let lacks_format =
            descriptor.read(108..115) == Some(0) && descriptor.read(119..120) == Some(0);
        count += usize::from(descriptor.layout() == Layout::BufferResource && lacks_format);
        for slot in descriptor.slots() {
            let bits = slot.bits();
            let is_size = !slot.word.is_packed() && slot.field.name.ends_with("_size");
            count += usize::from(match descriptor.role(&slot) {
                Role::Reserved | Role::Dispatch => descriptor.any_set(bits),
                _ => is_size && descriptor.any_set(bits.start + 20..bits.end),
            });
        }
    }
    count
}

/// How many of the shaders' registers have no published layout on their processor.
pub(super) fn unpublished_registers(descriptors: &[Descriptor]) -> usize {
    let words = descriptors.iter().flat_map(Descriptor::words);
    words
        .filter(|word| word.key.is_some() && word.caveat().is_some())
        .count()
}
