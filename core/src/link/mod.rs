//! A view to a URL fragment and back. `docs/links.md` specifies the format, which never changes.

mod armour;
mod code;
mod finding;
mod payload;
mod records;
mod site;

use alloc::format;
use alloc::string::String;

pub use site::{LOCAL_ADVICE, is_local, url};

pub(crate) use finding::find;

use crate::descriptor::Descriptor;
use crate::limits;
use crate::target::Target;

/// What a link shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The descriptor as edited.
    pub descriptor: Descriptor,
    /// The same before its edits, if it has any. A link keeps only its bits.
    pub original: Option<Descriptor>,
    /// The target that the bytes were given for, while they are read for another.
    pub given_target: Option<Target>,
    /// A bit of the selected field.
    pub selected_bit: Option<usize>,
    /// The descriptor that this one is compared with.
    pub compared: Option<Descriptor>,
    /// [`Self::original`], for the compared descriptor.
    pub compared_original: Option<Descriptor>,
    /// [`Self::given_target`], for the compared descriptor.
    pub compared_given_target: Option<Target>,
    /// Set to show the descriptor alone, for an iframe.
    pub embed: Option<Embed>,
}

/// What an embedded view shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Embed {
    /// Every word.
    Descriptor,
    /// The word with this id.
    Word(String),
    /// What follows from the descriptor.
    Part(Part),
}

/// A part of the page that can be embedded by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Part {
    Findings,
    Occupancy,
    Registers,
    Code,
    Comparison,
}

impl Part {
    /// Every part.
    pub const ALL: &[Self] = &[
        Self::Findings,
        Self::Occupancy,
        Self::Registers,
        Self::Code,
        Self::Comparison,
    ];

    /// Its name in a link, which no word has.
    pub fn id(self) -> &'static str {
        ["findings", "occupancy", "registers", "code", "comparison"][self as usize]
    }
}

impl Embed {
    fn named(id: &str) -> Self {
        let part = Part::ALL.iter().find(|part| part.id() == id);
        part.map_or_else(|| Self::Word(id.into()), |&part| Self::Part(part))
    }
}

impl View {
    /// The descriptor with no edits and nothing selected.
    pub fn new(descriptor: Descriptor) -> Self {
        Self {
            descriptor,
            original: None,
            given_target: None,
            selected_bit: None,
            compared: None,
            compared_original: None,
            compared_given_target: None,
            embed: None,
        }
    }
}

/// Why a link could not be made or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text has no kdscope fragment.
    #[error("this is not a kdscope link: those end in #v1/ and a run of letters and digits")]
    NotALink,
    /// The checksum or the structure is wrong.
    #[error("this link is cut off or damaged; copy it again, up to its last letter or digit")]
    Damaged,
    /// The version, processor or layout is not known here.
    #[error("this link was made by a newer kdscope than this one")]
    Newer,
    /// A limit was passed.
    #[error(
        "a link holds at most {} characters, and {} bytes when unpacked",
        limits::LINK_LENGTH,
        limits::LINK_BYTES
    )]
    TooLong,
}

/// The fragment for a view, without its `#`.
pub fn encode(view: &View) -> Result<String, Error> {
    let payload = armour::wrap(&payload::write(view))?;
    Ok(match &view.embed {
        None => format!("v1/{payload}"),
        Some(Embed::Descriptor) => format!("v1/{payload}&embed"),
        Some(Embed::Word(id)) => format!("v1/{payload}&embed={id}"),
        Some(Embed::Part(part)) => format!("v1/{payload}&embed={}", part.id()),
    })
}

/// Reads a whole URL or its fragment, by itself or as the first link in a text.
pub fn decode(link: &str) -> Result<View, Error> {
    let alone = lone_fragment(link).map_or(Err(Error::NotALink), decode_fragment);
    alone.or_else(|error| {
        let found = find(link.lines());
        let first = found.iter().find(|view| view.is_ok());
        match first.or(found.first().filter(|_| error == Error::NotALink)) {
            Some(view) => view.clone(),
            None => Err(error),
        }
    })
}

/// Reads text that starts with `v1/`. Whatever follows the link is ignored.
fn decode_fragment(fragment: &str) -> Result<View, Error> {
    let (version, rest) = split_run(&fragment[1..], |c| c.is_ascii_digit());
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    let (payload, flags) = split_run(rest, |c| c.is_ascii_alphanumeric());
    match version {
        "1" => {}
        "" => return Err(Error::Damaged),
        _ => return Err(Error::Newer),
    }
    let mut view = payload::read(&armour::unwrap(payload)?)?;
    view.embed = flags
        .strip_prefix("&embed")
        .map(|flag| match flag.strip_prefix('=') {
            Some(word) => {
                Embed::named(split_run(word, |c| c.is_ascii_alphanumeric() || c == '_').0)
            }
            None => Embed::Descriptor,
        });
    Ok(view)
}

/// Whether the text is meant as a link, whole or not, or is a message that holds one link.
///
/// [`text::read`](crate::text::read) gives the descriptors of a text that holds several.
pub fn is_link(text: &str) -> bool {
    let holds_one = || {
        let mut views = find(text.lines());
        views.dedup();
        matches!(views[..], [Ok(_)])
    };
    lone_fragment(text).is_some() || text.len() <= limits::LINK_BYTES && holds_one()
}

fn split_run(text: &str, belongs: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

/// The fragment of a text that is one line, if it starts as ours do.
fn lone_fragment(link: &str) -> Option<&str> {
    let link = Some(link.trim()).filter(|link| !link.contains('\n'))?;
    let (fragment, is_marked) = link
        .rsplit_once('#')
        .map_or((link, false), |(_, fragment)| (fragment, true));
    let (version, rest) = split_run(fragment.strip_prefix('v')?, |c| c.is_ascii_digit());
    // The second is cut off before its slash.
    (rest.starts_with('/') && !version.is_empty() || is_marked && rest.is_empty())
        .then_some(fragment)
}
