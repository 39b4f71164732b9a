//! The tables of three answers: the descriptor against the code, and the launch against the kernel.

use kdscope_model::analysis::{Answer, Fix, LaunchVerdict, Verdict};
use kdscope_model::descriptor::{Citation, printable};
use kdscope_present as present;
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
        <div class="verdicts promises card">
            <table class="table" aria-label={present::VERDICTS_TITLE} data-testid="verdicts">
                { headings("Promise", present::VERDICT_COLUMNS) }
                <tbody>{ for decoded.verdicts.iter().map(|it| promise_row(decoded, it)) }</tbody>
            </table>
        </div>
    }
}

/// The same for the launch, from the kernel's side or from the packet's.
#[component]
pub fn LaunchVerdicts(VerdictsProps { decoded }: &VerdictsProps) -> Html {
    let launch = &decoded.descriptor.facts.launch;
    html! {
        <div class="verdicts card">
            <table class="table" aria-label={present::LAUNCH_TITLE} data-testid="launch">
                { headings("Aspect", present::LAUNCH_COLUMNS) }
                <tbody>{ for decoded.launch.iter().map(|it| launch_row(decoded, it)) }</tbody>
            </table>
            if launch.packet.is_some() {
                <Button class="plain link" action={Action::OpenPacket}>{ "Open the packet's 64 bytes" }</Button>
            } else if launch.kernel.is_some() {
                <Button class="plain link" action={Action::OpenLaunchedKernel}>{ "Open the kernel's descriptor" }</Button>
            }
        </div>
    }
}

fn headings(first: &str, columns: [&str; 2]) -> Html {
    html! {
        <thead>
            <tr>
                for title in [first, columns[0], columns[1], "Verdict"] { <th scope="col">{ title }</th> }
            </tr>
        </thead>
    }
}

fn promise_row(decoded: &Decoded, verdict: &Verdict) -> Html {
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
            { answer(verdict.answer, &present::verdict_outcome(verdict), verdict.shown_by.clone(), verdict.fix.clone()) }
        </tr>
    }
}

fn launch_row(decoded: &Decoded, verdict: &LaunchVerdict) -> Html {
    // A kernel has none of the packet's fields, so only the packet's page marks and mends them.
    let fix = verdict.fix(&decoded.descriptor);
    html! {
        <tr data-aspect={verdict.aspect.id()} data-answer={verdict.answer.name()}>
            <th scope="row">{ verdict.aspect.title() }</th>
            <td data-bits={field_bits(decoded, Some(verdict.field))}>{ &verdict.launch }</td>
            <td>{ &verdict.kernel }</td>
            { answer(verdict.answer, &present::launch_outcome(verdict), verdict.shown_by.clone(), fix) }
        </tr>
    }
}

fn answer(answer: Answer, outcome: &str, shown_by: Option<Citation>, fix: Option<Fix>) -> Html {
    let symbol = match answer {
        Answer::Fits => "✓",
        Answer::Short => "✕",
        Answer::Unknown => "?",
    };
    html! {
        <td>
            <span class="answer">{ format!("{symbol} {outcome}") }</span>
            if let Some(to) = shown_by {
                { " " }<InstructionLink {to} />
            }
            if let Some(fix) = fix {
                { " " }
                <Button class="plain link" action={Action::Edit(Edit::Fix(fix.clone()))}>
                    { &fix.label }
                </Button>
            }
        </td>
    }
}
