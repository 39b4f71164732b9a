//! JSON, one object a descriptor. `docs/cli.md` lists the keys.

mod columns;
mod details;
mod launch;
mod listing;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use columns::Cells;
pub use columns::change_json;
use details::Details;
use kdscope_binary::CodeObject;
use kdscope_library::{COLUMNS, Column, Names, Row, Summary};
use kdscope_model::analysis::{self, Answer, Finding, Kernel, Promise};
use kdscope_model::descriptor::{Citation, Descriptor, Origin, ProcessorSource, printable};
use kdscope_model::layout::{Layout, Slot};
use kdscope_model::listing::Listing;
use kdscope_model::target::Target;
use serde::{Serialize, Serializer};

use super::assumptions;

/// Which keys an object has, beyond those that name the descriptor and give its bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keys {
    /// None.
    #[default]
    List,
    /// What the code uses, and the findings.
    Check,
    /// Those, every column, and all else that `show` prints.
    Show,
}

/// The object that `kdscope show --json` prints, without a line end.
pub fn json(descriptor: &Descriptor) -> String {
    let mut line = String::new();
    JsonLine::new(Keys::Show).write(&mut line, descriptor);
    line
}

/// What goes into a descriptor's object, besides what the descriptor knows.
#[derive(Clone, Copy, Debug, Default)]
pub struct JsonLine<'a> {
    keys: Keys,
    /// The file that holds it, if that is worth a key.
    pub file: Option<&'a str>,
    /// Where in the file.
    pub place: &'a str,
    /// What reading a text assumed.
    pub notes: &'a [String],
    /// Its row, and the columns to add.
    pub columns: Option<(&'a Row, &'a [&'static Column])>,
    /// The rules whose findings are marked as accepted.
    pub allowed: &'a [String],
    /// Its instructions and loops, to add. They take the key of the column `instructions`.
    pub listing: Option<&'a Listing>,
}

impl JsonLine<'_> {
    /// An object with these keys.
    pub fn new(keys: Keys) -> Self {
        Self {
            keys,
            ..Self::default()
        }
    }

    /// Appends a descriptor's object.
    pub fn write(&self, out: &mut String, descriptor: &Descriptor) {
        let (facts, is_whole) = (&descriptor.facts, self.keys == Keys::Show);
        let target = known(descriptor.target, facts.processor);
        let guessed = assumptions(descriptor);
        let messages = guessed.iter().map(|assumption| &assumption.message);
        let fields = || {
            let slots = descriptor.slots();
            slots.iter().map(|it| Field::of(descriptor, it)).collect()
        };
        let findings = (self.keys != Keys::List).then(|| analysis::check(descriptor));
        let every_column = findings.as_ref().filter(|_| is_whole).map(|findings| {
            let summary = Summary::checked(descriptor, findings);
            let row = Names::default().row(self.file.unwrap_or("").into(), descriptor, summary);
            (row, Vec::from_iter(COLUMNS))
        });
        let columns = every_column.as_ref().map(|(row, all)| (row, &all[..]));
        let lacks_its_bytes = !descriptor.contents().has_bits() && !descriptor.bytes().is_empty();
        let line = Line {
            name: &facts.name,
            processor: target.map(|target| target.processor.name),
            target,
            target_assumed: (facts.processor == ProcessorSource::Assumed).then_some(true),
            layout: descriptor.layout().id(),
            file: self.file,
            place: self.place,
            bytes: &descriptor.hex(),
            assumptions: messages.chain(self.notes).collect(),
            cells: columns.or(self.columns).map(|(row, columns)| Cells {
                row,
                columns,
                taken: match self.file {
                    Some(_) if self.listing.is_some() => {
                        &["name", "target", "file", "instructions"]
                    }
                    None if self.listing.is_some() => &["name", "target", "instructions"],
                    Some(_) => &["name", "target", "file"],
                    None => &["name", "target"],
                },
            }),
            fields: is_whole.then(fields),
            resources: is_whole.then(|| Resources::of(descriptor)),
            code: (self.keys != Keys::List).then(|| Code::of(descriptor)),
            verdicts: findings
                .as_ref()
                .map(|findings| Verdicts::of(descriptor, findings)),
            launch: findings.as_ref().map(|it| launch::Keys::of(descriptor, it)),
            findings: findings.map(|findings| Found::each(findings, self.allowed)),
            metadata: (facts.metadata.as_ref())
                .filter(|it| !is_whole && (it.origin != Origin::Note || lacks_its_bytes))
                .map(details::metadata),
            details: is_whole.then(|| Details::of(descriptor)),
            listing: self.listing.map(listing::Keys::of),
        };
        append(out, &line);
    }

    /// Appends the object of a kernel that a code object's metadata lists but its symbols lack.
    pub fn write_missing(&self, out: &mut String, name: &str, object: &CodeObject) {
        let elf = object.elf.as_ref();
        let layout = match elf.and_then(|elf| elf.flags.code_object_version) {
            Some(2) => Layout::AmdKernelCode,
            _ => Layout::KernelDescriptor,
        };
        let target = known(object.target, object.processor);
        let findings = [analysis::missing_descriptor(name)].into();
        let line = Line {
            name,
            processor: target.map(|target| target.processor.name),
            target,
            layout: layout.id(),
            file: self.file,
            place: self.place,
            code: Some(None),
            verdicts: Some(Verdicts::UNKNOWN),
            findings: Some(Found::each(findings, self.allowed)),
            ..Line::default()
        };
        append(out, &line);
    }
}

/// The target, unless it only stands in for an unknown one.
fn known(target: Target, source: ProcessorSource) -> Option<Target> {
    (!matches!(source, ProcessorSource::Unknown(_))).then_some(target)
}

