use kdscope_core::link::{self, Embed};
use kdscope_core::report;
use kdscope_core::text::{self, Format};

use super::element::El;
use super::parts::{button, div, paragraph};
use crate::app::{Msg, Save};
use crate::browser::address;
use crate::state::{Sheet, State};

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

pub fn items(state: &State, sheet: &Sheet) -> El {
    let descriptor = &sheet.current;
    let formats = Format::for_descriptor(descriptor)
        .iter()
        .map(|&format| Export::Text(format));
    let others = [
        Export::Json,
        Export::Markdown,
        Export::Embed { word_only: false },
        Export::Embed { word_only: true },
    ];
    let raw = match descriptor.unknown_mask() {
        Some(_) => paragraph(
            "muted",
            "Some bits are unknown, and a file of raw bytes cannot say so.",
        ),
        None => button("", "The raw descriptor", Msg::Save(Save::Raw)).flag(
            descriptor.bytes().is_empty(),
            "disabled",
            "",
        ),
    };
    div("card")
        .child(paragraph("caption", "Download"))
        .each(file_items(state).into_iter().flatten().flatten())
        .child(raw)
        .child(paragraph("caption", "Copy as"))
        .each(
            formats
                .chain(others)
                .map(|export| button("", export.title(), Msg::Export(export))),
        )
}

fn file_items(state: &State) -> Option<[Option<El>; 2]> {
    let (id, listing) = (state.kernel()?, state.listing()?);
    let is_nested = !listing.code_object(id.row)?.location.place.is_empty();
    let is_compressed = |row| {
        listing
            .code_object(row)
            .is_some_and(|object| object.location.is_compressed())
    };
    let file = if is_compressed(id.row) || listing.edits().any(|(row, _)| is_compressed(row)) {
        paragraph(
            "muted",
            "The whole file cannot be patched: its code is compressed, so an edit would change its size \
             and move everything after it. Download the patched code object instead.",
        )
    } else {
        button("", "The file with all edits", Msg::Save(Save::File))
    };
    Some([
        Some(file),
        is_nested.then(|| {
            button(
                "",
                "This code object with its edits",
                Msg::Save(Save::CodeObject),
            )
        }),
    ])
}
