//! One encoding's file of `opcodes/`. The generator wrote it, so a line that does not parse is a bug and panics.

use std::collections::HashMap;

use crate::{Shared, lines, list, variant};

#[derive(Clone, Copy)]
struct Field<'a> {
    bits: &'a str,
    /// Added to the field's value, to give the code that a source operand would have.
    base: &'a str,
    scale: &'a str,
    position: &'a str,
}

/// The names that the head of a file defines. Switches are Rust, and the rest are places in the shared lists.
#[derive(Default)]
struct Names<'a> {
    fields: HashMap<&'a str, Field<'a>>,
    switches: HashMap<&'a str, String>,
    rules: HashMap<&'a str, usize>,
    /// With the name of the modifier or field.
    numbers: HashMap<&'a str, (&'a str, usize)>,
    forms: HashMap<&'a str, usize>,
}

#[derive(Default)]
pub struct Encoding {
    pub mask: u128,
    members: Vec<String>,
    pub rows: Vec<OpcodeRow>,
}

pub struct OpcodeRow {
    pub mnemonic: String,
    pub opcode: usize,
    pub sets: u64,
    pub form: usize,
}

fn hex(text: &str) -> u128 {
    u128::from_str_radix(&text[2..], 16).expect("a hexadecimal number")
}

fn bits(text: &str) -> String {
    format!("Bits::new({})", text.replace(':', ","))
}

/// A bit for each instruction set of `gfx900..gfx908,gfx1010`.
fn membership(ranges: &str, set_names: &[String]) -> u64 {
    let index = |name| set_names.iter().position(|set| set == name).expect("a set");
    ranges
        .split(',')
        .map(|range| range.split_once("..").unwrap_or((range, range)))
        .map(|(first, last)| (2 << index(last)) - (1 << index(first)))
        .sum()
}

/// What the operand in a field is for.
fn purpose(field: &str) -> &'static str {
    match field {
        "addr" | "vaddr" => "Address",
        "sbase" | "saddr" | "srsrc" | "ssamp" => "Base",
        _ if field.starts_with("vaddr") => "MoreAddress",
        _ if field.contains("offset") => "Offset",
        _ => "Value",
    }
}

impl Names<'_> {
    fn amount(&self, text: &str) -> String {
        if let Some(rule) = self.rules.get(text) {
            format!("Amount::ByRule({rule})")
        } else if text == "lanes" {
            "Amount::ByWave([1,2])".to_owned()
        } else {
            let (wave32, wave64) = text.split_once('|').unwrap_or((text, text));
            format!("Amount::ByWave([{wave32},{wave64}])")
        }
    }

    fn field(&self, name: &str, width: &str) -> Field<'_> {
        let base = match name {
            "vcc" => "Place::VCC.0",
            "exec" => "Place::EXEC.0",
            "m0" => "Place::M0.0",
            "scc" => "Place::SCC.0",
            "literal" if width == "2" => "254",
            "literal" => "255",
            _ => return self.fields[name],
        };
        Field {
            bits: "0:0",
            base,
            scale: "1",
            position: "-",
        }
    }

    fn slot(&self, operand: &str) -> String {
        let parts = Vec::from_iter(operand.split(':'));
        let [access, name, kind, width, ref attributes @ ..] = parts[..] else {
            panic!("not an operand: {operand}");
        };
        let attribute = |name| {
            attributes
                .iter()
                .find_map(|it| it.strip_prefix(name)?.strip_prefix('='))
        };
        let mut field = self.field(name, width);
        let mut half = match attribute("half") {
            None => "Unsaid(Half::Whole)".to_owned(),
            Some(half @ ("low" | "high")) => format!("Unsaid(Half::{})", variant(half)),
            Some(bit) => format!("ByBit(Bits::new({bit},1))"),
        };
        if kind == "half" {
            let shift = field.bits.split(':').next().unwrap_or_default();
            let top = shift.parse::<u32>().expect("a field starts at a bit") + 7;
            half = format!("ByBit(Bits::new({top},1))");
        }
        if kind == "scalar" && field.bits != "0:0" {
            field.base = "0";
        }
        let kind = match kind {
            "scalar" if name == "vcc" => "Implied".to_owned(),
            "scalar" | "vgpr" => "Source".to_owned(),
            "immediate" => {
                field.bits = "0:0";
                format!(
                    "Immediate(&NUMBERS[{}])",
                    self.numbers[attribute("number").expect("a number")].1
                )
            }
            _ => variant(kind),
        };
        let bit = |name| {
            attribute(name).map_or("Bits::new(0,0)".into(), |bit| format!("Bits::new({bit},1)"))
        };
        let access = match access {
            "r" => "Read",
            "rw" => "ReadWrite",
            "k" => "Merge",
            _ => "Write",
        };
        [
            format!("Slot{{field:Field::{},kind:Kind::{kind}", purpose(name)),
            format!(
                "bits:{},scale:{},base:{}",
                bits(field.bits),
                field.scale,
                field.base
            ),
            format!(
                "position:Position::{}",
                variant(
                    &attribute("position")
                        .unwrap_or(field.position)
                        .replace('-', "other")
                )
            ),
            format!("access:Access::{access},width:{}", self.amount(width)),
            format!(
                "number_type:NumberType::{}",
                variant(attribute("type").unwrap_or("b32"))
            ),
            format!(
                "source_modifiers:[{},{},{}],half:HalfRule::{half}}}",
                bit("neg"),
                bit("abs"),
                bit("sext")
            ),
        ]
        .join(",")
    }

    fn rule(&self, switches: &str, values: &[&str]) -> String {
        format!(
            "Rule{{switches:{},values:{}}}",
            list(switches.split(',').map(|name| &self.switches[name])),
            list(
                values
                    .iter()
                    .map(|value| value.replace('-', "Rule::REFUSED"))
            ),
        )
    }

    fn form(&self, words: &[&str], shared: &mut Shared) -> String {
        let bar = words
            .iter()
            .position(|word| *word == "|")
            .expect("a bar before the modifiers");
        let ([suffix, dwords, lds, refused, operands @ ..], [_, modifiers @ ..]) =
            words.split_at(bar)
        else {
            panic!("not a form: {words:?}");
        };
        let slots = list(operands.iter().map(|it| shared.slots.number(self.slot(it))));
        let modifiers = list(modifiers.iter().map(|name| {
            let (kind, number) = self.numbers[name];
            let field = format!(
                "ModifierField{{kind:ModifierKind::{},number:&NUMBERS[{number}]}}",
                variant(kind)
            );
            shared.modifiers.number(field)
        }));
        format!(
            "Form{{suffix:{:?},dwords:{},lds:{},refused_bits:{refused},slots:{slots},modifiers:{modifiers}}}",
            suffix.trim_start_matches('-'),
            self.amount(dwords),
            self.amount(lds),
        )
    }
}

