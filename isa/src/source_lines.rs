//! The source lines of an address, from DWARF.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;

use gimli::{EndianSlice, LittleEndian, Reader, ReaderOffsetId};

/// Entries can share tables and strings, so a small file could ask for any amount of work.
const READS_PER_BYTE: usize = 64;
const FREE_READS: usize = 1 << 20;
/// A search for a string's end takes about this many bytes at the cost of one that is parsed.
const SEARCHED_PER_READ: usize = 16;
/// `addr2line` recurses into each inlined call.
const MOST_DEPTH: isize = 256;
/// An attribute may take no bytes, so the limit on reads does not bound them.
const MOST_ATTRIBUTES: usize = 256;

/// A place in the source: of an instruction, or of a call that was inlined.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Frame {
    /// The function that has the line, not demangled.
    pub function: Option<Arc<str>>,
    /// The path, with the directory of the compilation.
    pub file: Option<Arc<str>>,
    /// `None` for code that the compiler ascribes to no line.
    pub line: Option<u32>,
    /// Counted from 1.
    pub column: Option<u32>,
}

/// Why there are no source lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DwarfError {
    /// It cannot be parsed.
    Damaged,
    /// It would take too long to read.
    WorkLimit,
    /// An entry lies too deep, or has too many attributes.
    EntryLimit,
}

impl fmt::Display for DwarfError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged => f.write_str("the DWARF is damaged"),
            Self::WorkLimit => write!(
                f,
                "the DWARF would have to be read more than {READS_PER_BYTE} times over, which is the limit"
            ),
            Self::EntryLimit => write!(
                f,
                "an entry of the DWARF is past the limit of {MOST_DEPTH} levels or {MOST_ATTRIBUTES} attributes"
            ),
        }
    }
}

/// Looks up the addresses of one code object.
pub struct SourceLines<'a> {
    context: addr2line::Context<Metered<'a>>,
    allowance: Allowance,
    /// The names and paths that were met, by where `addr2line` has them and by their length.
    names: BTreeMap<(u64, usize), Arc<str>>,
}

impl<'a> SourceLines<'a> {
    /// The sections that it reads.
    pub const SECTIONS: &'static [&'static str] = &[
        ".debug_abbrev",
        ".debug_addr",
        ".debug_info",
        ".debug_line",
        ".debug_line_str",
        ".debug_ranges",
        ".debug_rnglists",
        ".debug_str",
        ".debug_str_offsets",
    ];

    /// `section` gives the contents for a name, decompressed and relocated. They are empty if the file has none.
    pub fn new(section: impl Fn(&str) -> &'a [u8]) -> Result<Self, DwarfError> {
        let size: usize = Self::SECTIONS.iter().map(|name| section(name).len()).sum();
        let reads = size.saturating_mul(READS_PER_BYTE);
        let allowance = Allowance(Rc::new(Cell::new(reads.saturating_add(FREE_READS))));
        let dwarf = gimli::Dwarf::load(|id| {
            Ok(Metered {
                bytes: EndianSlice::new(section(id.name()), LittleEndian),
                allowance: allowance.clone(),
            })
        });
        let blame = |_: gimli::Error| allowance.blame();
        let dwarf = dwarf.map_err(blame)?;
        if !has_modest_entries(&dwarf).map_err(blame)? {
            return Err(DwarfError::EntryLimit);
        }
        Ok(Self {
            context: addr2line::Context::from_dwarf(dwarf).map_err(blame)?,
            allowance,
            names: BTreeMap::new(),
        })
    }

    /// The innermost frame first, and last that of the function which holds the address. It is empty if no unit covers that.
    pub fn frames(&mut self, address: u64) -> Result<Vec<Frame>, DwarfError> {
        // `addr2line` passes over some errors, so a spent allowance may leave an answer that lacks parts.
        let frames = self.look_up(address).ok();
        let frames = frames.filter(|_| !self.allowance.is_spent());
        frames.ok_or_else(|| self.allowance.blame())
    }

    fn look_up(&mut self, address: u64) -> gimli::Result<Vec<Frame>> {
        let mut shared = |bytes: &[u8]| {
            let key = (bytes.as_ptr() as u64, bytes.len());
            if let Some(known) = self.names.get(&key) {
                return Ok(known.clone());
            }
            self.allowance.spend(bytes.len())?;
            let text = Arc::from(alloc::string::String::from_utf8_lossy(bytes));
            gimli::Result::Ok(self.names.entry(key).or_insert(text).clone())
        };
        let mut found = self.context.find_frames(address).skip_all_loads()?;
        let mut frames = Vec::new();
        while let Some(frame) = found.next()? {
            let (function, location) = (frame.function, frame.location.as_ref());
            let file = location.and_then(|it| it.file);
            frames.push(Frame {
                function: function.map(|it| shared(&it.name.bytes)).transpose()?,
                file: file.map(|it| shared(it.as_bytes())).transpose()?,
                line: location.and_then(|it| it.line),
                column: location.and_then(|it| it.column).filter(|&it| it > 0),
            });
        }
        Ok(frames)
    }
}

