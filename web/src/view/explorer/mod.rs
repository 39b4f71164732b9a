//! One descriptor: the middle and right columns.

mod compare;
mod findings;
mod heading;
mod tiles;

pub use heading::edited;
use yew::prelude::*;

use super::banners;
use super::bits::{self, Bits, Bytes, Editor, Marks, Words, overlap};
use super::inspector::{self, FieldHelp, Panel, Tab};
use super::shortcuts::is_within;
use crate::app::Msg;
use crate::shared::Shared;
use crate::state::{Action, Scene, State};

pub fn view(state: &State, scene: &Shared<Scene>, send: &Callback<Msg>) -> Html {
    let above = html! {
        <>
            { heading::view(state, scene, send) }
            { banners::guesses(state, scene, send) }
            { compare::view(state, scene, send) }
        </>
    };
    html! { <Explorer {scene} selected_bit={state.selected_bit} {send} {above} file={inspector::file_facts(state, scene)} /> }
}

/// The marks, and the listeners that move them for everything with a `data-bits` attribute.
pub struct Marking {
    pub editor: Editor,
    pub onpointerover: Callback<PointerEvent>,
    pub onpointerleave: Callback<PointerEvent>,
    pub onclick: Callback<MouseEvent>,
    pub onfocusin: Callback<FocusEvent>,
}

#[hook]
pub fn use_marking(
    scene: &Shared<Scene>,
    selected_bit: Option<usize>,
    send: &Callback<Msg>,
) -> Marking {
    let hovered = use_state_eq(Bits::default);
    let edit = use_callback(send.clone(), |edit, send| {
        send.emit(Msg::Do(Action::Edit(edit)))
    });
    let selected = selected_bit
        .and_then(|bit| scene.slot_at(bit))
        .map(|slot| slot.bits())
        .unwrap_or_default();
    let select = {
        let (selected, send, hovered) = (selected.clone(), send.clone(), hovered.setter());
        Callback::from(move |event: Event| {
            if let Some(bits) = bits::under(&event).filter(|bits| !overlap(bits, &selected)) {
                // A mouse at rest must not hide what the keyboard moves to.
                hovered.set(Bits::default());
                send.emit(Msg::Do(Action::Select(Some(bits.start))));
            }
        })
    };
    let hover = Callback::from({
        let hovered = hovered.setter();
        move |bits: Option<Bits>| hovered.set(bits.unwrap_or_default())
    });
    Marking {
        editor: Editor {
            scene: scene.clone(),
            marks: Marks {
                selected,
                hovered: (*hovered).clone(),
            },
            edit,
        },
        onpointerover: hover.reform(|event: PointerEvent| {
            bits::under(&event).filter(|_| event.pointer_type() != "touch")
        }),
        onpointerleave: hover.reform(|_| None),
        onclick: select.reform(|event: MouseEvent| {
            // These only name a field, so a click on them goes to its row.
            if let Some(bits) = bits::under(&event).filter(|_| {
                is_within(&event, ".finding, .compare") && !is_within(&event, "button, a")
            }) {
                bits::reveal(bits.start);
            }
            event.into()
        }),
        onfocusin: select.reform(Event::from),
    }
}

#[derive(Properties, PartialEq)]
struct ExplorerProps {
    scene: Shared<Scene>,
    selected_bit: Option<usize>,
    send: Callback<Msg>,
    /// The parts that depend on more than the descriptor.
    above: Html,
    file: Html,
}

#[function_component]
fn Explorer(props: &ExplorerProps) -> Html {
    let ExplorerProps { scene, send, .. } = props;
    let Marking {
        editor,
        onpointerover,
        onpointerleave,
        onclick,
        onfocusin,
    } = use_marking(scene, props.selected_bit, send);
    let tab = use_state_eq(Tab::default);
    let choose_tab = use_callback(tab.setter(), |chosen, tab| tab.set(chosen));
    let is_readable = scene.is_readable();
    html! {
        <div class="explorer" {onpointerover} {onpointerleave} {onclick} {onfocusin}>
            <div class="sheet stack">
                { props.above.clone() }
                if is_readable {
                    { tiles::view(scene, &choose_tab) }
                    { findings::view(scene, &editor.edit) }
                }
                <Bytes ..editor.clone() />
                if is_readable { <Words editor={editor.clone()} /> }
                { inspector::named_values(scene) }
            </div>
            if is_readable {
                <section class="inspector" aria-label="Details">
                    <FieldHelp {scene} marks={editor.marks.clone()} {send} />
                    <Panel {scene} selected={editor.marks.selected.clone()} edit={editor.edit.clone()} tab={*tab} {choose_tab} file={props.file.clone()} {send} />
                </section>
            }
        </div>
    }
}
