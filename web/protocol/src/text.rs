//! How the worker reads a text.

use kdscope_model::limits;
use kdscope_model::listing::CodeDetail;
use kdscope_text::{self as text, Error, Options, Paste};

/// A text is read only once, so it gets all that the page may come to show of its code.
pub fn read_text(source: &str, mut options: Options) -> Result<Box<Paste>, Error> {
    options.code_detail = match source.len() <= limits::LISTED_TEXT_BYTES {
        true => CodeDetail::Listing,
        false => CodeDetail::Figures,
    };
    text::read(source, &options).map(Box::new)
}