/// Going through every entry also finds the damage for which `addr2line` would skip a unit in silence.
fn has_modest_entries(dwarf: &gimli::Dwarf<Metered>) -> gimli::Result<bool> {
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let mut entries = unit.entries_raw(None)?;
        while !entries.is_empty() {
            if let Some(abbreviation) = entries.read_abbreviation()? {
                let attributes = abbreviation.attributes();
                if entries.next_depth() > MOST_DEPTH || attributes.len() > MOST_ATTRIBUTES {
                    return Ok(false);
                }
                entries.skip_attributes(attributes)?;
            }
        }
    }
    Ok(true)
}

/// How many more bytes may be read.
#[derive(Clone, Debug)]
struct Allowance(Rc<Cell<usize>>);

impl Allowance {
    fn spend(&self, bytes: usize) -> gimli::Result<()> {
        self.0.set(self.0.get().saturating_sub(bytes));
        match self.is_spent() {
            true => Err(gimli::Error::TooManyIterations),
            false => Ok(()),
        }
    }

    fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    fn blame(&self) -> DwarfError {
        match self.is_spent() {
            true => DwarfError::WorkLimit,
            false => DwarfError::Damaged,
        }
    }
}

/// Bytes whose reading is charged to an allowance.
#[derive(Clone, Debug)]
struct Metered<'a> {
    bytes: EndianSlice<'a, LittleEndian>,
    allowance: Allowance,
}

impl Reader for Metered<'_> {
    type Endian = LittleEndian;
    type Offset = usize;

    fn endian(&self) -> LittleEndian {
        LittleEndian
    }

    fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The slice's own method would lose its place, from which offsets are worked out.
    fn empty(&mut self) {
        self.bytes = self.bytes.range_from(self.len()..);
    }

    fn truncate(&mut self, len: usize) -> gimli::Result<()> {
        self.bytes.truncate(len)
    }

    fn offset_from(&self, base: &Self) -> usize {
        Reader::offset_from(&self.bytes, &base.bytes)
    }

    fn offset_id(&self) -> ReaderOffsetId {
        self.bytes.offset_id()
    }

    fn lookup_offset_id(&self, id: ReaderOffsetId) -> Option<usize> {
        self.bytes.lookup_offset_id(id)
    }

    fn find(&self, byte: u8) -> gimli::Result<usize> {
        self.allowance.spend(1)?;
        let found = Reader::find(&self.bytes, byte);
        let searched = found.unwrap_or(self.len());
        self.allowance.spend(searched / SEARCHED_PER_READ)?;
        found
    }

    fn skip(&mut self, len: usize) -> gimli::Result<()> {
        self.bytes.skip(len)
    }

    fn split(&mut self, len: usize) -> gimli::Result<Self> {
        Ok(Self {
            bytes: Reader::split(&mut self.bytes, len)?,
            allowance: self.allowance.clone(),
        })
    }

    fn to_slice(&self) -> gimli::Result<Cow<'_, [u8]>> {
        self.allowance.spend(self.len())?;
        self.bytes.to_slice()
    }

    fn to_string(&self) -> gimli::Result<Cow<'_, str>> {
        self.allowance.spend(self.len())?;
        Reader::to_string(&self.bytes)
    }

    fn to_string_lossy(&self) -> gimli::Result<Cow<'_, str>> {
        self.allowance.spend(self.len())?;
        Reader::to_string_lossy(&self.bytes)
    }

    fn read_slice(&mut self, buffer: &mut [u8]) -> gimli::Result<()> {
        self.allowance.spend(buffer.len())?;
        self.bytes.read_slice(buffer)
    }
}
