use kdscope_state::{Decoded, Draft, Input, Shared};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::marks::{Look, Marks, data_bits, tint};
use crate::browser::dom;
use crate::components::common::{LiveInput, Refusal};

const PER_ROW: usize = 16;
/// More bytes than this would cover too much of the fields to stay in sight.
const MOST_STICKY: usize = 64;

#[derive(PartialEq, Properties)]
pub struct BytesProps {
    pub decoded: Shared<Decoded>,
    pub marks: Marks,
}

/// The bytes in memory order, tinted by word.
#[component]
pub fn Bytes(BytesProps { decoded, marks }: &BytesProps) -> Html {
    let (hex, size) = (decoded.descriptor.hex(), decoded.descriptor.bytes().len());
    let words: Vec<_> = decoded
        .words()
        .filter(|it| !it.word.label.is_empty())
        .collect();
    let cell = |at: usize| Cell {
        at,
        digits: hex[at * 2..at * 2 + 2].into(),
        tint: words
            .iter()
            .position(|it| it.bytes().contains(&at))
            .map(tint),
        look: Look::of(decoded, marks, at * 8..at * 8 + 8),
        draft: decoded.draft_of(&Input::Byte(at)),
        is_tab_stop: at == marks.selected.start / 8,
    };
    let row = |start: usize| {
        let range = start..size.min(start + PER_ROW);
        let starting = words.iter().filter(|word| range.contains(&word.offset));
        let mut labels: Vec<&str> = starting.map(|word| word.word.label).collect();
        labels.dedup();
        let cells: Vec<_> = range.map(cell).collect();
        html! { <ByteRow {start} {cells} labels={labels.join(" · ")} /> }
    };
    let draft = decoded
        .drafts
        .iter()
        .find(|it| matches!(it.input, Input::Byte(_)))
        .cloned();
    html! {
        <section
            class={classes!("card", "bytes", (size <= MOST_STICKY).then_some("sticky"))}
            aria-label="Bytes"
            data-testid="bytes"
            data-hex={hex.clone()}
            hidden={size == 0}
            onkeydown={|event| _ = follow_arrow(&event)}
            onmousedown={|event: MouseEvent| _ = take_press(&event)}
            onclick={|event: MouseEvent| select_digits(&event)}
            onfocusin={|event: FocusEvent| select_digits(&event)}
        >
            { for (0..size).step_by(PER_ROW).map(row) }
            <Refusal {draft} />
        </section>
    }
}

#[derive(PartialEq)]
struct Cell {
    at: usize,
    digits: String,
    tint: Option<&'static str>,
    look: Look,
    draft: Option<Draft>,
    is_tab_stop: bool,
}

#[derive(PartialEq, Properties)]
struct ByteRowProps {
    start: usize,
    cells: Vec<Cell>,
    labels: AttrValue,
}

/// A form, as after each keystroke Chromium's autofill goes over every input of the form or the
/// page.
#[component]
fn ByteRow(props: &ByteRowProps) -> Html {
    html! {
        <form class="byte-row" method="dialog">
            <span class="byte-offset mono">{ format!("{:02x}", props.start) }</span>
            for cell in &props.cells {
                <LiveInput
                    class={classes!("byte", cell.tint, cell.look)}
                    input={Input::Byte(cell.at)}
                    label={format!("byte {:#04x}", cell.at)}
                    value={cell.digits.clone()}
                    draft={cell.draft.clone()}
                    bits={data_bits(&(cell.at * 8..cell.at * 8 + 8))}
                    is_tab_stop={cell.is_tab_stop}
                />
            }
            <span class="byte-labels">{ &props.labels }</span>
        </form>
    }
}

fn follow_arrow(event: &KeyboardEvent) -> Option<()> {
    dom::leave_by_tab(event, ".bytes", "input");
    let step = match &*event.key() {
        "ArrowUp" => -(PER_ROW as i32),
        "ArrowDown" => PER_ROW as i32,
        _ => dom::sideways(event)?,
    };
    dom::move_focus(event, ".bytes", "input", step).map(drop)
}

/// Left to itself, WebKit puts a caret among the digits once the click is over.
fn take_press(event: &MouseEvent) -> Option<()> {
    let input = event.target_dyn_into::<HtmlInputElement>()?;
    event.prevent_default();
    input.focus().ok()
}

/// Typing replaces a byte: inserting a third digit is never what was meant.
fn select_digits(event: &Event) {
    if let Some(input) = event.target_dyn_into::<HtmlInputElement>() {
        input.select();
    }
}
