use yew::prelude::*;

use crate::app::Msg;
use crate::state::{Action, Edit, KernelId, Scene, State};
use crate::view::controls::{Menu, button, counted, option, paragraph, span};
use crate::view::target_menus;

/// Beyond this many, a kernel's copies go in a menu.
const MOST_CHIPS: usize = 8;

pub fn view(state: &State, scene: &Scene, send: &Callback<Msg>) -> Html {
    let edit = send.reform(|edit| Msg::Do(Action::Edit(edit)));
    let layout = scene.descriptor.layout().title();
    let origin = match state.kernel().zip(state.listing()) {
        Some((id, listing)) => format!("{layout} in {}", listing.place(id.row)),
        None => String::new(),
    };
    html! {
        <div class="title stack">
            <div class="row">
                <h1 title={format!("{}\n{}", scene.title, scene.descriptor.facts.name)}>{ &scene.title }</h1>
                { edited(scene, &edit) }
            </div>
            if !origin.is_empty() { { paragraph("origin muted", origin) } }
            <div class="row">{ target_menus::view(&scene.descriptor, &edit) }</div>
            { copies(state, send) }
        </div>
    }
}

pub fn edited(scene: &Scene, edit: &Callback<Edit>) -> Html {
    if scene.descriptor.same_bits(&scene.unedited) {
        return Html::default();
    }
    let count = scene.edited_fields().count().max(1);
    html! { <>{ span("edited", format!("● {} edited", counted(count, "field"))) }{ button("small", "Revert", edit.reform(|_| Edit::Revert)) }</> }
}

fn copies(state: &State, send: &Callback<Msg>) -> Html {
    let (Some(own), Some(listing)) = (state.kernel(), state.listing()) else {
        return Html::default();
    };
    let copies = state.library.copies(own);
    let chip = |&id: &KernelId| {
        html! {
            <button type="button" class="chip" aria-pressed={(id == own).to_string()} onclick={send.reform(move |_| Msg::Do(Action::Choose(id)))}>
                { listing.target_name(id.row) }
            </button>
        }
    };
    let choices = match copies.len() {
        ..=1 => return Html::default(),
        2..=MOST_CHIPS => copies.iter().map(chip).collect(),
        _ => {
            let options: Vec<_> = copies
                .iter()
                .map(|id| option(id.row, listing.target_name(id.row)))
                .collect();
            let onchange = send.reform(move |row: String| {
                Msg::Do(Action::Choose(KernelId {
                    row: row.parse().unwrap_or(own.row),
                    ..own
                }))
            });
            let step = |label, distance| {
                button(
                    "small",
                    label,
                    send.reform(move |_| Msg::Do(Action::StepCopy(distance))),
                )
            };
            html! { <><Menu label="Built for" {options} value={own.row.to_string()} {onchange} />{ step("Previous", -1) }{ step("Next", 1) }</> }
        }
    };
    html! { <div class="row" role="group" aria-label="This kernel for other targets">{ span("origin muted", "Built for") }{ choices }</div> }
}
