use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Editor, attribute, tint};
use crate::state::Input;
use crate::view::controls::{LiveInput, move_focus, refusal, sideways, span};

const PER_ROW: usize = 16;

/// The bytes in memory order, tinted by word.
#[function_component]
pub fn Bytes(editor: &Editor) -> Html {
    let scene = &editor.scene;
    let hex = scene.descriptor.hex();
    let size = scene.descriptor.bytes().len();
    let mut words = scene.descriptor.words();
    words.retain(|word| !word.word.label.is_empty());
    words.sort_unstable_by_key(|word| word.offset);
    let tab_stop = (editor.marks.selected.start / 8).min(size.saturating_sub(1));

    let cell = |at: usize| {
        let bits = at * 8..at * 8 + 8;
        let digits = hex[at * 2..at * 2 + 2].to_string();
        let mut input = LiveInput::new(
            Input::Byte(bits.clone()),
            format!("byte {at:#04x}"),
            digits,
            &scene.draft,
            &editor.edit,
        );
        input.class = editor.cell_classes(&bits);
        input.class.push("byte");
        input.class.push(
            words
                .iter()
                .position(|word| word.bytes().contains(&at))
                .map(tint),
        );
        input.is_stop = at == tab_stop;
        input.bare(Some(attribute(&bits)))
    };
    let row = |start: usize| {
        let range = start..size.min(start + PER_ROW);
        let starting_here = words.iter().filter(|word| range.contains(&word.offset));
        let mut labels: Vec<&str> = starting_here.map(|word| word.word.label).collect();
        labels.dedup();
        html! {
            <div class="byte-row">
                { span("byte-offset mono", format!("{start:02x}")) }
                { for range.map(cell) }
                { span("byte-labels", labels.join(" · ")) }
            </div>
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        let step = match &*event.key() {
            "ArrowUp" => Some(-(PER_ROW as i32)),
            "ArrowDown" => Some(PER_ROW as i32),
            _ => sideways(&event),
        };
        if let Some(input) = step.and_then(|step| move_focus(&event, ".bytes", "input", step)) {
            input.unchecked_into::<HtmlInputElement>().select();
        }
    };
    // Typing replaces a byte: inserting a third digit is never what was meant.
    let select_digits = |event: &Event| {
        if let Some(input) = event.target_dyn_into::<HtmlInputElement>() {
            input.select();
        }
    };
    html! {
        <section
            class={classes!("card", "bytes", (size <= 64).then_some("pinned"))} aria-label="Bytes" hidden={size == 0}
            data-testid="bytes" data-hex={hex.clone()} {onkeydown}
            onclick={move |event: MouseEvent| select_digits(&event)} onfocusin={move |event: FocusEvent| select_digits(&event)}
        >
            { for (0..size).step_by(PER_ROW).map(row) }
            { refusal(scene.draft.as_ref().filter(|draft| matches!(draft.input, Input::Byte(_)))) }
        </section>
    }
}
