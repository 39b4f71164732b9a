use kdscope_core::link::{self, Embed};
use kdscope_core::report;
use kdscope_core::text::{self, Format};
use yew::Html;

use super::element::El;
use super::memo::memo;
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

pub fn items(state: &State, sheet: &Sheet) -> Html {
    let descriptor = &sheet.current;
    let formats = Format::for_descriptor(descriptor);
    let is_known = descriptor.unknown_mask().is_none();
    let is_empty = descriptor.bytes().is_empty();
    let origin = Origin::of(state);
    let flags = origin
        .iter()
        .flat_map(|origin| [origin.is_nested, origin.is_compressed]);
    let mut signature: String = formats.iter().map(|format| format.title()).collect();
    signature.extend(
        flags
            .chain([is_known, is_empty])
            .map(|flag| char::from(u8::from(flag))),
    );
    memo(("export", 0), signature, &|| {
        let others = [
            Export::Json,
            Export::Markdown,
            Export::Embed { word_only: false },
            Export::Embed { word_only: true },
        ];
        let copies = formats
            .iter()
            .map(|&format| Export::Text(format))
            .chain(others);
        let raw = if is_known {
            button("", "The raw descriptor", Msg::Save(Save::Raw)).flag(is_empty, "disabled", "")
        } else {
            paragraph(
                "muted",
                "Some bits are unknown, and a file of raw bytes cannot say so.",
            )
        };
        div("card")
            .child(paragraph("caption", "Download"))
            .maybe(origin.map(Origin::file_item))
            .maybe(origin.is_some_and(|origin| origin.is_nested).then(|| {
                button(
                    "",
                    "This code object with its edits",
                    Msg::Save(Save::CodeObject),
                )
            }))
            .child(raw)
            .child(paragraph("caption", "Copy as"))
            .each(copies.map(|export| button("", export.title(), Msg::Export(export))))
    })
}

/// Where in a binary the kernel on screen lies.
#[derive(Clone, Copy)]
struct Origin {
    is_nested: bool,
    /// Whether it, or any edited kernel, is in compressed data.
    is_compressed: bool,
}

impl Origin {
    fn of(state: &State) -> Option<Self> {
        let (id, listing) = (state.kernel()?, state.listing()?);
        let is_compressed = |row| {
            listing
                .code_object(row)
                .is_some_and(|object| object.location.is_compressed())
        };
        Some(Self {
            is_nested: !listing.code_object(id.row)?.location.place.is_empty(),
            is_compressed: is_compressed(id.row)
                || listing.edits().any(|(row, _)| is_compressed(row)),
        })
    }

    fn file_item(self) -> El {
        if self.is_compressed {
            paragraph(
                "muted",
                "The whole file cannot be patched: this kernel or an edited one is compressed, so an edit would change its size \
                 and move everything after it. Download the patched code object instead.",
            )
        } else {
            button("", "The file with all edits", Msg::Save(Save::File))
        }
    }
}
