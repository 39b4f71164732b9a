use kdscope_model::descriptor::{Citation, NoCode, printable};
use kdscope_present as present;
use kdscope_present::{Landmark, LandmarkKind};
use kdscope_state::{Action, Code, Decoded, Instructions, Shared};
use yew::prelude::*;

use super::allocation::Allocation;
use super::instructions::InstructionList;
use crate::components::common::Button;

const NO_CODE: &str = "This input has no code. Open the code object or library, or paste \
                       assembly with its instructions, to hold the descriptor against them.";
const PASTED: &str = "The instructions were read from text, so findings cite its lines and there \
                      is no listing.";
const ONLY_CITED: &str = "These are only the instructions that bear on the descriptor. \
                          Open the code object or library to list them all.";

#[derive(PartialEq, Properties)]
pub struct CodePanelProps {
    pub decoded: Shared<Decoded>,
    pub code: Code,
}

#[component]
pub fn CodePanel(CodePanelProps { decoded, code }: &CodePanelProps) -> Html {
    let say = |text: &str| html! { <p class="muted">{ text }</p> };
    match decoded.descriptor.code() {
        _ if code.instructions == Instructions::Awaited => return say("Reading the code…"),
        Err(NoCode::NotRead) => return say(NO_CODE),
        Err(cause) => return say(&format!("There is no code to show: {cause}.")),
        Ok(_) => {}
    }
    let landmarks = present::landmarks(&decoded.descriptor);
    if landmarks.is_empty() {
        return html! {
            <div class="stack"><Allocation decoded={decoded.clone()} />{ say(PASTED) }</div>
        };
    }
    let (instructions, caveat) = match &code.instructions {
        Instructions::Read(all) => (all.clone(), None),
        _ => (Shared::new(cited(&landmarks)), Some(say(ONLY_CITED))),
    };
    html! {
        <div class="code stack">
            <Allocation decoded={decoded.clone()} />
            <div class="row" role="group" aria-label="Go to">
                { for landmarks.iter().filter(|it| has_button(it)).map(button) }
            </div>
            { caveat }
            <InstructionList {instructions} {landmarks} focus={code.focus.clone()} />
        </div>
    }
}

fn cited(landmarks: &[Landmark]) -> Vec<Citation> {
    let mut all = Vec::from_iter(landmarks.iter().filter_map(|it| it.instruction.clone()));
    all.dedup();
    all
}

/// Findings and starting registers have their links where they are listed.
fn has_button(landmark: &Landmark) -> bool {
    !matches!(
        landmark.kind,
        LandmarkKind::Finding(_) | LandmarkKind::FirstUse
    )
}

fn button(landmark: &Landmark) -> Html {
    html! {
        <Button class="small" action={Action::ShowInstruction(landmark.offset)}>
            { &*printable(&landmark.label) }
        </Button>
    }
}
