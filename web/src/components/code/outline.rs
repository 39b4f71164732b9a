//! The loops and functions, and what the descriptor has to give the code.

use kdscope_model::listing::PartKind;
use kdscope_model::numbers::several;
use kdscope_present as present;
use kdscope_state::{Action, CodeAction, Decoded, Listed, Shared};
use yew::prelude::*;

use crate::components::common::{Button, InstructionLink};

/// More would slow each step through the listing, which has them all.
const MOST_PARTS: usize = 200;
const DEEPEST_INDENT: u32 = 4;

#[derive(PartialEq, Properties)]
pub struct PartsProps {
    pub listed: Shared<Listed>,
    /// The cursor's, among all of the kernel's lines.
    pub place: usize,
}

#[component]
pub fn Parts(PartsProps { listed, place }: &PartsProps) -> Html {
    let parts = listed.outline.as_ref().map_or(&[][..], |it| &it.parts);
    let around = parts
        .iter()
        .enumerate()
        .filter(|it| it.1.lines.contains(place));
    let current = around.min_by_key(|it| it.1.lines.len()).map(|it| it.0);
    // Of a long list, the stretch that the cursor is in.
    let first = current.unwrap_or(0) / MOST_PARTS * MOST_PARTS;
    let shown = first..parts.len().min(first + MOST_PARTS);
    html! {
        <>
            <h2 class="caption">{ "Outline" }</h2>
            <ul class="parts">
                for number in shown.clone() {
                    <Part key={number} listed={listed.clone()} {number} is_current={current == Some(number)} />
                }
            </ul>
            if shown.len() < parts.len() {
                <p class="muted">{ format!("And {} elsewhere in the code.", several(parts.len() - shown.len(), "loops")) }</p>
            }
        </>
    }
}

/// A line may break between figures, but not between a number and its word.
fn figures(text: &str) -> Html {
    let figure = |it: &str| html! { <><span class="figure">{ it.trim_end() }</span>{ " " }</> };
    text.split_inclusive(" · ").map(figure).collect()
}

#[derive(PartialEq, Properties)]
struct PartProps {
    listed: Shared<Listed>,
    number: usize,
    is_current: bool,
}

#[component]
fn Part(
    PartProps {
        listed,
        number,
        is_current,
    }: &PartProps,
) -> Html {
    let Some(part) = listed.outline.as_ref().map(|it| &it.parts[*number]) else {
        return Html::default();
    };
    let ([mix, pressure], line) = (present::part_figures(part), listed.line_at(part.entry));
    let (before, depth) = match part.kind {
        PartKind::Kernel => ("", 0),
        PartKind::Function => ("called: ", 0),
        PartKind::Loop(depth) => ("", depth.min(DEEPEST_INDENT)),
    };
    html! {
        <li style={format!("--depth:{depth}")}>
            <Button class="plain part" pressed={*is_current} disabled={line.is_none()} action={Action::Code(CodeAction::Jump(line.unwrap_or(0)))}>
                <span class="name">{ before }{ present::part_title(part) }</span>
                <span class="muted">{ figures(&mix) }</span>
                <span class={if part.is_loop() && part.vector_spills() > 0 { "error" } else { "muted" }}>{ figures(&pressure) }</span>
            </Button>
        </li>
    }
}

#[derive(PartialEq, Properties)]
pub struct NeedsProps {
    pub decoded: Shared<Decoded>,
}

#[component]
pub fn Needs(NeedsProps { decoded }: &NeedsProps) -> Html {
    html! {
        <>
            <h2 class="caption">{ "What the descriptor must give" }</h2>
            <ul class="needs">
                for need in &decoded.needs {
                    <li><InstructionLink to={need.at.clone()} text={need.what.clone()} /></li>
                }
            </ul>
        </>
    }
}
