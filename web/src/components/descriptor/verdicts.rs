use kdscope_model::analysis::{Answer, Verdict};
use kdscope_model::descriptor::printable;
use kdscope_present::{VERDICT_COLUMNS, VERDICTS_TITLE, verdict_outcome};
use kdscope_state::{Action, Decoded, Edit, Shared};
use yew::prelude::*;

use crate::components::common::{Button, InstructionLink};
use crate::components::editor::field_bits;

#[derive(PartialEq, Properties)]
pub struct VerdictsProps {
    pub decoded: Shared<Decoded>,
}

/// Each promise of the descriptor, with one of the three answers.
#[component]
pub fn Verdicts(VerdictsProps { decoded }: &VerdictsProps) -> Html {
    html! {
        <div class="verdicts card">
            <table class="table" aria-label={VERDICTS_TITLE} data-testid="verdicts">
                <thead>
                    <tr>
                        <th scope="col">{ "Promise" }</th>
                        for title in VERDICT_COLUMNS { <th scope="col">{ title }</th> }
                        <th scope="col">{ "Verdict" }</th>
                    </tr>
                </thead>
                <tbody>{ for decoded.verdicts.iter().map(|it| row(decoded, it)) }</tbody>
            </table>
        </div>
    }
}

fn row(decoded: &Decoded, verdict: &Verdict) -> Html {
    let symbol = match verdict.answer {
        Answer::Fits => "✓",
        Answer::Short => "✕",
        Answer::Unknown => "?",
    };
    let needs = printable(&verdict.needs).into_owned();
    html! {
        <tr data-promise={verdict.promise.id()} data-answer={verdict.answer.name()}>
            <th scope="row">{ verdict.promise.title() }</th>
            <td>
                if let Some(to) = verdict.needed_by.clone().filter(|_| !needs.is_empty()) {
                    <InstructionLink {to} text={needs} />
                } else {
                    { needs }
                }
            </td>
            <td data-bits={field_bits(decoded, verdict.field.as_deref())}>{ &verdict.gives }</td>
            <td>
                <span class="answer">{ format!("{symbol} {}", verdict_outcome(verdict)) }</span>
                if let Some(to) = verdict.shown_by.clone() {
                    { " " }<InstructionLink {to} />
                }
                if let Some(fix) = &verdict.fix {
                    { " " }
                    <Button class="plain link" action={Action::Edit(Edit::Fix(fix.clone()))}>
                        { &fix.label }
                    </Button>
                }
            </td>
        </tr>
    }
}
