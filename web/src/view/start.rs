//! The start screen, above and below the paste box.

use super::element::{El, el};
use super::parts::{anchor, button, choice, div, idle_button, paragraph, span};
use crate::app::Msg;
use crate::examples::EXAMPLES;

pub fn hero() -> El {
    let drop_zone = div("drop-zone row")
        .child(el("strong", "").text("Drop a file anywhere, or"))
        .child(button("primary", "Choose one", Msg::ChooseFile))
        .child(span(
            "muted",
            "A library, code object, DLL, archive or dump. It never leaves this computer.",
        ));
    div("page hero stack")
        .child(el("h1", "").text("Every bit of an AMDGPU kernel descriptor, explained"))
        .child(paragraph(
            "muted",
            "See what the 64 bytes that launch a kernel mean on the chip they were built for, \
             find the wrong bit, change it, and share it all as a link.",
        ))
        .child(drop_zone)
}

pub fn examples() -> El {
    let cards = EXAMPLES.iter().map(|example| {
        choice(
            idle_button("").click(Msg::Example(example)),
            example.title,
            example.about,
        )
    });
    let further = paragraph("muted", "New to the format? Take a ")
        .child(anchor("", "#lessons", "short lesson"))
        .text(" or look a field up in the ")
        .child(anchor("", "#reference", "reference"))
        .text(". Results are checked against LLVM and released binaries, not on a GPU.");
    div("page stack")
        .child(el("h2", "caption").text("Or try an example"))
        .child(el("ul", "choices").each(cards))
        .child(further)
}
