//! ELF notes: what kinds there are, and the processor that v2 keeps in one.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;

use kdscope_model::limits;
use kdscope_model::metadata::Tree;
use kdscope_model::target::Target;
use memchr::memmem::find_iter;
use object::elf;

use crate::elf::{ElfFile, extent};
use crate::msgpack::{Document, Value};
use crate::region::{Parsed, label_at, little_endian, recover, text};
use crate::{Elf, Note, Notice, NoticeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoteKind {
    Version,
    Hsail,
    IsaVersion,
    Yaml,
    IsaName,
    PalRegisters,
    MessagePack,
    BuildId,
    Other,
}

pub struct RawNote<'a> {
    owner: &'a [u8],
    number: u32,
    /// Where `contents` is within the code object.
    pub offset: u64,
    pub contents: &'a [u8],
    document: OnceCell<Option<Document<'a>>>,
}

pub(super) fn read<'a>(file: &ElfFile<'a>, notices: &mut Vec<Notice>) -> Parsed<Vec<RawNote<'a>>> {
    file.region.want(sections(file))?;
    let mut notes = Vec::new();
    for section in file.of_type(elf::SHT_NOTE).take(limits::NOTE_SECTIONS) {
        let start = extent(section).0;
        let bytes = recover(file.contents(section, "a note section"))?.unwrap_or_else(|notice| {
            notices.push(Notice {
                kind: NoticeKind::Metadata,
                ..notice
            });
            &[]
        });
        let mut at = 0;
        while bytes.len().saturating_sub(at) >= 12 {
            let Some((note, next)) = note_at(bytes, at, start) else {
                let message = "damaged: a note runs past the end of its section";
                notices.push(
                    file.region
                        .notice(NoticeKind::Metadata, start + at as u64, message),
                );
                break;
            };
            if next > at + 12 {
                if notes.len() == limits::NOTES {
                    notices.push(past_limit(file, note.offset, limits::NOTES, "notes"));
                    return Ok(notes);
                }
                notes.push(note);
            }
            at = next;
        }
    }
    Ok(notes)
}

/// Says so if there are more note sections than are read.
pub(super) fn unread_sections(file: &ElfFile) -> Option<Notice> {
    let section = file.of_type(elf::SHT_NOTE).nth(limits::NOTE_SECTIONS)?;
    Some(past_limit(
        file,
        extent(section).0,
        limits::NOTE_SECTIONS,
        "note sections",
    ))
}

/// Under HSA the notes hold only metadata. Elsewhere they hold the shaders themselves.
fn past_limit(file: &ElfFile, offset: u64, limit: usize, what: &str) -> Notice {
    let kind = match file.header.e_ident.os_abi.0 {
        Elf::HSA => NoticeKind::Metadata,
        _ => NoticeKind::Unreadable,
    };
    let message = format!("it has more than {limit} {what}, which is the limit");
    file.region.notice(kind, offset, message)
}

/// Enough for a MessagePack note's header and the start of its first list.
const HEAD_BYTES: u64 = 48;

pub(super) fn sections<'a>(file: &ElfFile<'a>) -> impl Iterator<Item = (u64, u64)> + use<'a> {
    (file.of_type(elf::SHT_NOTE).take(limits::NOTE_SECTIONS)).map(extent)
}

/// What [`declared_kernels`] reads first.
pub(super) fn heads<'a>(file: &ElfFile<'a>) -> impl Iterator<Item = (u64, u64)> + use<'a> {
    sections(file).map(|(start, size)| (start, size.min(HEAD_BYTES)))
}

/// How many kernels the metadata lists, if there is any and that can be told without parsing it.
///
/// A section that is one MessagePack note, as nearly all are, says so in its first bytes.
pub(super) fn declared_kernels(file: &ElfFile) -> Parsed<Option<usize>> {
    let mut counts = Vec::new();
    for (start, size) in sections(file) {
        let read = |size| Ok(recover(file.region.bytes(start, size, ""))?.unwrap_or_default());
        let head = read(size.min(HEAD_BYTES))?;
        if let Some((header, contents)) = head.split_at_checked(20)
            && header[8..] == *b"\x20\0\0\0AMDGPU\0\0"
            && 20 + little_endian(&header[4..8]).next_multiple_of(4) == size
        {
            counts.push(listed_in_message_pack(contents));
            continue;
        }
        let (bytes, mut at) = (read(size)?, 0);
        while bytes.len().saturating_sub(at) >= 12 {
            let Some((note, next)) = note_at(bytes, at, start) else {
                return Ok(None);
            };
            counts.extend(match note.kind() {
                NoteKind::MessagePack => Some(listed_in_message_pack(note.contents)),
                NoteKind::Yaml => Some(Some(find_iter(note.contents, " SymbolName:").count())),
                _ => None,
            });
            at = next;
        }
    }
    let total = |a: Option<usize>, b: Option<usize>| a?.checked_add(b?);
    Ok(counts.into_iter().reduce(total).flatten())
}

