//! Processors as tools name them: target ids, triples, flags and versions.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, has, has_any, skip, span};
use kdscope_export::labels;
use kdscope_model::target::{Processor, Target, id_in_triple};

use super::features;
use super::mention::{Mention, Strength};

/// How firmly a text names a processor that we do not know, and what to say.
type UnknownProcessor = (Strength, String);

fn is_in_target_id(c: char) -> bool {
    scan::in_word(c) || ":+-".contains(c)
}

/// Whether a comment is more than a remark: a command, the header of an export, or a name by itself.
pub fn is_meant_for_tools(comment: &str) -> bool {
    let tools = ["run:", "llvm-mc", "llc ", "clang", "hipcc"];
    comment.starts_with(labels::HEADER)
        || has_any(comment, &tools) && has_any(comment, &["-mcpu", "arch=", "triple="])
        || comment.starts_with("gfx") && !has(comment, " ")
}

/// The target that a line names. The mention's index is where in the line.
pub fn mention<'a>(
    text: &'a str,
    command: &'a str,
) -> Result<Option<Mention<'a>>, UnknownProcessor> {
    let named = match by_version(text)? {
        Some((target, strength)) => Some((0, target, strength)),
        None => by_id(text)?,
    };
    let Some((at, mut target, strength)) = named else {
        return Ok(None);
    };
    features::apply(&mut target, command, &text[at..]);
    let mut mention = Mention {
        index: at,
        targets: [target].into(),
        line: command,
        name: "",
        strength,
    };
    let is_alternative = |lead: &str| match strength {
        Strength::Prose | Strength::Heading => true,
        _ => lead.ends_with("arch=") || has(&text[..at], "arch=") && lead.ends_with([',', ';']),
    };
    let others = ids(text).filter(|&(start, _)| is_alternative(&text[..start]));
    mention.add(&Vec::from_iter(
        others.filter_map(|(_, id)| target_of(id)).take(64),
    ));
    Ok(Some(mention))
}

/// Each word that starts with `gfx`, and its place.
fn ids(text: &str) -> impl Iterator<Item = (usize, &str)> {
    /// No target id is longer.
    const LONGEST: usize = 48;
    let starts = text.match_indices("gfx").map(|(at, _)| at);
    (starts.filter(|&at| !text[..at].ends_with(scan::in_word))).map(|at| {
        let head = &text[at..text.floor_char_boundary(at + LONGEST)];
        (at, span(head, is_in_target_id).0)
    })
}

fn target_of(id: &str) -> Option<Target> {
    let name = span(id, scan::in_word).0;
    // umr and old code objects call gfx802 this.
    let name = if name == "gfx800" { "gfx802" } else { name };
    let whole = id.trim_end_matches(':').parse().ok();
    whole.or_else(|| Processor::named(name).map(Target::new))
}

/// A triple that names its processor in another way than by a `gfx` id at its end.
fn id_in_other_triple(text: &str) -> Option<(String, Strength)> {
    let starts = text.match_indices("amdg").map(|(at, _)| at);
    starts.take(8).find_map(|at| {
        let triple = span(&text[at..], |c| is_in_target_id(c) || c == '.').0;
        let flags = ["triple=", "target=", "triple ", "target "];
        let is_triple = has_any(triple, &["-amd-", "--"])
            || flags.iter().any(|flag| text[..at].ends_with(flag));
        let id = id_in_triple(triple.trim_end_matches('.'))
            .filter(|_| is_triple && !has(triple, "-gfx"))?;
        match id.starts_with("gfx") {
            true => Some((id, Strength::Command)),
            false => target_of(&id).map(|_| (id, Strength::Declared)),
        }
    })
}

