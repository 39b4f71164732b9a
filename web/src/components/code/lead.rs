//! The words above the code.

use kdscope_model::numbers::several;
use kdscope_present as present;
use kdscope_state::{Decoded, Listed, Shared, Side};
use yew::prelude::*;

use crate::components::common::{CompareButton, InstructionLink};

#[derive(PartialEq, Properties)]
pub struct LeadProps {
    pub decoded: Shared<Decoded>,
    pub listed: Option<Shared<Listed>>,
    pub has_title: bool,
    pub has_why: bool,
    pub is_comparing: bool,
}

#[component]
pub fn Lead(
    LeadProps {
        decoded,
        listed,
        has_title,
        has_why,
        is_comparing,
    }: &LeadProps,
) -> Html {
    let (descriptor, name) = (&decoded.descriptor, &decoded.titles.name);
    let coverage = present::coverage(descriptor);
    let lines = listed
        .as_ref()
        .and_then(|it| Some(it.outline.as_ref()?.lines));
    let read = descriptor.code().ok().map(|it| {
        if it.has_all_instructions() {
            "read whole"
        } else {
            "read in part"
        }
    });
    let facts = [
        (!descriptor.is_for_any_processor()).then(|| descriptor.target.to_string()),
        lines.map(|it| several(it, "instructions")),
        read.map(Into::into),
    ];
    html! {
        <header class="code-lead">
            if *has_title {
                <div class="row">
                    <h1 title={name.clone()}>{ name }</h1>
                    <p class="muted">{ Vec::from_iter(facts.into_iter().flatten()).join(" · ") }</p>
                    <CompareButton is_comparing={*is_comparing} />
                </div>
            }
            if let Some(why) = present::why(descriptor).filter(|_| *has_why) {
                <p data-testid="why">
                    <strong>{ why.question }{ ": " }</strong>
                    { why.cause }
                    <span class={classes!(why.is_costly.then_some("error"))}>{ why.spills }</span>
                    { ". " }{ why.remedy }
                </p>
            }
            for (cause, to) in coverage.gaps {
                <p class="muted">{ cause }{ " " }<InstructionLink {to} text="Show" /></p>
            }
        </header>
    }
}

#[derive(PartialEq, Properties)]
pub struct ChangeProps {
    pub sides: [Side; 2],
}

/// Why the shown side differs from the pinned one.
#[component]
pub fn Change(ChangeProps { sides }: &ChangeProps) -> Html {
    let are_as_built = sides
        .iter()
        .all(|it| it.unedited.is_none() && it.given_target.is_none());
    let sentences = present::change_sentences(sides.each_ref().map(|it| &*it.descriptor));
    html! {
        <p class="grow code-change" data-testid="cause">
            if are_as_built && !sentences.is_empty() {
                <strong>{ "What changed: " }</strong>{ sentences.join(" ") }
            }
        </p>
    }
}
