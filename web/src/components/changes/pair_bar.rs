use kdscope_library::{KernelChange, Shift};
use kdscope_state::{Action, PairVerdict, View};
use yew::prelude::*;

use crate::components::common::Button;
use crate::components::table::verdict_mark;

#[derive(PartialEq, Properties)]
pub struct PairBarProps {
    pub verdict: PairVerdict,
    /// The Code view says the cause itself.
    #[prop_or_default]
    pub is_in_code: bool,
}

/// Goes above the two descriptors of a row. Spills and code size are in no field, so it says those.
#[component]
pub fn PairBar(
    PairBarProps {
        verdict,
        is_in_code,
    }: &PairBarProps,
) -> Html {
    let changed = |change: &KernelChange| {
        let (class, symbol) = verdict_mark(change.verdict);
        let moved = |Shift { column, .. }| format!("{} {}", column.heading, change.text(column));
        html! {
            <>
                <strong {class}>{ symbol }{ change.verdict.id() }</strong>
                { format!(": {}. ", change.why()) }
                { change.cause_sentence().filter(|_| !is_in_code).map(|it| it + " ") }
                <span class="muted">{ Vec::from_iter(change.shifts().map(moved)).join(" · ") }</span>
            </>
        }
    };
    let verdict = match verdict {
        PairVerdict::Changed(change) => changed(change),
        PairVerdict::Unchanged => html! {
            <><strong>{ "same" }</strong>{ ": no field differs, and no figure that decides a verdict." }</>
        },
        PairVerdict::Unrelated => {
            "These two are not a pair of the builds, so there is no verdict.".into()
        }
    };
    html! {
        <nav class="pair-bar card row" aria-label="Changes">
            <p class="grow">{ verdict }</p>
            if !is_in_code {
                <Button class="small" action={Action::ShowView(View::Code)}>{ "Compare the code" }</Button>
            }
            <Button class="small" action={Action::StepKernel(-1)}>{ "Previous change" }</Button>
            <Button class="small" action={Action::StepKernel(1)}>{ "Next change" }</Button>
            <Button class="small" action={Action::ShowView(View::Changes)}>{ "All changes" }</Button>
        </nav>
    }
}
