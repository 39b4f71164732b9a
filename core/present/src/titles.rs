//! What a descriptor and its parts are called on screen.

use alloc::format;
use alloc::string::String;

use kdscope_export::labels;
use kdscope_library::Name;
use kdscope_model::descriptor::{Contents, Descriptor};

/// The words that differ between bytes and counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Titles {
    /// The kernel's name or, where it has none, what kind of thing it is.
    pub name: String,
    /// That kind in a sentence: `kernel descriptor`, `counts`.
    pub kind: &'static str,
    /// What the input gave: `bytes` or `counts`.
    pub given: &'static str,
    /// The heading of the [metadata's rows](super::metadata_rows).
    pub metadata: String,
    /// The heading of their values.
    pub metadata_column: &'static str,
}

/// The titles of a descriptor.
pub fn titles(descriptor: &Descriptor) -> Titles {
    let layout = descriptor.layout().title();
    let mut titles = match descriptor.contents() {
        Contents::Counts(counts) => Titles {
            name: "Register counts".into(),
            kind: "counts",
            given: "counts",
            metadata: format!("{} {} gives them", labels::COUNTS, counts.origin.title()),
            metadata_column: "Given",
        },
        Contents::Whole | Contents::Fragment => Titles {
            name: format!("Unnamed {layout}"),
            kind: layout,
            given: "bytes",
            metadata: "Metadata, beside the descriptor".into(),
            metadata_column: "Metadata",
        },
    };
    if descriptor.is_only_a_crash() {
        (titles.name, titles.kind) = ("Unnamed kernel".into(), "crash report");
    }
    if !descriptor.facts.name.is_empty() {
        titles.name = Name::new(descriptor.facts.name.as_str().into())
            .shown()
            .into();
    }
    titles
}
