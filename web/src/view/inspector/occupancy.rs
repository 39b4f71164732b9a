use kdscope_core::analysis::{self, Occupancy};
use yew::prelude::*;

use crate::state::{Edit, Input, Scene};
use crate::view::controls::{LiveInput, caption, paragraph};

// The chart's plot area, in its own units.
const LEFT: u32 = 26;
const WIDTH: u32 = 290;
const TOP: u32 = 8;
const HEIGHT: u32 = 92;

pub fn view(scene: &Scene, edit: &Callback<Edit>) -> Html {
    let Some(occupancy) = analysis::occupancy(&scene.descriptor) else {
        return paragraph(
            "muted",
            "Occupancy needs a kernel whose register counts and LDS size are known and fixed.",
        );
    };
    let launch = scene.descriptor.facts.launch;
    let number = |input, label: &'static str, value: Option<u32>, fallback: u32| {
        let mut input = LiveInput::new(
            input,
            label.into(),
            value.map(|value| value.to_string()).unwrap_or_default(),
            &scene.draft,
            edit,
        );
        input.placeholder = fallback.to_string().into();
        html! { <><span>{ label }</span><div>{ input.view() }</div></> }
    };
    html! {
        <>
            <p><strong>{ format!("{} of {} waves per SIMD. ", occupancy.waves, occupancy.maximum) }</strong>{ &occupancy.reason }</p>
            { for occupancy.advice.iter().map(|advice| paragraph("", advice.clone())) }
            <div>{ caption("Waves by VGPR count") }{ chart(&occupancy) }</div>
            <div class="launch">
                { number(Input::WorkgroupSize, "Work-group size", launch.workgroup_size, occupancy.workgroup_size) }
                { number(Input::DynamicLds, "Dynamic LDS bytes", Some(launch.dynamic_lds).filter(|&bytes| bytes > 0), 0) }
            </div>
            { paragraph("muted", occupancy.workgroup.clone()) }
        </>
    }
}

fn chart(occupancy: &Occupancy) -> Html {
    let most = occupancy.steps.last().map_or(1, |step| step.vgprs).max(1);
    let x = |vgprs: u32| LEFT + vgprs.min(most) * WIDTH / most;
    let y = |waves: u32| TOP + HEIGHT - waves * HEIGHT / occupancy.maximum;
    let start = format!(
        "M{LEFT} {}",
        y(occupancy.steps.first().map_or(0, |step| step.waves))
    );
    let line = occupancy.steps.iter().fold(start, |line, step| {
        line + &format!("V{}H{}", y(step.waves), x(step.vgprs))
    });
    let described: Vec<String> = occupancy
        .steps
        .iter()
        .map(|step| format!("{} up to {} VGPRs", step.waves, step.vgprs))
        .collect();
    let label = |x: u32, y: u32, anchor: &'static str, number: u32| html! { <text x={x.to_string()} y={y.to_string()} text-anchor={anchor}>{ number }</text> };
    html! {
        <svg class="chart" viewBox="0 0 332 116" role="img" aria-label={format!("Waves: {}", described.join(", "))}>
            <path d={format!("M{LEFT} {TOP}v{HEIGHT}h{WIDTH}")} />
            <path class="steps" d={line} />
            <circle r="4" cx={x(occupancy.vgprs).to_string()} cy={y(occupancy.waves).to_string()} />
            { for (0..=4).map(|quarter| label(x(most * quarter / 4), TOP + HEIGHT + 13, "middle", most * quarter / 4)) }
            { for [0, occupancy.maximum / 2, occupancy.maximum].map(|waves| label(LEFT - 6, y(waves) + 3, "end", waves)) }
        </svg>
    }
}
