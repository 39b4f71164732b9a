//! The scrolling listing of the Code panel.

use kdscope_model::descriptor::{Citation, place_of, printable, words_of};
use kdscope_present::{Landmark, LandmarkKind};
use kdscope_state::Shared;
use yew::prelude::*;

use crate::browser::dom;
use crate::components::common::use_row_window;

/// As in `code.css`.
const ROW_HEIGHT: f64 = 36.0;

#[derive(PartialEq, Properties)]
pub struct InstructionListProps {
    /// In the order of their offsets.
    pub instructions: Shared<Vec<Citation>>,
    pub landmarks: Vec<Landmark>,
    pub focus: Option<Shared<i64>>,
}

#[component]
pub fn InstructionList(props: &InstructionListProps) -> Html {
    let all = &props.instructions;
    let window = use_row_window(all.len(), ROW_HEIGHT);
    let position_of = |offset: i64| all.partition_point(|it| it.offset < offset);
    let focused = props.focus.as_deref().copied().map(position_of);

    let first = all.first().map(|it| it.offset);
    use_effect_with((props.focus.clone(), first, all.len()), {
        let (window, entry) = (window.clone(), position_of(0));
        move |_| match focused {
            Some(position) => {
                window.node.cast().inspect(dom::reveal);
                window.centre(position);
            }
            None => window.centre(entry),
        }
    });

    let row = |position: usize| {
        // A border past the last instruction is drawn under it.
        let is_here = |it: &&Landmark| position_of(it.offset).min(all.len() - 1) == position;
        let marks = Vec::from_iter(props.landmarks.iter().filter(is_here));
        html! {
            <div
                class={classes!("instruction", tone_of(&marks))}
                role="listitem"
                aria-posinset={(position + 1).to_string()}
                aria-setsize={all.len().to_string()}
                aria-current={(focused == Some(position)).then_some("true")}
            >
                { instruction(&all[position], &marks) }
            </div>
        }
    };
    html! {
        <div
            ref={&window.node}
            class="instructions mono"
            role="list"
            aria-label="Instructions"
            tabindex="0"
            onscroll={window.onscroll()}
        >
            { window.frame(window.rows().map(row).collect()) }
        </div>
    }
}

fn instruction(instruction: &Citation, marks: &[&Landmark]) -> Html {
    let is_border = |mark: &&Landmark| mark.kind == LandmarkKind::Border;
    let remarks = Vec::from_iter(marks.iter().map(|it| printable(&it.label))).join("; ");
    let text = printable(&instruction.text).into_owned();
    html! {
        <>
            for border in marks.iter().copied().filter(is_border) {
                <span class={classes!("border", (border.offset > instruction.offset).then_some("after"))} />
            }
            <span class="place muted">{ place_of(instruction) }</span>
            <span class="operation" title={text.clone()}>{ text }</span>
            <span class="remarks" title={format!("{remarks} {}", words_of(instruction))}>
                { format!("{remarks} ") }
                <span class="muted">{ words_of(instruction) }</span>
            </span>
        </>
    }
}

fn tone_of(marks: &[&Landmark]) -> Option<&'static str> {
    let severities = marks.iter().filter_map(|mark| match mark.kind {
        LandmarkKind::Finding(severity) => Some(severity),
        _ => None,
    });
    Some(severities.max()?.name())
}