/// LLVM sorts the keys, which puts the kernels first.
fn listed_in_message_pack(mut note: &[u8]) -> Option<usize> {
    rmp::decode::read_map_len(&mut note).ok()?;
    let mut list = note.strip_prefix(b"\xaeamdhsa.kernels")?;
    rmp::decode::read_array_len(&mut list).ok()?.try_into().ok()
}

/// The note at `at` of a section that begins at `start`, and where the next one is.
pub fn note_at(bytes: &[u8], at: usize, start: u64) -> Option<(RawNote<'_>, usize)> {
    let word = |index: usize| little_endian(&bytes[at + 4 * index..][..4]) as usize;
    let owner = bytes.get(at + 12..)?.get(..word(0))?;
    let contents_at = at + 12 + owner.len().next_multiple_of(4);
    let contents = bytes.get(contents_at..)?.get(..word(1))?;
    let note = RawNote {
        owner: label_at(owner, 0),
        number: word(2) as u32,
        offset: start + contents_at as u64,
        contents,
        document: OnceCell::new(),
    };
    Some((note, contents_at + contents.len().next_multiple_of(4)))
}

impl RawNote<'_> {
    pub fn kind(&self) -> NoteKind {
        match (self.owner, self.number) {
            (b"AMD", 1) => NoteKind::Version,
            (b"AMD", 2) => NoteKind::Hsail,
            (b"AMD", 3) => NoteKind::IsaVersion,
            (b"AMD", 10) => NoteKind::Yaml,
            (b"AMD", 11) => NoteKind::IsaName,
            (b"AMD", 12) => NoteKind::PalRegisters,
            (b"AMDGPU", 32) => NoteKind::MessagePack,
            (b"GNU", 3) => NoteKind::BuildId,
            _ => NoteKind::Other,
        }
    }

    fn word(&self, index: usize) -> u64 {
        self.contents
            .get(4 * index..4 * index + 4)
            .map_or(0, little_endian)
    }

    /// The target that an ISA note names.
    pub fn target(&self) -> Option<Target> {
        match self.kind() {
            NoteKind::IsaName => text(label_at(self.contents, 0)).parse().ok(),
            NoteKind::IsaVersion => {
                Target::with_isa_version([1, 2, 3].map(|at| self.word(at) as u32))
            }
            _ => None,
        }
    }

    /// Its contents as MessagePack, if they are whole.
    pub fn message_pack(&self) -> Option<Value<'_>> {
        let document = self.document.get_or_init(|| Document::parse(self.contents));
        document.as_ref().map(Document::root)
    }

    pub fn describe(&self) -> Note {
        let version = || format!("{}.{}", self.word(0), self.word(1));
        let (title, summary) = match self.kind() {
            NoteKind::Version => ("code object version", version()),
            NoteKind::Hsail => ("HSAIL version", version()),
            NoteKind::IsaVersion => {
                let target = self
                    .target()
                    .map_or_else(String::new, |target| format!(" ({target})"));
                (
                    "ISA version",
                    format!("{}.{}.{}{target}", self.word(1), self.word(2), self.word(3)),
                )
            }
            NoteKind::Yaml => ("metadata (YAML)", String::new()),
            NoteKind::IsaName => ("ISA name", text(label_at(self.contents, 0))),
            NoteKind::PalRegisters => (
                "PAL registers",
                format!("{} pairs", self.contents.len() / 8),
            ),
            NoteKind::MessagePack => (
                "metadata (MessagePack)",
                self.message_pack()
                    .map_or_else(|| "damaged".into(), summarize),
            ),
            NoteKind::BuildId => (
                "build id",
                base16ct::lower::encode_string(&self.contents[..self.contents.len().min(64)]),
            ),
            NoteKind::Other => ("unknown note", String::new()),
        };
        Note {
            owner: text(self.owner),
            kind: self.number,
            size: self.contents.len() as u32,
            title: title.into(),
            summary,
        }
    }
}

/// The top-level keys, with short values spelt out and lists counted.
fn summarize(root: Value) -> String {
    let part = |(key, value): (Value, Value)| match value.length() {
        Some(count) if !key.label().ends_with("version") => format!("{}: {count}", key.label()),
        _ => format!("{}: {}", key.label(), value.label()),
    };
    root.entries()
        .take(16)
        .map(part)
        .collect::<Vec<_>>()
        .join("; ")
}
