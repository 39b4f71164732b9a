//! What can be taken away from the page.

use kdscope_export::{self as export, Format};
use kdscope_link::{self as link, Embed, Part, View};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::PlacedWord;
use kdscope_report as report;

use crate::outputs::Output;
use crate::workspace::Workspace;

const IFRAME_ATTRIBUTES: &str = r#"title="kdscope" width="100%" style="border:0""#;

/// Something to put on the clipboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Link,
    Text(Format),
    Json,
    Markdown,
    EmbedDescriptor,
    EmbedWord,
    EmbedPart(Part),
}

impl Export {
    /// Whether it carries instructions, if it is made in the Code view.
    pub(crate) fn holds_code(self, shown: &Descriptor) -> bool {
        match self {
            Self::Markdown => shown.stop().is_some(),
            _ => matches!(self, Self::Link | Self::EmbedPart(Part::Code)),
        }
    }

    /// `site` is the address that links get.
    pub(crate) fn text(self, mut view: View, site: &str) -> Result<String, link::Error> {
        view.embed = match self {
            Self::EmbedDescriptor => Some(Embed::Descriptor),
            Self::EmbedWord => Some(selected_word(&view).map_or(Embed::Descriptor, Embed::Word)),
            Self::EmbedPart(part) => Some(Embed::Part(part)),
            _ => None,
        };
        let url = || link::url(site, &view);
        let height = if matches!(self, Self::EmbedPart(_)) && view.code.is_none() {
            480
        } else {
            720
        };
        Ok(match self {
            Self::Link => url()?,
            Self::Text(format) => export::to_text(&view.shown.descriptor, format),
            Self::Json => report::json(&view.shown.descriptor),
            Self::Markdown => report::markdown(&view, &url().unwrap_or_default()),
            Self::EmbedDescriptor | Self::EmbedWord | Self::EmbedPart(_) => format!(
                r#"<iframe src="{}" {IFRAME_ATTRIBUTES} height="{height}"></iframe>"#,
                url()?.replace('&', "&amp;")
            ),
        })
    }
}

fn selected_word(view: &View) -> Option<String> {
    let words = view.shown.descriptor.words();
    let byte = view.selected_bit.map(|bit| bit / 8);
    let selected = byte.and_then(|byte| words.iter().find(|word| word.bytes().contains(&byte)));
    selected.or(words.first()).map(PlacedWord::id)
}

/// Something to save that needs nothing of an open file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Download {
    /// The whole app, opening on the present view.
    Page {
        has_all_code: bool,
    },
    RawDescriptor,
    Diagram(PlacedWord),
}

/// What can be downloaded of the open files.
#[derive(Clone, Debug, PartialEq)]
pub struct Downloads {
    /// The file that the shown kernel lies in.
    pub own: Option<Output>,
    /// Whether its code object is less than the whole file.
    pub has_code_object: bool,
    /// The other files that have edits.
    pub others: Vec<Output>,
}

impl Downloads {
    pub fn of(workspace: &Workspace) -> Self {
        let shown = workspace.shown_kernel();
        let own = shown.and_then(|(_, kernel)| Output::of(kernel, workspace));
        let object = shown.and_then(|(build, kernel)| build.code_object(kernel));
        let mut others = workspace.edited_outputs();
        others.retain(|other| Some(other) != own.as_ref());
        Self {
            has_code_object: object.is_some_and(|it| !it.location.place.is_empty()),
            own,
            others,
        }
    }
}