fn by_id(text: &str) -> Result<Option<(usize, Target, Strength)>, UnknownProcessor> {
    let is_directive = text.starts_with(".amdgcn_target");
    let flag = ["-mcpu", "-target-cpu", "\"target-cpu\""]
        .iter()
        .find_map(|flag| after(text, flag));
    let flag = flag.or_else(|| after(text, "-march=").filter(|rest| rest.starts_with("gfx")));
    let other_triple = id_in_other_triple(text).filter(|_| !has(text, "arch=gfx"));
    let first_id = || {
        ids(text)
            .find(|id| target_of(id.1).is_some())
            .or_else(|| ids(text).next())
    };
    let (at, id, strength) = if let Some(rest) = flag {
        let rest = skip(rest, "=\"'");
        (
            text.len() - rest.len(),
            span(rest, is_in_target_id).0,
            Strength::Command,
        )
    } else if let Some((id, strength)) = &other_triple {
        (0, id.as_str(), *strength)
    } else if let Some((at, id)) = first_id() {
        (at, id, strength_after(&text[..at], text))
    } else {
        return Ok(None);
    };
    let strength = if is_directive {
        Strength::Directive
    } else {
        strength
    };
    match (id.trim_end_matches(':').parse::<Target>(), target_of(id)) {
        (Err(error), _) if is_directive => {
            Err((strength, scan::excerpt(&format!("{error}")).into()))
        }
        (_, Some(target)) => Ok(Some((at, target, strength))),
        // Reading these for some other chip would look like an answer.
        _ if strength >= Strength::Command && id.starts_with("gfx") && !id.starts_with("gfxip") => {
            Err((strength, unknown(id)))
        }
        _ => Ok(None),
    }
}

fn unknown(name: &str) -> String {
    let name = scan::excerpt(name);
    format!("unknown processor {name}; choose a known one to read this for")
}

fn strength_after(lead: &str, text: &str) -> Strength {
    let follows_triple = has_any(lead, &["amdhsa", "amdpal", "mesa3d"]) && lead.ends_with('-');
    match () {
        _ if lead.ends_with("--") || follows_triple || lead.starts_with(labels::HEADER) => {
            Strength::Declared
        }
        _ if lead.ends_with("arch=") || lead.ends_with("amdgpu-target=") => Strength::Command,
        _ if lead.is_empty()
            && (!has(text, " ") || has_any(scan::first_word(text).0, &[".", ":"])) =>
        {
            Strength::Heading
        }
        _ => Strength::Prose,
    }
}

/// A major, minor and stepping: code object v2's directive and note, and the flags of LLPC and of the runtime.
fn by_version(text: &str) -> Result<Option<(Target, Strength)>, UnknownProcessor> {
    let of_v2 = (text
        .strip_prefix(".hsa_code_object_isa")
        .map(|rest| (rest, Strength::Directive)))
    .or_else(|| Some((after(text, "architecture: amdgpu,")?, Strength::Declared)))
    .or_else(|| Some((after(text, "amd:amdgpu:")?, Strength::Declared)));
    let of_flag = || {
        let flag = after(text, "-gfxip").map(|rest| (rest, Strength::Command));
        let (rest, strength) =
            flag.or_else(|| Some((after(text, "gfx_version=")?, Strength::Prose)))?;
        Some((scan::first_word(skip(rest, "=")).0, strength))
    };
    let Some((digits, strength)) = of_v2.or_else(of_flag) else {
        return Ok(None);
    };
    let words = scan::pieces(digits, ",:.]\"'");
    let numbers = words
        .into_iter()
        .filter_map(|word| u32::try_from(scan::number(word)?).ok());
    let version = match Vec::from_iter(numbers.take(3))[..] {
        [major, minor, stepping] => [major, minor, stepping],
        [major, minor] if of_v2.is_none() => [major, minor, 0],
        [major] if of_v2.is_none() => [major, 0, 0],
        _ => return Ok(None),
    };
    match Target::with_isa_version(version) {
        Some(target) if of_v2.is_some() => Ok(Some((target, strength))),
        _ => {
            let is_it = |processor: &&Processor| processor.isa_version.map(u32::from) == version;
            let [major, minor, stepping] = version;
            match Processor::all().iter().find(is_it) {
                Some(processor) => Ok(Some((Target::new(processor), strength))),
                None if strength == Strength::Prose => Ok(None),
                None => Err((strength, unknown(&format!("{major}.{minor}.{stepping}")))),
            }
        }
    }
}
