use kdscope_model::descriptor::{Citation, Descriptor, NoCode, printable};
use kdscope_present as present;
use kdscope_present::{Landmark, LandmarkKind};
use kdscope_state::{Action, Code, Decoded, Instructions, Shared};
use yew::prelude::*;

use super::allocation::Allocation;
use super::instructions::InstructionList;
use crate::components::common::Button;

const NO_CODE: &str = "This input has no code. Open the code object or library, or paste \
                       assembly with its instructions, to hold the descriptor against them.";
const NOT_LISTED: &str = "The instructions were read from text, so findings cite its lines. A link \
                          carries no listing, and a text that is past the limit on size gets none.";
const ONLY_CITED: &str = "These are only the instructions that bear on the descriptor. \
                          Open the code object or library to list them all.";

#[derive(PartialEq, Properties)]
pub struct CodePanelProps {
    pub decoded: Shared<Decoded>,
    pub code: Code,
}

#[component]
pub fn CodePanel(CodePanelProps { decoded, code }: &CodePanelProps) -> Html {
    let pasted = use_memo(decoded.clone(), |it| of_assembly(&it.descriptor));
    let say = |text: &str| html! { <p class="muted">{ text }</p> };
    match decoded.descriptor.code() {
        _ if code.instructions == Instructions::Awaited => return say("Reading the code…"),
        Err(NoCode::NotRead) => return say(NO_CODE),
        Err(cause) => return say(&format!("There is no code to show: {cause}.")),
        Ok(_) => {}
    }
    let descriptor = &decoded.descriptor;
    let mut landmarks = present::landmarks(descriptor);
    let mut caveat = None;
    let instructions = match (&*pasted, &code.instructions) {
        (Some((lines, marks)), _) => {
            landmarks.clone_from(marks);
            lines.clone()
        }
        _ if landmarks.is_empty() => {
            return html! {
                <div class="stack"><Allocation decoded={decoded.clone()} />{ say(NOT_LISTED) }</div>
            };
        }
        (_, Instructions::Read(all)) => all.clone(),
        _ => {
            let shortened = present::shortened_note(descriptor).map(say);
            caveat = Some(html! { <>{ say(ONLY_CITED) }{ shortened }</> });
            Shared::new(cited(&landmarks))
        }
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

/// The listing of pasted assembly, and its landmarks. It has no offsets, so places in the list stand in for them.
fn of_assembly(descriptor: &Descriptor) -> Option<(Shared<Vec<Citation>>, Vec<Landmark>)> {
    let listing = descriptor.code_extras()?.listing.as_ref()?;
    let lines = listing.lines.iter().zip(0..).map(|(line, place)| {
        let mut citation = line.citation();
        citation.offset = place;
        citation
    });
    let marks = present::landmarks_in(descriptor, listing).into_iter();
    let marks = marks.filter_map(|(line, mark)| {
        Some(Landmark {
            offset: line? as i64,
            ..mark
        })
    });
    Some((Shared::new(lines.collect()), marks.collect()))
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
