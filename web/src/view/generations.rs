//! How the same bits read on each generation.

use kdscope_core::analysis::{self, Generation};
use kdscope_core::layout::{Layout, PlacedWord};
use yew::prelude::*;

use super::controls::{Disclosure, paragraph};
use crate::shared::Shared;
use crate::state::Scene;

pub fn other_processors(scene: &Shared<Scene>, word: PlacedWord) -> Html {
    let descriptor = &scene.unedited;
    let is_given = |word: &PlacedWord| {
        descriptor
            .read(word.bytes().start * 8..word.bytes().end * 8)
            .is_some()
    };
    // A constant from someone's code seldom says which generation it is for.
    let is_alone = descriptor.layout() == Layout::BufferResource
        && descriptor
            .words()
            .iter()
            .all(|other| is_given(other) == (*other == word));
    let scene = scene.clone();
    let content = move |()| html! { <div class="generations">{ for analysis::across_generations(&scene.descriptor, &word).iter().map(column) }</div> };
    html! { <Disclosure title="On other processors" starts_open={is_alone} {content} /> }
}

fn column(generation: &Generation) -> Html {
    let field = |field: &analysis::FieldReading| {
        html! {
            <li class={if field.differs { "differs" } else { "muted" }}>
                <code>{ format!("{}{} {} = {}", if field.differs { "≠ " } else { "" }, field.bits, field.name, field.raw) }</code>
                if field.meaning != field.raw { { format!(" · {}", field.meaning) } }
            </li>
        }
    };
    html! {
        <div class={classes!("card", generation.is_current.then_some("current"))}>
            <strong>{ generation.families.to_string() }{ generation.is_current.then_some(" (this one)") }</strong>
            { for generation.problems.iter().map(|problem| paragraph("warning", format!("⚠ {problem}"))) }
            <ul>{ for generation.fields.iter().map(field) }</ul>
        </div>
    }
}
