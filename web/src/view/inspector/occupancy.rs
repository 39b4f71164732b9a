use kdscope_core::analysis::{self, Occupancy};

use crate::state::{Input, Scene};
use crate::view::controls::{live_input, refusal};
use crate::view::element::{El, el};
use crate::view::parts::{captioned, div, paragraph, span};

// The chart's plot area, in its own units.
const LEFT: u32 = 26;
const WIDTH: u32 = 290;
const TOP: u32 = 8;
const HEIGHT: u32 = 92;

pub fn view(scene: &Scene) -> El {
    let Some(occupancy) = analysis::occupancy(&scene.descriptor) else {
        return paragraph(
            "muted",
            "Occupancy needs a kernel whose register counts and LDS size are known and fixed.",
        );
    };
    let launch = scene.descriptor.facts.launch;
    let number = |input: Input, label, value: Option<u32>, fallback: u32| {
        let value = value.map(|value| value.to_string()).unwrap_or_default();
        let editor = live_input(scene, &input, "mono", label, &value)
            .set("placeholder", &fallback.to_string());
        div("launch")
            .child(span("", label))
            .child(div("").child(editor).maybe(refusal(scene.draft_of(&input))))
    };
    let figure = el("strong", "").text(&format!(
        "{} of {} waves per SIMD. ",
        occupancy.waves, occupancy.maximum
    ));
    div("stack")
        .child(el("p", "").child(figure).text(&occupancy.reason))
        .each(occupancy.advice.iter().map(|advice| paragraph("", advice)))
        .child(captioned("", "Waves by VGPR count", chart(&occupancy)))
        .child(number(
            Input::WorkgroupSize,
            "Work-group size",
            launch.workgroup_size,
            occupancy.workgroup_size,
        ))
        .child(number(
            Input::DynamicLds,
            "Dynamic LDS bytes",
            Some(launch.dynamic_lds).filter(|&bytes| bytes > 0),
            0,
        ))
        .child(paragraph("muted", &occupancy.workgroup))
}

fn chart(occupancy: &Occupancy) -> El {
    let most = occupancy.steps.last().map_or(1, |step| step.vgprs).max(1);
    let x = |vgprs: u32| LEFT + vgprs.min(most) * WIDTH / most;
    let y = |waves: u32| TOP + HEIGHT - waves * HEIGHT / occupancy.maximum;
    let mut line = format!(
        "M{LEFT} {}",
        y(occupancy.steps.first().map_or(0, |step| step.waves))
    );
    let mut described = "Waves:".to_string();
    for step in &occupancy.steps {
        line += &format!("V{}H{}", y(step.waves), x(step.vgprs));
        described += &format!(" {} up to {} VGPRs;", step.waves, step.vgprs);
    }
    let at = |tag, x: u32, y: u32| el(tag, "").set("transform", &format!("translate({x} {y})"));
    let label = |x, y, anchor, number: u32| {
        at("text", x, y)
            .attr("text-anchor", anchor)
            .text(&number.to_string())
    };
    el("svg", "chart")
        .attr("viewBox", "0 0 332 116")
        .attr("role", "img")
        .label(&described)
        .child(el("path", "").set("d", &format!("M{LEFT} {TOP}v{HEIGHT}h{WIDTH}")))
        .child(el("path", "steps").set("d", &line))
        .child(at("circle", x(occupancy.vgprs), y(occupancy.waves)).attr("r", "4"))
        .each(
            (0..5)
                .map(|quarter| most * quarter / 4)
                .map(|vgprs| label(x(vgprs), TOP + HEIGHT + 13, "middle", vgprs)),
        )
        .each(
            (0..3)
                .map(|half| occupancy.maximum * half / 2)
                .map(|waves| label(LEFT - 6, y(waves) + 3, "end", waves)),
        )
}
