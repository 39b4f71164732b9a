use kdscope_link::Part;
use kdscope_model::analysis;
use kdscope_state::{CodeView, Decoded, Document, Shared, Side};
use yew::prelude::*;

use super::compare::ChangedFields;
use super::findings::Findings;
use super::tiles::Tiles;
use crate::components::code::CodePage;
use crate::components::common::Captioned;
use crate::components::crash::Crash;
use crate::components::inspector::{OccupancyPanel, RegistersPanel};

#[derive(PartialEq, Properties)]
pub struct EmbeddedPartProps {
    pub part: Part,
    pub decoded: Shared<Decoded>,
    pub document: Shared<Document>,
    pub code: CodeView,
    pub sides: Option<[Side; 2]>,
}

/// One part of the page, as an embed shows it.
#[component]
pub fn EmbeddedPart(props: &EmbeddedPartProps) -> Html {
    let decoded = props.decoded.clone();
    let code = html! { <CodePage document={props.document.clone()} code={props.code.clone()} is_embedded=true /> };
    // The other parts link to instructions, which then appear below them.
    let cited = html! { if props.code.is_asked_for { { code.clone() } } };
    match (props.part, props.sides.clone()) {
        (Part::Findings, _) => findings(decoded, cited),
        (Part::Occupancy, _) => html! {
            <div class="card panel"><OccupancyPanel {decoded} /></div>
        },
        (Part::Registers, _) => html! {
            <>
                <div class="card panel"><RegistersPanel {decoded} /></div>
                { cited }
            </>
        },
        (Part::Code, _) => code,
        (Part::Comparison, Some(sides)) => html! {
            <section class="card compare stack" aria-label="Comparison">
                <ChangedFields {sides} />
            </section>
        },
        (part, _) => {
            html! { <p class="muted">{ format!("This link holds no {}.", part.id()) }</p> }
        }
    }
}

/// With each rule's explanation, as the reference is not at hand.
fn findings(decoded: Shared<Decoded>, cited: Html) -> Html {
    let fired = |rule: &&analysis::Rule| decoded.findings.iter().any(|it| it.id == rule.id);
    html! {
        <>
            if decoded.descriptor.facts.crash.is_some() {
                <Crash descriptor={&decoded.descriptor} />
            }
            <Tiles decoded={decoded.clone()} />
            <Findings decoded={decoded.clone()} />
            { cited }
            for rule in analysis::rules().iter().filter(fired) {
                <Captioned caption={format!("About {}", rule.id)}>
                    <p>{ rule.explanation }</p>
                </Captioned>
            }
        </>
    }
}
