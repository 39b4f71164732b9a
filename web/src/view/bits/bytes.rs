use std::slice;

use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement, KeyboardEvent};

use super::{Editor, TINTS};
use crate::app::Msg;
use crate::state::{Input, Scene};
use crate::view::controls::{form, live_input, move_focus, refusal, sideways};
use crate::view::element::{El, On, el};
use crate::view::memo::memo;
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
    let draft = (scene.draft.as_ref()).filter(|draft| matches!(draft.input, Input::Byte(_)));

    let row = |start: usize| {
        let range = start..size.min(start + PER_ROW);
        let tint = |at| {
            let word = words.iter().position(|word| word.bytes().contains(&at));
            word.map_or("", |index| TINTS[index % TINTS.len()])
        };
        let tints: Vec<&str> = range.clone().map(tint).collect();
        let mut labels: Vec<&str> = words
            .iter()
            .filter(|word| range.contains(&word.offset))
            .map(|word| word.word.label)
            .collect();
        labels.dedup();
        let labels = labels.join(" · ");
        let bits = range.start * 8..range.end * 8;
        let editor = editor.within(slice::from_ref(&bits));
        let signature = format!(
            "{} {} {labels} {} {}",
            draft.map_or(0, |_| scene.serial),
            range.contains(&tab_stop),
            tints.join(" "),
            editor.signature(&[bits])
        );
        let cell = |(at, tint): (usize, &&str)| {
            let bits = at * 8..at * 8 + 8;
            let label = format!("byte {at:#04x}");
            let input = live_input(
                scene,
                &Input::Byte(bits.clone()),
                "",
                &label,
                &hex[at * 2..at * 2 + 2],
            );
            editor
                .cell(input, &bits, "byte", tint)
                .stands_for(&bits)
                .flag(at != tab_stop, "tabindex", "-1")
        };
        memo(("bytes", start), signature, &|| {
            form("byte-row")
                .child(span("byte-offset mono", &format!("{start:02x}")))
                .each(range.clone().zip(&tints).map(cell))
                .child(span("byte-labels", &labels))
        })
    };
    let card = el(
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
    .child(div("byte-status").set("data-status", &status(scene)));
    (0..size)
        .step_by(PER_ROW)
        .map(row)
        .fold(card, El::node)
        .maybe(refusal(draft))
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
