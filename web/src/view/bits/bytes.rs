use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement, KeyboardEvent};

use super::{Editor, TINTS};
use crate::app::Msg;
use crate::state::{Input, Scene};
use crate::view::controls::{live_input, move_focus, refusal, sideways};
use crate::view::element::{El, On, el};
use crate::view::parts::{div, span};
use crate::view::severity;

const PER_ROW: usize = 16;

/// The bytes in memory order, tinted by word.
pub fn bytes(editor: &Editor) -> El {
    let scene = &editor.scene;
    let hex = scene.descriptor.hex();
    let size = scene.descriptor.bytes().len();
    let mut words = scene.words_in_order();
    words.retain(|word| !word.word.label.is_empty());
    let tab_stop = editor.marks.selected.start / 8;

    let cell = |at: usize| {
        let bits = at * 8..at * 8 + 8;
        let input = live_input(
            scene,
            &Input::Byte(bits.clone()),
            "",
            &format!("byte {at:#04x}"),
            &hex[at * 2..at * 2 + 2],
        );
        let tint = words
            .iter()
            .position(|word| word.bytes().contains(&at))
            .map_or("", |index| TINTS[index % TINTS.len()]);
        editor
            .cell(input, &bits, "byte", tint)
            .stands_for(&bits)
            .flag(at != tab_stop, "tabindex", "-1")
    };
    let row = |start: usize| {
        let range = start..size.min(start + PER_ROW);
        let mut labels: Vec<&str> = words
            .iter()
            .filter(|word| range.contains(&word.offset))
            .map(|word| word.word.label)
            .collect();
        labels.dedup();
        div("byte-row")
            .child(span("byte-offset mono", &format!("{start:02x}")))
            .each(range.map(cell))
            .child(span("byte-labels", &labels.join(" · ")))
    };
    el(
        "section",
        if size <= 64 {
            "card bytes pinned"
        } else {
            "card bytes"
        },
    )
    .label("Bytes")
    .attr("data-testid", "bytes")
    .set("data-hex", &hex)
    .flag(size == 0, "hidden", "")
    .on_key(arrow)
    .on(On::onclick, select_digits)
    .on(On::onfocusin, select_digits)
    .child(div("byte-status").set("data-status", &status(scene)))
    .each((0..size).step_by(PER_ROW).map(row))
    .maybe(refusal(
        scene
            .draft
            .as_ref()
            .filter(|draft| matches!(draft.input, Input::Byte(_))),
    ))
}

/// Shown under the pinned bytes once the resources and findings have scrolled away.
fn status(scene: &Scene) -> String {
    let figures = scene
        .tiles
        .iter()
        .map(|tile| format!("{} {}", tile.label, tile.value));
    let findings = scene
        .findings
        .iter()
        .map(|finding| format!("{} {}", severity::symbol(finding.severity), finding.id));
    figures.chain(findings).collect::<Vec<_>>().join("   ")
}

fn arrow(event: &KeyboardEvent) -> Option<Msg> {
    let step = match &*event.key() {
        "ArrowUp" => -(PER_ROW as i32),
        "ArrowDown" => PER_ROW as i32,
        _ => sideways(event)?,
    };
    move_focus(event, ".bytes", "input", step).and(None)
}

/// Typing replaces a byte: inserting a third digit is never what was meant.
fn select_digits(event: &Event) -> Option<Msg> {
    event.target()?.dyn_ref::<HtmlInputElement>()?.select();
    None
}