impl Encoding {
    pub fn parse(text: &str, shared: &mut Shared) -> Self {
        let (mut encoding, mut names) = (Self::default(), Names::default());
        for line in lines(text) {
            match Vec::from_iter(line.split(' '))[..] {
                ["match", mask, value, other, half] => {
                    encoding.mask = hex(mask);
                    let part = match half {
                        "x" => "First",
                        "y" => "Second",
                        _ => "Whole",
                    };
                    encoding.members.push(format!(
                        "mask:{mask},values:[{value},{other}],part:Part::{part}"
                    ));
                }
                ["opcode", ref ranges @ ..] => {
                    let range = |index: usize| bits(ranges.get(index).unwrap_or(&"0:0"));
                    encoding
                        .members
                        .push(format!("opcode:[{},{}]", range(0), range(1)));
                }
                ["literal", is_taken] => encoding.members.push(format!("takes_literal:{is_taken}")),
                ["field", name, bits, holds, scale, position] => {
                    let base = if holds == "vector" { "256" } else { "0" };
                    names.fields.insert(
                        name,
                        Field {
                            bits,
                            base,
                            scale,
                            position,
                        },
                    );
                }
                ["switch", "wave64", ..] => {
                    _ = names.switches.insert("wave64", "Switch::Wave64".into())
                }
                ["switch", name, range, value] => {
                    names
                        .switches
                        .insert(name, format!("Switch::Equals({},{value})", bits(range)));
                }
                ["rule", name, switches, ref values @ ..] => {
                    let number = shared.rules.number(names.rule(switches, values));
                    names.rules.insert(name, number);
                }
                ["number", name, owner, sign, notation, ref ranges @ ..] => {
                    let number = format!(
                        "Number{{bits:{},is_signed:{},notation:&NOTATIONS[{}]}}",
                        list(ranges.iter().map(|range| bits(range))),
                        sign == "signed",
                        shared.notations[notation],
                    );
                    names
                        .numbers
                        .insert(name, (owner, shared.numbers.number(number)));
                }
                ["form", name, ref words @ ..] => {
                    let form = names.form(words, shared);
                    names.forms.insert(name, shared.forms.number(form));
                }
                ["op", opcode, mnemonic, sets, form] => encoding.rows.push(OpcodeRow {
                    mnemonic: mnemonic.to_owned(),
                    opcode: hex(opcode) as usize,
                    sets: membership(sets, &shared.set_names),
                    form: names.forms[form],
                }),
                _ => panic!("not a line of the table: {line}"),
            }
        }
        encoding
    }

    pub fn as_rust(&self) -> String {
        format!("Encoding{{{}}}", self.members.join(","))
    }
}
