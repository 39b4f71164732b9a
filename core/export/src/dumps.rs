//! The formats that give bytes and words.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::PlacedWord;

use super::header::symbol;
use super::lines::{Assembly, is_in_partial_word};

/// `size` digits at a time.
fn groups(digits: &str, size: usize) -> impl Iterator<Item = &str> {
    (0..digits.len())
        .step_by(size)
        .map(move |at| &digits[at..digits.len().min(at + size)])
}

fn row(index: usize, digits: &str) -> String {
    groups(digits, 8).fold(format!("{:04x}", index * 16), |row, group| {
        row + " " + group
    })
}

pub fn objdump_rows(descriptor: &Descriptor) -> Assembly {
    let mut text = Assembly::default();
    for (index, digits) in groups(&descriptor.hex(), 32).enumerate() {
        let mut line = format!(" {:42}", row(index, digits));
        for at in index * 16..index * 16 + digits.len() / 2 {
            let byte = descriptor
                .read(at * 8..at * 8 + 8)
                .filter(|byte| (32..127).contains(byte));
            line.push(byte.map_or('.', |byte| char::from(byte as u8)));
        }
        text.push(&line, &[]);
    }
    text
}

pub fn file_check(descriptor: &Descriptor) -> Assembly {
    let mut text = Assembly::with_header(descriptor, ";");
    let mut slots = descriptor.slots().into_iter().peekable();
    for (index, digits) in groups(&descriptor.hex(), 32).enumerate() {
        while let Some(slot) = slots.next_if(|slot| slot.word.offset < (index + 1) * 16) {
            let is_set = descriptor.value(&slot).is_some_and(|value| value != 0);
            if is_set || is_in_partial_word(descriptor, &slot) {
                text.comment_on(descriptor, slot, ";");
            }
        }
        let row = row(index, digits).replace("?", "{{.}}").replace("}}{{", "");
        text.push(
            &format!("; CHECK{}: {row}", if index == 0 { "" } else { "-NEXT" }),
            &[],
        );
    }
    text
}

pub fn c_array(descriptor: &Descriptor) -> Assembly {
    let mut text = Assembly::with_header(descriptor, "//");
    text.push(
        &format!(
            "static const unsigned char descriptor[{}] = {{",
            descriptor.bytes().len()
        ),
        &[],
    );
    for digits in groups(&descriptor.hex(), 16) {
        text.push(
            &groups(digits, 2).fold("   ".into(), |line: String, byte| line + " 0x" + byte + ","),
            &[],
        );
    }
    text.push("};", &[]);
    text.comment_on_partial_words(descriptor, "//");
    text
}

fn value(descriptor: &Descriptor, offset: usize, size: usize) -> String {
    let value = descriptor.read(offset * 8..(offset + size) * 8);
    value.map_or("?".into(), |value| {
        format!("{value:#0digits$x}", digits = 2 + size * 2)
    })
}

fn in_order(descriptor: &Descriptor) -> Vec<PlacedWord> {
    let mut words: Vec<PlacedWord> = descriptor.slots().iter().map(|slot| slot.word).collect();
    words.dedup();
    words
}

/// A directive for each word. `key` gives a register's key its form.
pub fn data(descriptor: &Descriptor, key: fn(u32) -> u32) -> Assembly {
    let mut text = Assembly::with_header(descriptor, "//");
    for line in descriptor.layout().row().data_header {
        text.push(&line.replace("NAME", &symbol(descriptor, ".kd")), &[]);
    }
    for word in in_order(descriptor) {
        if let Some(given) = word.key {
            text.push(&format!("  .long {:#x}", key(given)), &[]);
        }
        // The unit must divide the word, or the last value would reach into the next.
        let (directive, size) = match word.word.size {
            8 => ("quad", 8),
            size if size.is_multiple_of(4) => ("long", 4),
            size if size.is_multiple_of(2) => ("short", 2),
            _ => ("byte", 1),
        };
        let mut line = format!("  .{directive}");
        for offset in word.bytes().step_by(size) {
            line = line
                + if offset == word.offset { " " } else { ", " }
                + &value(descriptor, offset, size);
        }
        text.push(&format!("{line:28} // {}", word.id()), &word.slots());
    }
    text.comment_on_partial_words(descriptor, "//");
    text
}

pub fn pal_metadata(descriptor: &Descriptor, key: fn(u32) -> u32) -> Assembly {
    let mut text = Assembly::with_header(descriptor, "//");
    for line in [
        ".amdgpu_pal_metadata",
        "---",
        "amdpal.pipelines:",
        "  - .registers:",
    ] {
        text.push(line, &[]);
    }
    for word in descriptor.words() {
        let key = key(word.key.unwrap_or(0));
        let label = match word.word.name {
            "" => format!("{key:#x}"),
            name => format!("'{key:#x} ({})'", name.to_ascii_uppercase()),
        };
        text.push(
            &format!("      {label}: {}", value(descriptor, word.offset, 4)),
            &word.slots(),
        );
    }
    text.push("...", &[]);
    text.push(".end_amdgpu_pal_metadata", &[]);
    text.comment_on_partial_words(descriptor, "//");
    text
}
