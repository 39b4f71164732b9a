use kdscope_core::link::{self, Embed};
use kdscope_core::report;
use kdscope_core::text::{self, Format};
use yew::prelude::*;

use super::controls::{button, paragraph};
use crate::app::{Msg, Save};
use crate::browser::{address, download};
use crate::state::State;

/// Something to put on the clipboard.
#[derive(Clone, Copy)]
pub enum Export {
    Text(Format),
    Json,
    Markdown,
    Embed { word_only: bool },
}

impl Export {
    fn title(self) -> &'static str {
        match self {
            Self::Text(format) => format.title(),
            Self::Json => "JSON",
            Self::Markdown => "Markdown for a bug report",
            Self::Embed { word_only: false } => "Embed: the descriptor",
            Self::Embed { word_only: true } => "Embed: the selected word",
        }
    }

    pub fn text(self, state: &State) -> Option<Result<String, link::Error>> {
        let mut view = state.view()?;
        let url = |view: &link::View| link::encode(view).map(|fragment| address::url(&fragment));
        Some(match self {
            Self::Text(format) => Ok(text::export(&view.descriptor, format)),
            Self::Json => Ok(report::json(&view.descriptor)),
            Self::Markdown => url(&view).map(|url| report::markdown(&view, &url)),
            Self::Embed { word_only } => {
                let words = view.descriptor.words();
                let selected = words.iter().find(|word| {
                    view.selected_bit
                        .is_some_and(|bit| word.bytes().contains(&(bit / 8)))
                });
                let word = selected.or(words.first()).filter(|_| word_only);
                view.embed = Some(word.map_or(Embed::Descriptor, |word| Embed::Word(word.id())));
                url(&view).map(|url| format!(r#"<iframe src="{}" title="kdscope" width="100%" height="720" style="border:0"></iframe>"#, url.replace('&', "&amp;")))
            }
        })
    }
}

pub fn items(state: &State, send: &Callback<Msg>) -> Html {
    let Some(sheet) = state.sheet() else {
        return Html::default();
    };
    let formats = Format::for_descriptor(&sheet.current)
        .iter()
        .map(|&format| Export::Text(format));
    let others = [
        Export::Json,
        Export::Markdown,
        Export::Embed { word_only: false },
        Export::Embed { word_only: true },
    ];
    let copy = |export: Export| {
        button(
            "",
            export.title(),
            send.reform(move |_| Msg::Export(export)),
        )
    };
    let descriptor = sheet.current.clone();
    let save_raw = Callback::from(move |_| download::bytes("descriptor.bin", descriptor.bytes()));
    html! {
        <>
            { paragraph("caption", "Download") }
            { file_items(state, send) }
            if sheet.current.unknown_mask().is_some() {
                { paragraph("muted", "Some bits are unknown, and a file of raw bytes cannot say so.") }
            } else if !sheet.current.bytes().is_empty() {
                { button("", "The raw descriptor", save_raw) }
            }
            { paragraph("caption", "Copy as") }
            { for formats.chain(others).map(copy) }
        </>
    }
}

fn file_items(state: &State, send: &Callback<Msg>) -> Html {
    let (Some(id), Some(listing)) = (state.kernel(), state.listing()) else {
        return Html::default();
    };
    let Some(object) = listing.code_object(id.row) else {
        return Html::default();
    };
    let is_compressed = |row| {
        listing
            .code_object(row)
            .is_some_and(|object| object.location.is_compressed())
    };
    let save = |label, save| button("", label, send.reform(move |_| Msg::Save(save)));
    html! {
        <>
            if is_compressed(id.row) || listing.edits().any(|(row, _)| is_compressed(row)) {
                { paragraph("muted", "The whole file cannot be patched: its code is compressed, so an edit would change its size \
                    and move everything after it. Download the patched code object instead.") }
            } else {
                { save("The file with all edits", Save::File) }
            }
            if !object.location.place.is_empty() { { save("This code object with its edits", Save::CodeObject) } }
        </>
    }
}
