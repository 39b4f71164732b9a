//! A word's bits as a standalone SVG.

use alloc::format;
use alloc::string::String;

use kdscope_model::descriptor::{Descriptor, demangle, printable};
use kdscope_model::layout::{PlacedWord, Role, Slot};

const MARGIN: usize = 24;
const CELL: usize = 28;
const BITS_A_STRIP: usize = 32;
const WIDTH: usize = 2 * MARGIN + BITS_A_STRIP * CELL;
const STRIP_HEIGHT: usize = 72;
const LINE_HEIGHT: usize = 22;
/// Wider words are padding or opaque, and get only their line in the legend.
const WIDEST_DRAWN: usize = 64;
const FILLS: [&str; 4] = ["#d9e8ff", "#ffe6c4", "#d3f1df", "#f3dcf0"];
const EMPTY_FILL: &str = "#eef0f3";
const STYLE: &str = "text{font:13px system-ui,'Segoe UI',Helvetica,Arial,sans-serif;fill:#1b2230}\
    .m{font-family:ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace}.t{font-size:18px;font-weight:700}\
    .s{font-size:10px}.d{fill:#5b6577}.b{font-weight:700}.c{text-anchor:middle}.e{text-anchor:end}";

/// At most `room` characters of any text, safe as XML content.
fn escaped(text: &str, room: usize) -> String {
    let text = printable(text);
    let mut safe = String::new();
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == room => return safe + "…",
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(character),
        }
    }
    safe
}

#[derive(Default)]
struct Canvas(String);

impl Canvas {
    fn text(&mut self, x: usize, y: usize, class: &str, text: &str, room: usize) {
        self.0 += &format!(
            "<text x=\"{x}\" y=\"{y}\" class=\"{class}\">{}</text>\n",
            escaped(text, room)
        );
    }

    fn rectangle(&mut self, x: usize, y: usize, width: usize, height: usize, fill: &str) {
        let radius = height.min(8) / 2;
        self.0 += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" fill=\"{fill}\"/>\n"
        );
    }

    /// A field's cells, bit numbers and label, on each strip that it touches. The highest bit is at the top left.
    fn field(&mut self, descriptor: &Descriptor, slot: &Slot, top: usize, fill: &str) {
        let size = slot.word.word.size * 8;
        let corner = |bit: usize| {
            let place = size - 1 - bit;
            (
                MARGIN + place % BITS_A_STRIP * CELL,
                top + place / BITS_A_STRIP * STRIP_HEIGHT,
            )
        };
        let mut high = slot.low + slot.width - 1;
        for bit in (slot.low..=high).rev() {
            let (x, y) = corner(bit);
            if bit != slot.low && corner(bit - 1).1 == y {
                continue;
            }
            let left = corner(high).0;
            let width = x + CELL - left;
            self.rectangle(left + 1, y + 16, width - 2, 30, fill);
            self.rectangle(left + 3, y + 50, width - 6, 1, "#8a93a6");
            self.text(left + width / 2, y + 63, "s c", slot.field.label, width / 5);
            for bit in bit..=high {
                let (middle, at) = (corner(bit).0 + CELL / 2, slot.word.offset * 8 + bit);
                self.text(middle, y + 10, "m s d c", &format!("{bit}"), 2);
                let (class, digit) = match descriptor.read(at..at + 1) {
                    Some(1) => ("m b c", "1"),
                    Some(_) => ("m d c", "0"),
                    None => ("m d c", "?"),
                };
                self.text(middle, y + 36, class, digit, 1);
            }
            high = bit.saturating_sub(1);
        }
    }

    fn legend_line(&mut self, descriptor: &Descriptor, slot: &Slot, y: usize, fill: &str) {
        let (quiet, loud) = if descriptor.any_set(slot.bits()) {
            ("m", "b")
        } else {
            ("m d", "d")
        };
        self.rectangle(MARGIN, y - 14, 62, 19, fill);
        self.text(MARGIN + 31, y, "m c", &slot.range(), 7);
        self.text(MARGIN + 74, y, quiet, &slot.name(), 46);
        self.text(
            MARGIN + 530,
            y,
            "m e",
            &descriptor.raw_text(slot).unwrap_or("?".into()),
            20,
        );
        self.text(MARGIN + 546, y, loud, &descriptor.meaning(slot), 50);
    }
}

/// A picture of one word: its bits coloured by field, and below them what each field means.
pub fn diagram(descriptor: &Descriptor, word: &PlacedWord) -> String {
    let (size, id) = (word.word.size * 8, word.id());
    let mut canvas = Canvas::default();
    canvas.text(MARGIN, 38, "m t", &id, 50);
    if let Some(value) = descriptor.read(word.offset * 8..word.offset * 8 + size) {
        canvas.text(
            WIDTH - MARGIN,
            38,
            "m t e",
            &format!("{value:#0width$x}", width = 2 + size / 4),
            18,
        );
    }
    let name = demangle(&descriptor.facts.name);
    let separator = if name.is_empty() { "" } else { " · " };
    let subtitle = format!(
        "{} · {}{separator}{name}",
        descriptor.target,
        descriptor.layout().title()
    );
    canvas.text(MARGIN, 60, "d", &subtitle, 120);

    let strips = if size <= WIDEST_DRAWN {
        size.div_ceil(BITS_A_STRIP)
    } else {
        0
    };
    let top = 76;
    let mut y = top + strips * STRIP_HEIGHT;
    let mut fills = FILLS.iter().cycle();
    for slot in word.slots() {
        let has_meaning = matches!(slot.field.role, Role::Compiler | Role::Dispatch);
        let fill = has_meaning
            .then(|| fills.next())
            .flatten()
            .unwrap_or(&EMPTY_FILL);
        if strips > 0 {
            canvas.field(descriptor, &slot, top, fill);
        }
        y += LINE_HEIGHT;
        canvas.legend_line(descriptor, &slot, y, fill);
    }
    if let Some(caveat) = word.caveat() {
        y += LINE_HEIGHT + 6;
        canvas.text(MARGIN, y, "d", &caveat, 140);
    }
    let height = y + MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">\n\
        <title>The bits of {id} on {}</title>\n<style>{STYLE}</style>\n\
        <rect width=\"100%\" height=\"100%\" rx=\"10\" fill=\"#fff\" stroke=\"#d8dce4\"/>\n{}</svg>\n",
        descriptor.target, canvas.0
    )
}