#[derive(Default, Serialize)]
struct Line<'a> {
    name: &'a str,
    processor: Option<&'a str>,
    #[serde(serialize_with = "target_id")]
    target: Option<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target_assumed: Option<bool>,
    layout: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    place: &'a str,
    bytes: &'a str,
    assumptions: Vec<&'a String>,
    #[serde(flatten)]
    cells: Option<Cells<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Vec<Field>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Resources>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Option<Code>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdicts: Option<Verdicts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Found>>,
    #[serde(flatten)]
    launch: Option<launch::Keys>,
    /// Counts from a text are all that there is of their entry, so every line has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<serde_json::Value>,
    #[serde(flatten)]
    details: Option<Details<'a>>,
    #[serde(flatten)]
    listing: Option<listing::Keys<'a>>,
}

fn target_id<S: Serializer>(target: &Option<Target>, to: S) -> Result<S::Ok, S::Error> {
    match target {
        Some(target) => to.collect_str(target),
        None => to.serialize_none(),
    }
}

/// Escapes more than JSON demands: whatever could steer a terminal, too.
fn append(out: &mut String, object: &impl Serialize) {
    let json = serde_json::to_string(object).expect("every key is a string");
    let mut copied = 0;
    // In UTF-8, every such character that JSON lets through starts with one of these bytes.
    for at in memchr::memchr3_iter(0x7f, 0xc2, 0xe2, json.as_bytes()) {
        let character = &json[at..json.ceil_char_boundary(at + 1)];
        if printable(character) != character {
            out.push_str(&json[copied..at]);
            (character.encode_utf16()).for_each(|unit| _ = write!(out, "\\u{unit:04x}"));
            copied = at + character.len();
        }
    }
    out.push_str(&json[copied..]);
}

#[derive(Serialize)]
struct Field {
    id: String,
    bit: usize,
    width: usize,
    value: Option<u64>,
    /// jq and JavaScript round a number past 2^53.
    value_hex: Option<String>,
    meaning: String,
    /// The text left its directive out.
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    is_default: bool,
}

impl Field {
    fn of(descriptor: &Descriptor, slot: &Slot) -> Self {
        let value = descriptor.value(slot);
        Self {
            id: slot.id(),
            bit: slot.bits().start,
            width: slot.width,
            value,
            value_hex: value.map(|value| format!("{value:#x}")),
            meaning: descriptor.meaning(slot),
            is_default: descriptor.is_default(slot),
        }
    }
}

#[derive(Serialize)]
struct Resources {
    wave_size: Option<u32>,
    vgprs: Option<u32>,
    sgprs: Option<u32>,
    lds_bytes: Option<u32>,
    scratch_bytes: Option<u32>,
    occupancy: Option<u32>,
    resident_waves: Option<u32>,
    occupancy_is_upper_bound: bool,
}

impl Resources {
    fn of(descriptor: &Descriptor) -> Self {
        let resources = analysis::resources(descriptor);
        Self {
            wave_size: resources.wave_size,
            vgprs: resources.vgprs,
            sgprs: resources.sgprs,
            lds_bytes: resources.lds_bytes,
            scratch_bytes: resources.scratch_bytes,
            occupancy: resources.occupancy,
            resident_waves: resources.resident_waves,
            occupancy_is_upper_bound: resources.occupancy_is_upper_bound,
        }
    }
}

#[derive(Serialize)]
struct Code {
    vgprs: u32,
    agprs: u32,
    sgprs: u32,
    complete: bool,
    kernarg_bytes: Option<u32>,
    lds_bytes: Option<u32>,
    scratch_bytes: Option<u32>,
}

impl Code {
    fn of(descriptor: &Descriptor) -> Option<Self> {
        let usage = descriptor.code().ok()?;
        let [kernarg_bytes, lds_bytes, scratch_bytes] = Kernel::new(descriptor).least_bytes();
        Some(Self {
            vgprs: usage.vgprs(),
            agprs: usage.agprs(),
            sgprs: usage.sgprs(),
            complete: usage.is_whole(),
            kernarg_bytes,
            lds_bytes,
            scratch_bytes,
        })
    }
}

/// An answer for each promise.
struct Verdicts([Answer; Promise::ALL.len()]);

impl Verdicts {
    const UNKNOWN: Self = Self([Answer::Unknown; _]);

    fn of(descriptor: &Descriptor, findings: &[Finding]) -> Self {
        let mut answers = Self::UNKNOWN;
        for verdict in analysis::verdicts(descriptor, findings) {
            answers.0[verdict.promise as usize] = verdict.answer;
        }
        answers
    }
}

impl Serialize for Verdicts {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(
            Promise::ALL
                .iter()
                .zip(self.0)
                .map(|(promise, answer)| (promise.id(), answer.name())),
        )
    }
}

#[derive(Serialize)]
struct Instruction {
    offset: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    text: String,
}

impl Instruction {
    fn of(
        Citation {
            offset, line, text, ..
        }: Citation,
    ) -> Self {
        let offset = line.is_none().then_some(offset);
        Self { offset, line, text }
    }
}

#[derive(Serialize)]
struct Found {
    id: &'static str,
    severity: &'static str,
    message: String,
    instructions: Vec<Instruction>,
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    allowed: bool,
}

impl Found {
    fn each(findings: Vec<Finding>, allowed: &[String]) -> Vec<Self> {
        let found = |finding: Finding| Self {
            id: finding.id,
            allowed: allowed.iter().any(|id| id == finding.id),
            severity: finding.severity.name(),
            message: finding.message,
            instructions: Vec::from_iter(finding.instructions.into_iter().map(Instruction::of)),
        };
        findings.into_iter().map(found).collect()
    }
}
