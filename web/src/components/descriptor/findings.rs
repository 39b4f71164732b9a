use kdscope_core::analysis::{Finding, Severity};
use kdscope_core::descriptor::printable;
use kdscope_state::{Action, Decoded, Edit, Shared};
use yew::prelude::*;

use crate::components::common::{Banner, Button, Tone, symbol_of};
use crate::components::editor::data_bits;

const FUTILE: &str =
    "⚠ Editing the entry offset has no effect here: the linker overwrites it from a relocation.";

#[derive(PartialEq, Properties)]
pub struct FindingsProps {
    pub decoded: Shared<Decoded>,
}

#[component]
pub fn Findings(FindingsProps { decoded }: &FindingsProps) -> Html {
    let is_futile = decoded
        .edited_fields()
        .any(|it| decoded.descriptor.is_relocated(it));
    html! {
        <section class="findings stack" aria-label="Findings">
            if decoded.awaits_details {
                <Banner tone={Tone::Note} text="Checking against the metadata…" />
            } else if let Some(text) = good_news(decoded) {
                <Banner tone={Tone::Good} {text} />
            }
            { for decoded.findings.iter().map(finding) }
            if is_futile {
                <Banner tone={Tone::Warning} text={FUTILE} />
            }
        </section>
    }
}

fn good_news(decoded: &Decoded) -> Option<String> {
    let descriptor = &decoded.descriptor;
    let is_sound = decoded
        .findings
        .iter()
        .all(|it| it.severity == Severity::Note);
    let lacks_metadata = descriptor.facts.metadata.is_none()
        && !descriptor.layout().code_object_versions().is_empty();
    let mut text = String::from(match descriptor.unknown_mask() {
        _ if !is_sound => "",
        Some(_) => " No errors or warnings in the bits given.",
        None if lacks_metadata => {
            " No errors or warnings, but there is no metadata to check against."
        }
        None => " No errors or warnings.",
    });
    if !decoded.cleared.is_empty() {
        text += &format!(" Your edit cleared {}.", decoded.cleared.join(", "));
    }
    (!text.is_empty()).then(|| format!("✓{text}"))
}

fn finding(finding: &Finding) -> Html {
    let (id, tone) = (finding.id, finding.severity.name());
    html! {
        <div
            class={classes!("finding", "banner", "row", tone)}
            data-bits={finding.bits.first().map(data_bits)}
        >
            <p class="grow">
                <strong class={tone}>{ format!("{} {tone} ", symbol_of(finding.severity)) }</strong>
                <a class="mono" href={format!("#reference/check/{id}")}>{ id }</a>
                { format!(" {}", printable(&finding.message)) }
            </p>
            if let Some(fix) = &finding.fix {
                <Button class="small primary" action={Action::Edit(Edit::Fix(fix.clone()))}>
                    { &fix.label }
                </Button>
            }
        </div>
    }
}
