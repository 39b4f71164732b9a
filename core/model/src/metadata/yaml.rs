//! YAML as a tree: code object v2's note, and every kind of metadata in text.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::Tree;
use crate::limits;

pub enum Yaml<'a> {
    /// A scalar without quotes, which may spell a number or a boolean.
    Plain(Cow<'a, str>),
    /// The same as the parser found it, with its offset in the text.
    Located(Cow<'a, str>, usize),
    /// A scalar that is quoted or tagged as a string.
    Text(Cow<'a, str>),
    List(Vec<Yaml<'a>>),
    /// Keys and values in turn.
    Map(Vec<Yaml<'a>>),
}

/// Why a document was not parsed. It displays as what follows "the note".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum YamlError {
    #[error("is damaged")]
    Damaged,
    #[error("is past the limit of {0} keys and values")]
    TooLarge(usize),
    #[error("is past the limit of {} levels of nesting", limits::YAML_DEPTH)]
    TooDeep,
}

impl<'a> Yaml<'a> {
    pub const NOTHING: Self = Self::Text(Cow::Borrowed(""));

    /// The first document in `text`, unless it is damaged or past a limit.
    pub fn parse(text: &'a str) -> Option<Self> {
        Self::parse_up_to(limits::YAML_VALUES, text).ok()
    }

    /// The first document in `text`, which may have `most` keys and values.
    pub fn parse_up_to(most: usize, text: &'a str) -> Result<Self, YamlError> {
        let mut open: Vec<Self> = Vec::new();
        // The parser counts characters.
        let mut offsets = text.char_indices().enumerate();
        let is_ascii = text.is_ascii();
        let mut offset_of = |index: usize| match is_ascii {
            true => index,
            false => (offsets.find(|it| it.0 >= index)).map_or(text.len(), |(_, (at, _))| at),
        };
        for (count, event) in Parser::new_from_str(text).enumerate() {
            if count == most {
                return Err(YamlError::TooLarge(most));
            }
            let (event, span) = event.map_err(|_| YamlError::Damaged)?;
            let value = match event {
                Event::Scalar(text, ScalarStyle::Plain, _, None) => {
                    Self::Located(text, offset_of(span.start.index()))
                }
                Event::Scalar(text, ..) => Self::Text(text),
                Event::Alias(_) | Event::StreamEnd => Self::NOTHING,
                Event::MappingEnd | Event::SequenceEnd => open.pop().ok_or(YamlError::Damaged)?,
                _ if open.len() > limits::YAML_DEPTH => return Err(YamlError::TooDeep),
                Event::MappingStart(..) => {
                    open.push(Self::Map(Vec::new()));
                    continue;
                }
                Event::SequenceStart(..) => {
                    open.push(Self::List(Vec::new()));
                    continue;
                }
                _ => continue,
            };
            match open.last_mut() {
                Some(Self::List(children) | Self::Map(children)) => children.push(value),
                _ => return Ok(value),
            }
        }
        Err(YamlError::Damaged)
    }

    /// The same tree, free of the text that it was parsed from.
    pub fn into_owned(self) -> Yaml<'static> {
        let owned = |children: Vec<Self>| children.into_iter().map(Self::into_owned).collect();
        match self {
            Self::Plain(text) => Yaml::Plain(text.into_owned().into()),
            Self::Located(text, at) => Yaml::Located(text.into_owned().into(), at),
            Self::Text(text) => Yaml::Text(text.into_owned().into()),
            Self::List(items) => Yaml::List(owned(items)),
            Self::Map(children) => Yaml::Map(owned(children)),
        }
    }

    fn plain(&self) -> Option<&str> {
        match self {
            Self::Plain(text) | Self::Located(text, _) => Some(text),
            _ => None,
        }
    }
}

impl<'a> Tree<'a> for &'a Yaml<'a> {
    fn items(self) -> impl Iterator<Item = Self> {
        match self {
            Yaml::List(items) => items.iter(),
            _ => [].iter(),
        }
    }

    fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let children = match self {
            Yaml::Map(children) => &children[..],
            _ => &[],
        };
        children
            .as_chunks()
            .0
            .iter()
            .map(|[key, value]| (key, value))
    }

    fn is_map(self) -> bool {
        matches!(self, Yaml::Map(_))
    }

    fn length(self) -> Option<u64> {
        match self {
            Yaml::List(items) => Some(items.len() as u64),
            _ => None,
        }
    }

    fn bytes(self) -> &'a [u8] {
        match self {
            Yaml::Plain(text) | Yaml::Located(text, _) | Yaml::Text(text) => text.as_bytes(),
            _ => &[],
        }
    }

    fn integer(self) -> Option<u64> {
        let text = self.plain()?;
        match text.split_at_checked(2) {
            Some(("0x" | "0X", digits)) => u64::from_str_radix(digits, 16).ok(),
            _ => text.parse().ok(),
        }
    }

    fn flag(self) -> Option<bool> {
        match self.plain()? {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            _ => Some(self.integer()? != 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_past_the_limit_is_told_from_a_damaged_one() {
        let error = |most, text| Yaml::parse_up_to(most, text).err();
        assert_eq!(error(5, "[1, 2, 3, 4, 5, 6]"), Some(YamlError::TooLarge(5)));
        assert_eq!(error(50, "[1, 2, 3, 4, 5, 6"), Some(YamlError::Damaged));
        assert_eq!(error(50, "[1, 2, 3, 4, 5, 6]"), None);
    }
}
