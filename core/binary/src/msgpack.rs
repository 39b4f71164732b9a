//! MessagePack read in place: no tree, no deep recursion, and each integer knows where it is stored.

use alloc::vec::Vec;

use kdscope_model::limits;
use kdscope_model::metadata::Tree;
use rmp::Marker;

use super::storage::Cell;

/// A value within a document that is known to be whole.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a [u8],
    at: usize,
    outline: &'a [(usize, usize)],
}

/// A document that was walked once, to see that it is whole and where its large values end.
///
/// Stepping over those then takes no second walk, and they are most of a library's metadata.
pub(super) struct Document<'a> {
    bytes: &'a [u8],
    /// The start and end of each map and list down to [`OUTLINE_DEPTH`], by their starts.
    outline: Vec<(usize, usize)>,
}

/// The root, its kernels, one kernel, and its arguments.
const OUTLINE_DEPTH: usize = 4;

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut outline = Vec::new();
        Value::start_of(bytes).outline(OUTLINE_DEPTH, &mut outline)?;
        Some(Self { bytes, outline })
    }

    pub fn root(&self) -> Value<'_> {
        Value {
            outline: &self.outline,
            ..Value::start_of(self.bytes)
        }
    }
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// A value's marker and length fields.
struct Head {
    marker: Marker,
    /// Where its own bytes start and end. Its children follow.
    body: usize,
    end: usize,
    children: u64,
}

impl<'a> Value<'a> {
    /// The first value in `document`, if all of it is there.
    pub fn parse(document: &'a [u8]) -> Option<Self> {
        let root = Self::start_of(document);
        root.next().map(|_| root)
    }

    fn start_of(document: &'a [u8]) -> Self {
        Self {
            document,
            at: 0,
            outline: &[],
        }
    }

    /// As [`Self::next`], and notes where it and the values in it end.
    fn outline(mut self, depth: usize, outline: &mut Vec<(usize, usize)>) -> Option<Self> {
        let (head, place) = (self.head()?, outline.len());
        if head.children == 0 || place as u64 >= limits::ENTRIES {
            return self.walk();
        }
        outline.push((self.at, 0));
        if depth == 1 {
            self = self.walk()?;
        } else {
            self.at = head.end;
            for _ in 0..head.children {
                self = self.outline(depth - 1, outline)?;
            }
        }
        outline[place].1 = self.at;
        Some(self)
    }

    #[inline(always)]
    fn head(self) -> Option<Head> {
        use Marker::*;
        let marker = Marker::from_u8(*self.document.get(self.at)?);
        let start = self.at + 1;
        let length = |size: usize| self.document.get(start..start + size).map(big_endian);
        let (prefix, size, children) = match marker {
            FixStr(size) => (0, size.into(), 0),
            FixPos(_) | FixNeg(_) | Null | True | False => (0, 0, 0),
            FixMap(count) => (0, 0, 2 * u64::from(count)),
            FixArray(count) => (0, 0, count.into()),
            U8 | I8 => (0, 1, 0),
            U16 | I16 | FixExt1 => (0, 2, 0),
            U32 | I32 | F32 => (0, 4, 0),
            U64 | I64 | F64 => (0, 8, 0),
            FixExt2 => (1, 2, 0),
            FixExt4 => (1, 4, 0),
            FixExt8 => (1, 8, 0),
            FixExt16 => (1, 16, 0),
            Str8 | Bin8 => (1, length(1)?, 0),
            Str16 | Bin16 => (2, length(2)?, 0),
            Str32 | Bin32 => (4, length(4)?, 0),
            Ext8 => (2, length(1)?, 0),
            Ext16 => (3, length(2)?, 0),
            Ext32 => (5, length(4)?, 0),
            Array16 => (2, 0, length(2)?),
            Array32 => (4, 0, length(4)?),
            Map16 => (2, 0, 2 * length(2)?),
            Map32 => (4, 0, 2 * length(4)?),
            Reserved => return None,
        };
        let body = start + prefix;
        let end = body.checked_add(size.try_into().ok()?)?;
        (end <= self.document.len()).then_some(Head {
            marker,
            body,
            end,
            children,
        })
    }

