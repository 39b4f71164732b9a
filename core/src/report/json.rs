//! JSON, one object a descriptor. `docs/cli.md` lists the keys.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Display, Write};

use super::assumptions;
use crate::analysis::{self, Finding};
use crate::descriptor::{Descriptor, ProcessorSource, printable};
use crate::layout::Layout;
use crate::target::Target;

/// Which keys an object has, beyond those that name the descriptor and give its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keys {
    /// None.
    List,
    /// The findings.
    Check,
    /// The fields, resources and findings.
    Show,
}

/// The object that `kdscope show --json` prints, without a line end.
pub fn json(descriptor: &Descriptor) -> String {
    let mut line = String::new();
    write_json(&mut line, descriptor, Keys::Show, "", &[]);
    line
}

/// Appends a descriptor's object. `place` is where in a file it came from, and `notes` what reading a text assumed.
pub fn write_json(
    out: &mut String,
    descriptor: &Descriptor,
    keys: Keys,
    place: &str,
    notes: &[String],
) {
    let facts = &descriptor.facts;
    let mut object = Object::open(out);
    object.identity(
        &facts.name,
        descriptor.target,
        facts.processor,
        descriptor.layout(),
        place,
    );
    object.text("bytes", &descriptor.hex());
    let guessed = assumptions(descriptor);
    let guessed = guessed
        .iter()
        .map(|assumption| &assumption.message)
        .chain(notes);
    object.list("assumptions", guessed, |out, message| quote(out, message));
    if keys == Keys::Show {
        object.list("fields", descriptor.slots(), |out, slot| {
            let mut field = Object::open(out);
            field.text("id", &slot.id());
            field.number("bit", Some(slot.bits().start));
            field.number("width", Some(slot.width));
            field.number("value", descriptor.value(&slot));
            field.text("meaning", &descriptor.meaning(&slot));
        });
        write_resources(object.key("resources"), descriptor);
    }
    if keys != Keys::List {
        object.findings(analysis::check(descriptor));
    }
}

/// Appends the object of a kernel that a code object's metadata lists but its symbols lack.
pub fn write_missing_json(out: &mut String, name: &str, object: &crate::binary::CodeObject) {
    let is_v2 = object
        .elf
        .as_ref()
        .is_some_and(|elf| elf.flags.code_object_version == Some(2));
    let layout = if is_v2 {
        Layout::AmdKernelCode
    } else {
        Layout::KernelDescriptor
    };
    let mut line = Object::open(out);
    line.identity(
        name,
        object.target,
        object.processor,
        layout,
        &object.location.place,
    );
    line.text("bytes", "");
    line.key("assumptions").push_str("[]");
    line.findings(Vec::from([analysis::missing_descriptor(name)]));
}

fn write_resources(out: &mut String, descriptor: &Descriptor) {
    let resources = analysis::resources(descriptor);
    let mut object = Object::open(out);
    object.number("wave_size", resources.wave_size);
    object.number("vgprs", resources.vgprs);
    object.number("sgprs", resources.sgprs);
    object.number("lds_bytes", resources.lds_bytes);
    object.number("scratch_bytes", resources.scratch_bytes);
    object.number("occupancy", resources.occupancy);
}

/// An open JSON object, which closes when dropped.
struct Object<'a> {
    out: &'a mut String,
    separator: &'static str,
}

impl Drop for Object<'_> {
    fn drop(&mut self) {
        self.out.push('}');
    }
}

impl<'a> Object<'a> {
    fn open(out: &'a mut String) -> Self {
        out.push('{');
        Self {
            out,
            separator: "\"",
        }
    }

    fn key(&mut self, key: &str) -> &mut String {
        self.out.extend([self.separator, key, "\":"]);
        self.separator = ",\"";
        self.out
    }

    fn text(&mut self, key: &str, text: &str) {
        quote(self.key(key), text);
    }

    fn number(&mut self, key: &str, number: Option<impl Display>) {
        match number {
            Some(number) => _ = write!(self.key(key), "{number}"),
            None => self.key(key).push_str("null"),
        }
    }

    fn list<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut String, T),
    ) {
        self.key(key).push('[');
        for (index, item) in items.into_iter().enumerate() {
            self.out.push_str(if index == 0 { "" } else { "," });
            write(self.out, item);
        }
        self.out.push(']');
    }

    fn identity(
        &mut self,
        name: &str,
        target: Target,
        source: ProcessorSource,
        layout: Layout,
        place: &str,
    ) {
        self.text("name", name);
        if let ProcessorSource::Unknown(_) = source {
            self.key("processor").push_str("null");
            self.key("target").push_str("null");
        } else {
            self.text("processor", target.processor.name);
            _ = write!(self.key("target"), "\"{target}\"");
        }
        self.text("layout", layout.id());
        self.text("place", place);
    }

    fn findings(&mut self, findings: Vec<Finding>) {
        self.list("findings", findings, |out, finding| {
            let mut object = Object::open(out);
            object.text("id", finding.id);
            object.text("severity", finding.severity.name());
            object.text("message", &finding.message);
        });
    }
}

/// How many bytes at the start of `text` are ASCII that needs no escape.
fn plain_length(text: &[u8]) -> usize {
    let is_suspect = |byte: u8| !(b' '..0x7f).contains(&byte) | (byte == b'"') | (byte == b'\\');
    // With no early exit a block is tested in a few instructions, and names are most of a listing.
    let is_plain = |block: &&[u8; 16]| {
        block
            .iter()
            .fold(0, |any, &byte| any | u8::from(is_suspect(byte)))
            == 0
    };
    let blocks = 16 * text.as_chunks().0.iter().take_while(is_plain).count();
    blocks
        + text[blocks..]
            .iter()
            .take_while(|&&byte| !is_suspect(byte))
            .count()
}

/// Escapes more than JSON demands: whatever could steer a terminal, too.
fn quote(out: &mut String, mut text: &str) {
    out.push('"');
    loop {
        let (plain, rest) = text.split_at(plain_length(text.as_bytes()));
        out.push_str(plain);
        let character;
        (character, text) = rest.split_at(rest.ceil_char_boundary(1));
        match character {
            "" => return out.push('"'),
            "\"" | "\\" => out.extend(["\\", character]),
            _ if printable(character) == character => out.push_str(character),
            _ => character
                .encode_utf16()
                .for_each(|unit| _ = write!(out, "\\u{unit:04x}")),
        }
    }
}
