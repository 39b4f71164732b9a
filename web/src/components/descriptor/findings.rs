use kdscope_model::analysis::{Finding, Severity};
use kdscope_model::descriptor::printable;
use kdscope_present as present;
use kdscope_present::Coverage;
use kdscope_present::teach::TermMarker;
use kdscope_state::{Action, Decoded, Edit, Shared};
use yew::prelude::*;

use super::verdicts::{LaunchVerdicts, Verdicts};
use crate::components::common::{Banner, Button, InstructionLink, Tone, symbol_of, with_terms};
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
    let coverage = present::coverage(&decoded.descriptor);
    let mut terms = TermMarker::default();
    html! {
        <section class="findings stack" aria-label="Findings">
            if decoded.awaits_details {
                <Banner tone={Tone::Note} text="Checking against the metadata and the code…" />
            } else if let Some(text) = absence_of_problems(decoded, &coverage) {
                <Banner tone={Tone::Note} {text} />
            }
            if !decoded.cleared.is_empty() && !decoded.awaits_details {
                <Banner tone={Tone::Good} text={format!("✓ Your edit cleared {}.", decoded.cleared.join(", "))} />
            }
            { for decoded.findings.iter().map(|it| finding(it, &mut terms)) }
            if !decoded.verdicts.is_empty() {
                <Verdicts decoded={decoded.clone()} />
            }
            if !decoded.launch.is_empty() && !decoded.awaits_details {
                <LaunchVerdicts decoded={decoded.clone()} />
            }
            if let Some(scratch) = present::device_scratch(&decoded.descriptor) {
                <p class="gap muted">{ scratch }</p>
            }
            for (cause, to) in coverage.gaps {
                <p class="gap muted">{ cause }{ " " }<InstructionLink {to} text="Show" /></p>
            }
            for caveat in coverage.caveats {
                <p class="gap muted">{ caveat }</p>
            }
            if is_futile {
                <Banner tone={Tone::Warning} text={FUTILE} />
            }
        </section>
    }
}

/// It gets no tick, as it proves nothing about the code. Where there is code, the verdicts say what does.
fn absence_of_problems(decoded: &Decoded, coverage: &Coverage) -> Option<String> {
    let is_clean = decoded
        .findings
        .iter()
        .all(|it| it.severity == Severity::Note);
    let scope = if coverage.is_fragment {
        " in the bits given"
    } else {
        ""
    };
    (is_clean && decoded.verdicts.is_empty())
        .then(|| format!("No errors or warnings{scope}. {}", coverage.summary))
}

fn finding(finding: &Finding, terms: &mut TermMarker) -> Html {
    let (id, tone) = (finding.id, finding.severity.name());
    html! {
        <div
            class={classes!("finding", "banner", "row", tone)}
            data-bits={finding.bits.first().map(data_bits)}
        >
            <p class="grow">
                <strong class={tone}>{ format!("{} {tone} ", symbol_of(finding.severity)) }</strong>
                <a class="mono" href={format!("#reference/check/{id}")}>{ id }</a>
                { " " }{ with_terms(&printable(&finding.message), terms) }
                if let Some(to) = finding.instructions.first().cloned() {
                    { " " }<InstructionLink {to} text="Show the instruction" />
                }
            </p>
            if let Some(fix) = &finding.fix {
                <Button
                    class={classes!("small", (finding.severity > Severity::Note).then_some("primary"))}
                    action={Action::Edit(Edit::Fix(fix.clone()))}
                >
                    { &fix.label }
                </Button>
            }
        </div>
    }
}
