//! YAML as a tree: code object v2's note, and every kind of metadata in text.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::Tree;
use crate::limits;

pub(crate) enum Yaml<'a> {
    /// A scalar without quotes, which may spell a number or a boolean.
    Plain(Cow<'a, str>),
    /// The same if it starts with a digit, and how many characters of the text come before it.
    Number(Cow<'a, str>, usize),
    /// A scalar that is quoted or tagged as a string.
    Text(Cow<'a, str>),
    List(Vec<Yaml<'a>>),
    /// Keys and values in turn.
    Map(Vec<Yaml<'a>>),
}

impl<'a> Yaml<'a> {
    pub const NOTHING: Self = Self::Text(Cow::Borrowed(""));

    /// The first document in `text`, unless it is damaged or past a limit.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut open: Vec<Self> = Vec::new();
        for event in Parser::new_from_str(text).take(limits::YAML_VALUES) {
            let (event, span) = event.ok()?;
            let value = match event {
                Event::Scalar(text, ScalarStyle::Plain, _, None)
                    if text.starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    Self::Number(text, span.start.index())
                }
                Event::Scalar(text, ScalarStyle::Plain, _, None) => Self::Plain(text),
                Event::Scalar(text, ..) => Self::Text(text),
                Event::Alias(_) | Event::StreamEnd => Self::NOTHING,
                Event::MappingEnd | Event::SequenceEnd => open.pop()?,
                _ if open.len() > limits::YAML_DEPTH => return None,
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
                _ => return Some(value),
            }
        }
        None
    }

    /// The same tree, free of the text that it was parsed from.
    pub fn into_owned(self) -> Yaml<'static> {
        let owned = |children: Vec<Self>| children.into_iter().map(Self::into_owned).collect();
        match self {
            Self::Plain(text) => Yaml::Plain(text.into_owned().into()),
            Self::Number(text, at) => Yaml::Number(text.into_owned().into(), at),
            Self::Text(text) => Yaml::Text(text.into_owned().into()),
            Self::List(items) => Yaml::List(owned(items)),
            Self::Map(children) => Yaml::Map(owned(children)),
        }
    }

    fn plain(&self) -> Option<&str> {
        match self {
            Self::Plain(text) | Self::Number(text, _) => Some(text),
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
            Yaml::Plain(text) | Yaml::Number(text, _) | Yaml::Text(text) => text.as_bytes(),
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
