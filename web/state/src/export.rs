//! What can be taken away from the page.

use kdscope_core::layout::PlacedWord;
use kdscope_core::link::{self, Embed, View};
use kdscope_core::report;
use kdscope_core::text::{self, Format};

use crate::workspace::Workspace;

const IFRAME_ATTRIBUTES: &str = r#"title="kdscope" width="100%" height="720" style="border:0""#;

/// Something to put on the clipboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Link,
    Text(Format),
    Json,
    Markdown,
    EmbedDescriptor,
    EmbedWord,
}

impl Export {
    /// `site` is the page's address without a fragment.
    pub(crate) fn text(self, mut view: View, site: &str) -> Result<String, link::Error> {
        view.embed = match self {
            Self::EmbedDescriptor => Some(Embed::Descriptor),
            Self::EmbedWord => Some(selected_word(&view).map_or(Embed::Descriptor, Embed::Word)),
            _ => None,
        };
        let url = || link::encode(&view).map(|fragment| format!("{site}#{fragment}"));
        Ok(match self {
            Self::Link => url()?,
            Self::Text(format) => text::export(&view.descriptor, format),
            Self::Json => report::json(&view.descriptor),
            Self::Markdown => report::markdown(&view, &url()?),
            Self::EmbedDescriptor | Self::EmbedWord => format!(
                r#"<iframe src="{}" {IFRAME_ATTRIBUTES}></iframe>"#,
                url()?.replace('&', "&amp;")
            ),
        })
    }
}

fn selected_word(view: &View) -> Option<String> {
    let words = view.descriptor.words();
    let byte = view.selected_bit.map(|bit| bit / 8);
    let selected = byte.and_then(|byte| words.iter().find(|word| word.bytes().contains(&byte)));
    selected.or(words.first()).map(PlacedWord::id)
}

/// Something to save as a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Download {
    File,
    CodeObject,
    RawDescriptor,
    Diagram(PlacedWord),
}

/// What can be downloaded of the binary that the shown kernel lies in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Downloads {
    /// Whether its code object is less than the whole file.
    pub has_code_object: bool,
    /// Whether it, or any edited kernel, is in compressed data, so that the file cannot be patched.
    pub is_compressed: bool,
}

impl Downloads {
    pub fn of(workspace: &Workspace) -> Option<Self> {
        let (file, shown) = workspace.shown_kernel()?;
        let edited = workspace.edited_kernels().map(|(kernel, _)| kernel);
        let kernels = edited.filter(|it| it.file == file.id).chain([shown]);
        let mut objects = kernels.filter_map(|kernel| file.code_object(kernel));
        Some(Self {
            has_code_object: !file.code_object(shown)?.location.place.is_empty(),
            is_compressed: objects.any(|object| object.location.is_compressed()),
        })
    }
}