    /// How many bytes of the document follow this value.
    pub fn bytes_after(self) -> usize {
        self.next().map_or(0, |next| self.document.len() - next.at)
    }

    /// What follows this value and its children.
    #[inline]
    fn next(self) -> Option<Self> {
        let at = match self.head()? {
            Head {
                children: 0, end, ..
            } => end,
            _ => match self
                .outline
                .binary_search_by_key(&self.at, |&(start, _)| start)
            {
                Ok(place) => self.outline[place].1,
                Err(_) => return self.walk(),
            },
        };
        Some(Self { at, ..self })
    }

    fn walk(mut self) -> Option<Self> {
        let mut left = 1u64;
        while left > 0 {
            let head = self.head()?;
            left = (left - 1).checked_add(head.children)?;
            self.at = head.end;
        }
        Some(self)
    }

    fn children(self, wanted: fn(Marker) -> bool) -> impl Iterator<Item = Self> {
        let head = self.head().filter(|head| wanted(head.marker));
        let (at, count) = head.map_or((0, 0), |head| (head.end, head.children));
        let mut child = Self { at, ..self };
        (0..count).map_while(move |index| {
            if index > 0 {
                child = child.next()?;
            }
            Some(child)
        })
    }

    /// Where an integer is stored, given the offset of the document.
    pub fn cell(self, offset: u64) -> Option<Cell> {
        use Marker::*;
        let head = self.head()?;
        let size = (head.end - head.body) as u8;
        let (at, size, bits) = match head.marker {
            FixPos(_) => (self.at, 1, 7),
            U8 | U16 | U32 | U64 => (head.body, size, size * 8),
            I8 | I16 | I32 | I64 => (head.body, size, size * 8 - 1),
            _ => return None,
        };
        Some(Cell {
            offset: offset + at as u64,
            size,
            bits,
            big_endian: true,
        })
    }

    /// Where it starts in the document.
    pub fn offset(self) -> usize {
        self.at
    }

    /// Its bytes as they are stored, without its children's.
    pub fn encoded(self) -> &'a [u8] {
        (self.head()).map_or(&[], |head| &self.document[self.at..head.end])
    }

    /// This value and every one within it, in the document's order.
    pub fn flattened(self) -> impl Iterator<Item = Self> {
        let end = self.next().map_or(0, |next| next.at);
        core::iter::successors(Some(self), move |value| {
            let at = value.head()?.end;
            (at < end).then_some(Self { at, ..self })
        })
    }
}

impl<'a> Tree<'a> for Value<'a> {
    fn items(self) -> impl Iterator<Item = Self> {
        self.children(is_array)
    }

    fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(is_map);
        core::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    fn may_mention(self, text: &str) -> bool {
        let own = self.next().map(|next| &self.document[self.at..next.at]);
        own.is_some_and(|own| memchr::memmem::find(own, text.as_bytes()).is_some())
    }

    fn is_map(self) -> bool {
        self.head().is_some_and(|head| is_map(head.marker))
    }

    fn length(self) -> Option<u64> {
        self.head()
            .filter(|head| is_array(head.marker))
            .map(|head| head.children)
    }

    fn bytes(self) -> &'a [u8] {
        match self.head() {
            Some(Head {
                marker: Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32,
                body,
                end,
                ..
            }) => &self.document[body..end],
            _ => &[],
        }
    }

    fn integer(self) -> Option<u64> {
        let cell = self.cell(0)?;
        let value = big_endian(&self.document[cell.offset as usize..][..cell.size.into()]);
        (value.checked_shr(cell.bits.into()).unwrap_or(0) == 0).then_some(value)
    }

    fn flag(self) -> Option<bool> {
        match self.head()?.marker {
            Marker::True => Some(true),
            Marker::False => Some(false),
            _ => Some(self.integer()? != 0),
        }
    }
}

fn is_array(marker: Marker) -> bool {
    matches!(
        marker,
        Marker::FixArray(_) | Marker::Array16 | Marker::Array32
    )
}

fn is_map(marker: Marker) -> bool {
    matches!(marker, Marker::FixMap(_) | Marker::Map16 | Marker::Map32)
}
