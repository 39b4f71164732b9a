//! Each register file as a strip: what the code names, and where the reserved pairs lie.

use std::ops::Range;

use kdscope_present as present;
use kdscope_present::{Span, SpanKind, Strip};
use kdscope_state::{Decoded, Shared};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct AllocationProps {
    pub decoded: Shared<Decoded>,
}

#[component]
pub fn Allocation(AllocationProps { decoded }: &AllocationProps) -> Html {
    let strips = present::allocation(&decoded.descriptor);
    html! { for it in strips.iter().filter(|it| !it.spans.is_empty()) { { strip(it) } } }
}

fn strip(strip: &Strip) -> Html {
    let ends = strip.spans.iter().map(|span| span.registers.end);
    let length = f64::from(ends.fold(strip.allocated, u32::max));
    let place = |registers: &Range<u32>| {
        let [from, to] = [registers.start, registers.end].map(|it| f64::from(it) / length * 100.0);
        format!("left:{from:.2}%;width:{:.2}%", to - from)
    };
    let alike = strip.spans.chunk_by(|a, b| a.label == b.label);
    html! {
        <figure class="allocation">
            <figcaption>
                <strong>{ strip.registers }</strong>
                <span class="muted">{ format!(" {} allocated", strip.allocated) }</span>
            </figcaption>
            <div class="allocation-strip" aria-hidden="true">
                <span class="allocated" style={place(&(0..strip.allocated))} />
                for span in &strip.spans {
                    <span class={class_of(span)} style={place(&span.registers)} title={span.label} />
                }
            </div>
            <ul class="allocation-key row">{ for alike.map(key) }</ul>
        </figure>
    }
}

/// Spans of one label as one entry, from the first register to the last.
fn key(spans: &[Span]) -> Html {
    let (first, last) = (&spans[0], &spans[spans.len() - 1]);
    let registers = match (first.registers.start, last.registers.end - 1) {
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low}–{high}"),
    };
    let is_spare = first.kind == SpanKind::Spare;
    html! {
        <li class={classes!(is_spare.then_some("muted"))}>
            <span class={classes!("swatch", class_of(first))} />
            { format!("{} at {registers}", first.label) }
            if is_spare {
                { ", if used" }
            }
        </li>
    }
}

fn class_of(span: &Span) -> &'static str {
    match span.kind {
        SpanKind::Named => "named",
        SpanKind::Reserved => "reserved",
        SpanKind::Collision => "collision",
        _ => "spare",
    }
}
