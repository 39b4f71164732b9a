//! The file `opcodes/notations.txt`.

use crate::{lines, list};

/// `Names` from entries such as `1=clamp`.
fn names(entries: &[&str]) -> String {
    let mut named = Vec::from_iter(entries.iter().map(|entry| {
        let (value, text) = entry.split_once('=').expect("a value and its text");
        (value.parse::<u16>().expect("a value"), text)
    }));
    named.sort_unstable();
    let mut texts = String::new();
    let values = list(named.into_iter().map(|(value, text)| {
        texts += text;
        format!("({value},{})", texts.len())
    }));
    format!("Names{{values:{values},texts:{texts:?}}}")
}

/// Each notation's name, and its Rust.
pub fn parse(text: &str) -> Vec<(String, String)> {
    let (mut notations, mut parts) = (Vec::new(), Vec::new());
    for line in lines(text) {
        match Vec::from_iter(line.split('\t'))[..] {
            ["part", mask, ref entries @ ..] => parts.push(format!("({mask},{})", names(entries))),
            ["notation", name, style, prefix, ignored, ref entries @ ..] => {
                let style = match (style, style.strip_prefix("hex-above-")) {
                    (_, Some(most)) => format!("HexAbove({most})"),
                    ("parts", _) => {
                        format!("Parts{{parts:{},ignored:{ignored}}}", list(parts.drain(..)))
                    }
                    ("swizzle" | "swizzle-with-modes", _) => {
                        format!("Swizzle{{has_modes:{}}}", style != "swizzle")
                    }
                    ("message" | "message-with-operation", _) => {
                        format!("Message{{has_operation:{}}}", style != "message")
                    }
                    ("hwreg", _) => "HardwareRegister".to_owned(),
                    _ => crate::variant(style),
                };
                let rust = format!(
                    "Notation{{style:Style::{style},prefix:{prefix},names:{}}}",
                    names(entries)
                );
                notations.push((name.to_owned(), rust));
            }
            _ => panic!("not a line of the notations: {line}"),
        }
    }
    notations
}
