//! The live registers along the code, which is also the way to move about in it.

use std::fmt::Write;

use kdscope_model::analysis::{Kernel, occupancy};
use kdscope_model::descriptor::place_of;
use kdscope_model::listing::{Outline, Part, PartKind};
use kdscope_model::numbers::several;
use kdscope_present as present;
use kdscope_state::{CodeAction, Decoded, Listed, Shared};
use web_sys::Element;
use yew::prelude::*;

use crate::components::hooks::use_dispatch;

/// As a share of the chart's height, the room that a step's label needs.
const STEP_ROOM: f64 = 0.14;
/// As a share of its width, the narrowest loop that is shaded, and that is named.
const SHADED: f64 = 0.002;
const NAMED: f64 = 0.12;

#[derive(PartialEq, Properties)]
pub struct ChartProps {
    pub decoded: Shared<Decoded>,
    pub listed: Shared<Listed>,
    pub cursor: usize,
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

#[component]
pub fn Chart(
    ChartProps {
        decoded,
        listed,
        cursor,
    }: &ChartProps,
) -> Html {
    let (dispatch, node) = (use_dispatch(), use_node_ref());
    let count = listed.outline.as_ref().map_or(1, |it| it.lines);
    let (line, place) = (
        &listed.listing.lines[*cursor],
        listed.listing.first_line + cursor,
    );
    let scrub = Callback::from({
        let (dispatch, node) = (dispatch.clone(), node.clone());
        move |event: PointerEvent| {
            if let Some(plot) = node.cast::<Element>().filter(|_| event.buttons() == 1) {
                let area = plot.get_bounding_client_rect();
                dispatch.send(CodeAction::Scrub(
                    (f64::from(event.client_x()) - area.left()) / area.width(),
                ));
            }
        }
    });
    let onkeydown = move |event: KeyboardEvent| {
        let stride = (count / 100).max(1) as f64;
        let to = match &*event.key() {
            "ArrowLeft" | "ArrowDown" => place as f64 - stride,
            "ArrowRight" | "ArrowUp" => place as f64 + stride,
            "Home" => 0.0,
            "End" => count as f64,
            _ => return,
        };
        event.prevent_default();
        dispatch.send(CodeAction::Scrub((to + 0.5) / count as f64));
    };
    let live = line
        .live_vgprs
        .map(|it| format!(", {it} live"))
        .unwrap_or_default();
    html! {
        <figure class="card code-chart">
            <figcaption class="muted">{ "Live VGPRs along the code" }</figcaption>
            <div
                ref={node}
                class="plot"
                role="slider"
                tabindex="0"
                aria-label="Place in the code"
                aria-valuemin="1"
                aria-valuemax={count.to_string()}
                aria-valuenow={(place + 1).to_string()}
                aria-valuetext={place_of(&line.citation()) + &live}
                onpointerdown={&scrub}
                onpointermove={scrub}
                {onkeydown}
            >
                <Plot decoded={decoded.clone()} listed={listed.clone()} />
                <span class="here" style={format!("left:{}", percent((place as f64 + 0.5) / count as f64))} />
            </div>
        </figure>
    }
}

#[derive(PartialEq, Properties)]
struct PlotProps {
    decoded: Shared<Decoded>,
    listed: Shared<Listed>,
}

/// The paths of the area and of the spills' ticks. A sample is one unit wide, and a register one high.
fn paths(outline: &Outline) -> [String; 2] {
    let (mut area, mut ticks) = (String::from("M0 0"), String::new());
    for (place, sample) in outline.chart.iter().enumerate() {
        _ = write!(area, "V-{}h1", sample.live_vgprs);
        if sample.has_spill {
            _ = write!(ticks, "M{place}.5 0v1");
        }
    }
    [area + "V0z", ticks]
}

#[component]
fn Plot(PlotProps { decoded, listed }: &PlotProps) -> Html {
    let Some(outline) = listed.outline.as_deref() else {
        return Html::default();
    };
    let (total, samples, [area, ticks]) = (&outline.total, outline.chart.len(), paths(outline));
    let peak = outline
        .chart
        .iter()
        .map(|it| u32::from(it.live_vgprs))
        .max()
        .unwrap_or(0);
    let steps = occupancy(&decoded.descriptor)
        .map(|it| it.steps)
        .unwrap_or_default();
    // The step that the kernel stands on is in view, unless it is far above the code.
    let given = peak
        .max(
            Kernel::new(&decoded.descriptor)
                .vgprs
                .unwrap_or(0)
                .min(2 * peak),
        )
        .max(1);
    let own = steps
        .iter()
        .map(|it| it.vgprs)
        .find(|&it| it >= given)
        .filter(|&it| it <= 2 * given);
    let highest = own.unwrap_or(given);
    let top = f64::from(highest) * 1.06;
    let mut last = f64::INFINITY;
    let steps = steps
        .iter()
        .rev()
        .filter(|it| it.vgprs <= highest)
        .filter_map(|step| {
            let share = Some(f64::from(step.vgprs) / top).filter(|it| last - it >= STEP_ROOM)?;
            last = share;
            Some((
                share,
                format!("{} · {}", step.vgprs, several(step.waves as usize, "waves")),
            ))
        });
    let levels = own
        .is_none()
        .then(|| (f64::from(peak) / top, format!("peak {peak}")));
    let levels = Vec::from_iter(
        steps
            .filter(|it| {
                levels
                    .as_ref()
                    .is_none_or(|own| (own.0 - it.0).abs() >= STEP_ROOM)
            })
            .chain(levels.clone()),
    );
    let share = |lines: usize| lines as f64 / outline.lines as f64;
    let stretch = |start, count| {
        format!(
            "left:{};width:{}",
            percent(share(start)),
            percent(share(count))
        )
    };
    let loops = outline
        .parts
        .iter()
        .filter(|it| it.is_loop() && share(it.lines.len()) >= SHADED);
    let is_named = |it: &Part| it.kind == PartKind::Loop(1) && share(it.lines.len()) >= NAMED;
    html! {
        <>
            for own in loops.take(samples) {
                <span class="loop" style={stretch(own.lines.start, own.lines.len())}>
                    if is_named(own) {
                        <span class="muted">{ present::part_title(own) }</span>
                    }
                </span>
            }
            <svg class="area" viewBox={format!("0 -{top:.1} {samples} {top:.1}")} preserveAspectRatio="none" aria-hidden="true">
                <path d={area} />
            </svg>
            <svg class="ticks" viewBox={format!("0 0 {samples} 1")} preserveAspectRatio="none" aria-hidden="true">
                <path d={ticks} />
            </svg>
            for (share, label) in levels {
                <span class="level" style={format!("bottom:{}", percent(share))}><span class="muted">{ label }</span></span>
            }
            if total.spills > 0 || total.reloads > 0 {
                <span class="legend error">{ "spills, reloads" }</span>
            }
            if !listed.is_whole() {
                <span class="carried" style={stretch(listed.listing.first_line, listed.listing.lines.len())} />
            }
        </>
    }
}
