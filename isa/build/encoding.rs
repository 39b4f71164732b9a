//! One file of `opcodes/`. The generator wrote it, so a line that does not parse is a bug and panics.

use std::collections::HashMap;

use crate::{Shared, words_of_lines};

#[derive(Clone, Copy)]
struct Field<'a> {
    bits: &'a str,
    /// Added to the field's value, to give the code that a source operand would have.
    base: u16,
    scale: &'a str,
    position: &'a str,
}

impl Field<'_> {
    /// An operand that no bits name.
    fn fixed(code: u16) -> Self {
        Field {
            bits: "0:0",
            base: code,
            scale: "1",
            position: "-",
        }
    }
}

/// The names that the head of a file defines, with switches and rules as Rust.
#[derive(Default)]
struct Names<'a> {
    fields: HashMap<&'a str, Field<'a>>,
    switches: HashMap<&'a str, String>,
    rules: HashMap<&'a str, usize>,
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
    /// The membership and the form, as Rust.
    pub sets: String,
    pub form: String,
}

fn hex(text: &str) -> u128 {
    u128::from_str_radix(&text[2..], 16).expect("a hexadecimal number")
}

fn bits(text: &str) -> String {
    format!("Bits::new({})", text.replace(':', ","))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(","))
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

    fn slot(&self, operand: &str) -> String {
        let parts: Vec<_> = operand.split(':').collect();
        let [access, name, kind, width, ref moved @ ..] = parts[..] else {
            panic!("not an operand: {operand}");
        };
        let field = match name {
            "vcc" => Field::fixed(106),
            "exec" => Field::fixed(126),
            "m0" => Field::fixed(0),
            "literal" => Field::fixed(if width == "2" { 254 } else { 255 }),
            _ => self.fields[name],
        };
        let (kind, base) = match (kind, name) {
            ("scalar", "sbase" | "saddr" | "srsrc" | "ssamp") => ("Address", 0),
            ("scalar", "vcc" | "literal") => ("Source", field.base),
            ("scalar", _) => ("Source", 0),
            ("vgpr", _) => ("Source", field.base),
            ("agpr", _) => ("Agpr", field.base),
            ("half", _) => ("Half", field.base),
            ("other-parity", _) => ("OtherParity", field.base),
            ("hidden", "m0") => ("HiddenM0", 0),
            ("hidden", _) => ("Hidden", field.base),
            ("unsigned", _) => ("Unsigned", 0),
            ("signed", _) => ("Signed", 0),
            _ => panic!("not a kind of operand: {kind}"),
        };
        let position = match *moved.first().unwrap_or(&field.position) {
            "src0" => "Src0",
            "src1" => "Src1",
            "src2" => "Src2",
            "dst" => "Dst",
            _ => "Other",
        };
        format!(
            "Slot{{bits:{},scale:{},base:{base},role:Role{{kind:Kind::{kind},position:Position::{position},reads:{},writes:{}}},width:{}}}",
            bits(field.bits),
            field.scale,
            access.contains('r'),
            access.contains('w'),
            self.amount(width),
        )
    }

    fn rule(&self, switches: &str, values: &[&str]) -> String {
        format!(
            "Rule{{switches:{},values:{}}}",
            list(switches.split(',').map(|name| self.switches[name].clone())),
            list(values.iter().map(|value| value.replace('-', "REFUSED"))),
        )
    }
}

impl Encoding {
    pub fn parse(text: &str, shared: &mut Shared) -> Self {
        let (mut encoding, mut names) = (Self::default(), Names::default());
        let mut has_dpp = false;
        for words in words_of_lines(text) {
            match words[..] {
                ["match", mask, value, half] => {
                    encoding.mask = hex(mask);
                    let part = match half {
                        "x" => "First",
                        "y" => "Second",
                        _ => "Whole",
                    };
                    encoding
                        .members
                        .push(format!("mask:{mask},value:{value},part:Part::{part}"));
                }
                ["opcode", ref ranges @ ..] => {
                    let range = |index: usize| bits(ranges.get(index).unwrap_or(&"0:0"));
                    encoding
                        .members
                        .push(format!("opcode:[{},{}]", range(0), range(1)));
                }
                ["extensions", ref allowed @ ..] => {
                    has_dpp = allowed.contains(&"dpp");
                    for name in ["literal", "sdwa", "sdwa-sdst"] {
                        encoding.members.push(format!(
                            "{}:{}",
                            name.replace('-', "_"),
                            allowed.contains(&name)
                        ));
                    }
                }
                ["field", name, bits, holds, scale, position] => {
                    let base = if holds == "vector" { 256 } else { 0 };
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
                ["switch", name, range, value] => {
                    let modifier = match name {
                        "glc" | "returns" => "Some(Modifier::Returns)",
                        "lds" | "lds_or_sve" => "Some(Modifier::Lds)",
                        "gds" => "Some(Modifier::Gds)",
                        _ => "None",
                    };
                    let switch = format!("Switch({},{value},{modifier})", bits(range));
                    names.switches.insert(name, switch);
                }
                ["rule", name, switches, ref values @ ..] => {
                    let number = shared.rules.number(names.rule(switches, values));
                    names.rules.insert(name, number);
                }
                [
                    "op",
                    opcode,
                    mnemonic,
                    sets,
                    dwords,
                    lds,
                    effect,
                    ref operands @ ..,
                ] => {
                    let form = format!(
                        "Form{{dwords:{},lds:{},effect:Effect::{},slots:{}}}",
                        names.amount(dwords),
                        names.amount(lds),
                        effect.replace('-', "Plain"),
                        list(operands.iter().map(|operand| names.slot(operand))),
                    );
                    encoding.rows.push(OpcodeRow {
                        mnemonic: mnemonic.to_owned(),
                        opcode: hex(opcode) as usize,
                        sets: membership(sets, &shared.set_names).to_string(),
                        form,
                    });
                }
                _ => panic!("not a line of the table: {words:?}"),
            }
        }
        let src0 = if has_dpp {
            names.fields["src0"].bits
        } else {
            "0:0"
        };
        encoding.members.push(format!("src0:{}", bits(src0)));
        encoding
    }

    pub fn as_rust(&self) -> String {
        format!("Encoding{{{}}}", self.members.join(","))
    }
}
