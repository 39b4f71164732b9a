//! The many names of words and fields, looked up in the layout tables.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Subject;
use kdscope_model::layout::{Field, Layout, Word};

use super::scan::{before, excerpt};

/// `amd_kernel_code_t`'s names for bits of rsrc1 and rsrc2, where they are not a field's own.
pub const SPANS: [(&str, Range<usize>); 7] = [
    ("float_mode", 396..404),
    ("enable_wgp_mode", 413..414),
    ("enable_mem_ordered", 414..415),
    ("enable_fwd_progress", 415..416),
    ("enable_sgpr_private_segment_wave_byte_offset", 416..417),
    ("enable_exception_msb", 429..431),
    ("enable_exception", 440..447),
];
const OTHER_SPANS: [(&str, Range<usize>); 3] = [
    ("excp_en_msb", 429..431),
    ("excp_en", 440..447),
    ("compute_pgm_resource_registers", 384..448),
];

/// Whether `name` ends with `typed`, whatever the case and underscores; with `whole`, whether that is all of it.
fn spells(name: &str, typed: &str, whole: bool) -> bool {
    let mut letters = name.bytes().rev().filter(|&letter| letter != b'_');
    let mut typed = typed.bytes().rev().filter(|&letter| letter != b'_');
    typed.all(|typed| {
        letters
            .next()
            .is_some_and(|letter| letter.eq_ignore_ascii_case(&typed))
    }) && !name.is_empty()
        && (!whole || letters.next().is_none())
}

fn is_called(field: &Field, typed: &str) -> bool {
    spells(field.name, typed, true) || field.aliases.iter().any(|alias| spells(alias, typed, true))
}

/// The word of a layout that some tool calls `typed`, as in `regCOMPUTE_PGM_RSRC1` or `rsrc1`.
pub fn word(layout: Layout, typed: &str) -> Option<&'static Word> {
    let typed = before(typed, "_gfx");
    let typed = match typed.as_bytes() {
        [b'r', b'_', _, _, _, _, _, _, b'_', ..] => &typed[9..],
        _ => (typed.strip_prefix("reg").or(typed.strip_prefix("mm"))).unwrap_or(typed),
    };
    let may_be_short = typed.len() >= 5
        && (typed.ends_with(['0', '1', '2', '3']) || typed.ends_with("code_properties"));
    let is_named = |word: &&Word| match layout.row().is_keyed() {
        true => spells(word.register_name(), typed, !may_be_short),
        false => spells(word.name, typed, !may_be_short),
    };
    layout.table().iter().find(is_named)
}

fn span_named(typed: &str) -> Option<Range<usize>> {
    let mut spans = SPANS.into_iter().chain(OTHER_SPANS);
    spans
        .find(|span| spells(span.0, typed, true))
        .map(|span| span.1)
}

/// Whether a field of the layout has this name on any processor.
pub fn is_field(layout: Layout, typed: &str) -> bool {
    let has_it = |word: &Word| word.fields.iter().any(|field| is_called(field, typed));
    span_named(typed).is_some() || layout.table().iter().any(has_it)
}

/// The bits of a word or field. `within` is the word that was named last, or empty.
pub fn bits(descriptor: &Descriptor, within: &str, typed: &str) -> Option<Range<usize>> {
    let layout = descriptor.layout();
    let words = descriptor.words();
    let placed = |typed| {
        let word = word(layout, typed)?;
        words.iter().find(|placed| placed.word.at == word.at)
    };
    if let Some(placed) = placed(typed) {
        return Some(placed.offset * 8..placed.bytes().end * 8);
    }
    let is_kernel = layout.row().subject == Subject::Kernel;
    for word in placed(within)
        .into_iter()
        .chain(words.iter().filter(|_| is_kernel))
    {
        if let Some(slot) = word.named_slots().find(|slot| is_called(slot.field, typed)) {
            return Some(slot.bits());
        }
    }
    span_named(typed).filter(|_| is_kernel)
}

/// Writes a number, which may be negative where it fills a whole word.
pub fn write(descriptor: &mut Descriptor, bits: Range<usize>, value: i64) -> Result<(), String> {
    let value = match i32::try_from(value) {
        Ok(value) if bits.len() == 32 => u64::from(value as u32),
        _ => value as u64,
    };
    descriptor
        .write(bits, value)
        .map_err(|error| excerpt(&format!("{error}")).into())
}
