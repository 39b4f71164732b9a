use kdscope_library::{KernelChange, Shift};
use kdscope_state::{Action, View};
use yew::prelude::*;

use crate::components::common::Button;
use crate::components::table::verdict_mark;

#[derive(PartialEq, Properties)]
pub struct PairBarProps {
    /// `None` once the user has moved on to other sides.
    pub change: Option<KernelChange>,
}

/// Goes above the two descriptors of a row. Spills and code size are in no field, so it says those.
#[component]
pub fn PairBar(PairBarProps { change }: &PairBarProps) -> Html {
    let verdict = |change: &KernelChange| {
        let (class, symbol) = verdict_mark(change.verdict);
        let moved = |Shift { column, .. }| format!("{} {}", column.heading, change.text(column));
        html! {
            <>
                <strong {class}>{ symbol }{ change.verdict.id() }</strong>
                { format!(": {}. ", change.why()) }
                <span class="muted">{ Vec::from_iter(change.shifts().map(moved)).join(" · ") }</span>
            </>
        }
    };
    html! {
        <nav class="pair-bar card row" aria-label="Changes">
            <p class="grow">{ change.as_ref().map(verdict) }</p>
            <Button class="small" action={Action::StepKernel(-1)}>{ "Previous change" }</Button>
            <Button class="small" action={Action::StepKernel(1)}>{ "Next change" }</Button>
            <Button class="small" action={Action::ShowView(View::Changes)}>{ "All changes" }</Button>
        </nav>
    }
}
