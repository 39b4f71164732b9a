//! A view to a URL fragment and back. `docs/links.md` specifies the format, which never changes.
#![no_std]

extern crate alloc;

mod code;
mod crash;
mod encoding;
mod excerpt;
mod finding;
mod listing;
mod loading;
mod payload;
mod privacy;
mod records;
mod site;
mod view;

use alloc::format;
use alloc::string::String;

pub use encoding::{pack, unpack};
pub use excerpt::Excerpt;
pub use finding::find;
use kdscope_model::limits;
pub use privacy::public_name;
pub use privacy::public_producer;
pub use site::{LOCAL_ADVICE, is_local, site_of, url};
pub use view::{Embed, Panel, Part, Side, View};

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

/// The fragment for a view, without its `#`. It holds none of the paths and addresses that the input had.
pub fn encode(view: &View) -> Result<String, Error> {
    let payload = encoding::encode(&payload::write(&view.public()))?;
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
    let mut view = payload::read(&encoding::decode(payload)?)?;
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
/// `kdscope_text::read` gives the descriptors of a text that holds several.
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
