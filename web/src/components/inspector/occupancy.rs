use kdscope_model::analysis::{self, Kernel, Occupancy};
use kdscope_state::{Decoded, Input, Shared};
use yew::prelude::*;

use crate::components::common::{Captioned, LiveInput, Refusal};

// The chart's plot area, in its own units.
const LEFT: u32 = 26;
const WIDTH: u32 = 290;
const TOP: u32 = 8;
const HEIGHT: u32 = 92;

const NO_FIGURE: &str =
    "Occupancy needs a kernel whose register counts and LDS size are known and fixed.";

#[derive(PartialEq, Properties)]
pub struct OccupancyPanelProps {
    pub decoded: Shared<Decoded>,
}

#[component]
pub fn OccupancyPanel(OccupancyPanelProps { decoded }: &OccupancyPanelProps) -> Html {
    let Some(occupancy) = analysis::occupancy(&decoded.descriptor) else {
        return html! { <p class="muted">{ NO_FIGURE }</p> };
    };
    let number = |input, label: &'static str, value: Option<u32>, placeholder: String| {
        let draft = decoded.draft_of(&input);
        html! {
            <div class="launch">
                <span>{ label }</span>
                <div>
                    <LiveInput
                        class="mono"
                        value={value.map(|it| it.to_string()).unwrap_or_default()}
                        {placeholder}
                        draft={draft.clone()}
                        {input}
                        {label}
                    />
                    <Refusal {draft} />
                </div>
            </div>
        }
    };
    let launch = &decoded.descriptor.facts.launch;
    let (size, usual_size) = (launch.workgroup_size, occupancy.workgroup_size.to_string());
    let dynamic_lds = launch.dynamic_lds;
    let usual_lds = match launch.added_lds(Kernel::new(&decoded.descriptor).lds) {
        Some(bytes) => bytes.to_string(),
        None if occupancy.is_upper_bound => "unknown".into(),
        None => "0".into(),
    };
    let bound = if occupancy.is_upper_bound {
        "At most "
    } else {
        ""
    };
    let (waves, maximum) = (occupancy.waves, occupancy.maximum);
    let figure = match occupancy.resident_waves {
        0 => "No wave can start. ".into(),
        _ => format!("{bound}{waves} of {maximum} waves per SIMD. "),
    };
    html! {
        <div class="stack">
            <p><strong>{ figure }</strong>{ &occupancy.reason }</p>
            for text in occupancy.caveats.iter().chain(&occupancy.advice) { <p>{ text }</p> }
            <Captioned caption="Waves by VGPR count">{ chart(&occupancy) }</Captioned>
            { number(Input::WorkgroupSize, "Work-group size", size, usual_size) }
            { number(Input::DynamicLds, "Dynamic LDS bytes", dynamic_lds, usual_lds) }
            <p class="muted">{ &occupancy.workgroup }</p>
        </div>
    }
}

fn chart(occupancy: &Occupancy) -> Html {
    let steps = &occupancy.steps;
    let most = steps.last().map_or(1, |step| step.vgprs).max(1);
    let x = |vgprs: u32| LEFT + vgprs.min(most) * WIDTH / most;
    let y = |waves: u32| TOP + HEIGHT - waves * HEIGHT / occupancy.maximum;
    let mut line = format!("M{LEFT} {}", y(steps.first().map_or(0, |step| step.waves)));
    let mut description = String::from("Waves:");
    for step in steps {
        line += &format!("V{}H{}", y(step.waves), x(step.vgprs));
        description += &format!(" {} up to {} VGPRs;", step.waves, step.vgprs);
    }
    let label = |x: u32, y: u32, anchor: &'static str, number: u32| {
        html! {
            <text x={x.to_string()} y={y.to_string()} text-anchor={anchor}>{ number }</text>
        }
    };
    let (cx, cy) = (x(occupancy.vgprs), y(occupancy.waves));
    html! {
        <svg class="chart" viewBox="0 0 332 116" role="img" aria-label={description}>
            <path d={format!("M{LEFT} {TOP}v{HEIGHT}h{WIDTH}")} />
            <path class="steps" d={line} />
            <circle cx={cx.to_string()} cy={cy.to_string()} r="4" />
            for vgprs in (0..=4).map(|quarters| most * quarters / 4) {
                { label(x(vgprs), TOP + HEIGHT + 13, "middle", vgprs) }
            }
            for waves in (0..=2).map(|halves| occupancy.maximum * halves / 2) {
                { label(LEFT - 6, y(waves) + 3, "end", waves) }
            }
        </svg>
    }
}
