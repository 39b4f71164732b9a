//! The chosen instruction: what is live before it, and where a register's value comes from and goes.

use kdscope_model::descriptor::place_of;
use kdscope_model::numbers::{grouped, several};
use kdscope_present::{self as present, Trace};
use kdscope_state::{Action, CodeAction, Listed, Shared};
use yew::prelude::*;

use super::line::{Marks, coloured};
use crate::components::common::Button;

const MOST_GROUPS: usize = 24;
/// Of a value's writes, and of its reads. The listing marks them all.
const MOST_PLACES: usize = 12;

#[derive(PartialEq, Properties)]
pub struct DetailsProps {
    pub listed: Shared<Listed>,
    pub marks: Shared<Marks>,
    pub cursor: usize,
    pub trace: Option<Shared<Trace>>,
}

fn jump(line: usize, text: String) -> Html {
    html! { <Button class="plain link" action={Action::Code(CodeAction::Jump(line))}>{ text }</Button> }
}

#[component]
pub fn Details(
    DetailsProps {
        listed,
        marks,
        cursor,
        trace,
    }: &DetailsProps,
) -> Html {
    let line = &listed.listing.lines[*cursor];
    let place = place_of(&line.citation());
    html! {
        <section class="card code-details stack" aria-label="The chosen instruction" tabindex="0">
            <h2 class="caption">
                { line.live_vgprs.map_or(format!("At {place}"), |it| format!("{} live at {place}", several(it.into(), "VGPRs"))) }
            </h2>
            <div>
                <p class="mono">{ coloured(line, |_| false) }</p>
                for text in marks.remark(line).into_iter().chain(line.frames.as_deref().map(present::source_place)) {
                    <p class="muted">{ text }</p>
                }
                for mark in marks.at(*cursor) {
                    <p class={classes!(mark.severity.map(|it| it.name()))}>
                        { &mark.text }
                        if let Some(field) = mark.field.clone() {
                            { " " }<Button class="plain link" title={field.clone()} action={Action::ShowField(field)}>{ "Show the field" }</Button>
                        }
                    </p>
                }
            </div>
            if let Some(trace) = trace {
                { uses(listed, trace, *cursor) }
            }
            if !listed.listing.live_ranges.is_empty() {
                <Live listed={listed.clone()} cursor={*cursor} />
                if trace.is_none() {
                    <p class="muted">{ "Click a register to see where its value is written and read." }</p>
                }
            }
        </section>
    }
}

fn uses(listed: &Listed, trace: &Trace, cursor: usize) -> Html {
    let places = |verb: &str, lines: &[usize]| {
        // Those around the cursor, so that a click on the last one brings the next.
        let first = lines
            .partition_point(|&it| it < cursor)
            .saturating_sub(MOST_PLACES / 2)
            .min(lines.len().saturating_sub(MOST_PLACES));
        let count = if lines.len() > 1 {
            format!(" {} times,", grouped(lines.len()))
        } else {
            String::new()
        };
        html! {
            <p>
                { format!("{verb}{count} {} ", if lines.len() > MOST_PLACES { "as at" } else { "at" }) }
                for &line in lines[first..].iter().take(MOST_PLACES) {
                    { jump(line, place_of(&listed.listing.lines[line].citation())) }{ " " }
                }
            </p>
        }
    };
    html! {
        <div data-testid="trace">
            <h3 class="mono"><span class="traced">{ trace.registers.to_string() }</span></h3>
            if trace.is_from_start {
                <p>{ "The wave starts with it." }</p>
            } else if trace.writes.is_empty() {
                <p>{ "No listed instruction writes it." }</p>
            }
            if !trace.writes.is_empty() {
                { places("Written", &trace.writes) }
            }
            if trace.reads.is_empty() {
                <p>{ "No listed instruction reads it." }</p>
            } else {
                { places("Read", &trace.reads) }
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct LiveProps {
    listed: Shared<Listed>,
    cursor: usize,
}

#[component]
fn Live(LiveProps { listed, cursor }: &LiveProps) -> Html {
    let groups = present::live_groups(&listed.listing, *cursor);
    let others: usize = groups.iter().skip(MOST_GROUPS).map(|it| it.count).sum();
    html! {
        <table class="live-values" aria-label="Live values" data-testid="live">
            if !groups.is_empty() {
                <caption class="muted">{ "Live values, by what wrote them" }</caption>
            }
            <tbody>
                for group in groups.into_iter().take(MOST_GROUPS) {
                    <tr>
                        <th scope="row">{ group.count }</th>
                        <td>
                            { group.line.map_or_else(|| html! { { &group.origin } }, |line| jump(line, group.origin.clone())) }
                            { " " }<span class="muted">{ group.detail }</span>
                        </td>
                    </tr>
                }
                if others > 0 {
                    <tr><th scope="row">{ others }</th><td class="muted">{ "from elsewhere" }</td></tr>
                }
            </tbody>
        </table>
    }
}
