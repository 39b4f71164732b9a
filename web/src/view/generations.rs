//! How the same bits read on each generation.

use kdscope_core::analysis::{self, FieldReading, Generation};
use kdscope_core::descriptor::Descriptor;
use kdscope_core::layout::{Layout, PlacedWord};

use super::bits::bits_of;
use super::element::{El, el};
use super::parts::{div, paragraph};

/// A constant from someone's code seldom says which generation it is for, so a lone buffer word shows them all.
pub fn starts_open(descriptor: &Descriptor, word: &PlacedWord) -> bool {
    descriptor.layout() == Layout::BufferResource
        && descriptor
            .words()
            .iter()
            .all(|other| descriptor.read(bits_of(other)).is_some() == (other == word))
}

pub fn view(descriptor: &Descriptor, word: &PlacedWord) -> El {
    div("generations").each(
        analysis::across_generations(descriptor, word)
            .iter()
            .map(column),
    )
}

fn column(generation: &Generation) -> El {
    let field = |FieldReading {
                     bits,
                     name,
                     raw,
                     meaning,
                     differs,
                     ..
                 }: &FieldReading| {
        let (class, sign) = if *differs {
            ("differs", "≠ ")
        } else {
            ("muted", "")
        };
        let meaning = if meaning == raw {
            String::new()
        } else {
            format!(" · {meaning}")
        };
        el("li", class)
            .child(el("code", "").text(&format!("{sign}{bits} {name} = {raw}")))
            .text(&meaning)
    };
    let (class, remark) = if generation.is_current {
        ("card current", " (this one)")
    } else {
        ("card", "")
    };
    div(class)
        .child(el("strong", "").text(&format!("{}{remark}", generation.families)))
        .each(
            generation
                .problems
                .iter()
                .map(|problem| paragraph("warning", &format!("⚠ {problem}"))),
        )
        .child(el("ul", "").each(generation.fields.iter().map(field)))
}
