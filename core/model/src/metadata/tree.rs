use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::limits;

const LABEL_ITEMS: usize = 8;

/// A map, list or scalar of a metadata document.
///
/// Asking a value for what it is not gives nothing rather than an error, so that one odd value spoils only itself.
pub trait Tree<'a>: Copy {
    /// The items of a list.
    fn items(self) -> impl Iterator<Item = Self>;

    /// The keys and values of a map.
    fn entries(self) -> impl Iterator<Item = (Self, Self)>;

    fn is_map(self) -> bool;

    /// The number of items, if this is a list.
    fn length(self) -> Option<u64>;

    /// A string's bytes; empty for a map or a list.
    fn bytes(self) -> &'a [u8];

    /// An integer that is not negative.
    fn integer(self) -> Option<u64>;

    /// A boolean, which LLVM sometimes writes as an integer.
    fn flag(self) -> Option<bool>;

    /// False only if no string within it has this text. It is quicker than looking at each.
    fn may_mention(self, _text: &str) -> bool {
        true
    }

    fn get(self, key: &str) -> Option<Self> {
        self.entries()
            .find(|(name, _)| name.bytes() == key.as_bytes())
            .map(|(_, value)| value)
    }

    fn count(self) -> Option<u32> {
        self.integer()?.try_into().ok()
    }

    /// A string that is not empty.
    fn text(self) -> Option<&'a str> {
        str::from_utf8(self.bytes())
            .ok()
            .filter(|text| !text.is_empty())
    }

    /// A string, with any damaged characters replaced.
    fn string(self) -> String {
        let bytes = self.bytes();
        // The strict check is several times faster, and names are most of what the metadata holds.
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), String::from)
    }

    /// A string as short text.
    fn name(self) -> String {
        let bytes = self.bytes();
        String::from_utf8_lossy(&bytes[..bytes.len().min(limits::LABEL_BYTES)]).into()
    }

    /// Whether [`Self::label`] shows every item, if this is a list.
    fn fits_label(self) -> bool {
        let is_scalar = |item: Self| !item.is_map() && item.length().is_none();
        self.length()
            .is_none_or(|length| length <= LABEL_ITEMS as u64 && self.items().all(is_scalar))
    }

    /// A scalar, or a short list of them, as short text.
    fn label(self) -> String {
        let scalar = |value: Self| match (value.integer(), value.flag()) {
            (Some(number), _) => number.to_string(),
            (_, Some(flag)) => flag.to_string(),
            _ => value.name(),
        };
        match self.length() {
            Some(_) => {
                let items: Vec<String> = self.items().take(LABEL_ITEMS).map(scalar).collect();
                items.join(", ")
            }
            None => scalar(self),
        }
    }
}
