//! The first screen of a comparison. Its sentences are the core's, as `kdscope diff` prints them.

use kdscope_library::{Cause, Comparison, Filter, Headline, RowTarget, Trend, Verdict, grouped};
use kdscope_state::{Action, Shared, TableAction};
use yew::prelude::*;

use crate::components::common::Button;
use crate::components::numbers::counted;
use crate::components::table::{CountTile, verdict_mark};

const VERDICTS: [(Verdict, &str, &str); 4] = [
    (Verdict::Worse, "Worse", "losses only"),
    (Verdict::Better, "Better", "gains only"),
    (Verdict::Mixed, "Mixed", "both"),
    (Verdict::Neutral, "Neutral", "other changes"),
];

#[derive(PartialEq, Properties)]
pub struct SummaryProps {
    pub comparison: Shared<Comparison>,
    /// The filter's text.
    pub filter: AttrValue,
    /// The one that the table is narrowed to.
    pub target: Option<RowTarget>,
}

#[component]
pub fn Summary(props: &SummaryProps) -> Html {
    let (comparison, filter) = (&props.comparison, &props.filter);
    let headline = comparison.headline_of(props.target);
    let tile = |(verdict, label, remark): (Verdict, &'static str, &'static str)| {
        let (class, symbol) = match headline.count(verdict) {
            0 => ("muted", ""),
            _ => verdict_mark(verdict),
        };
        let figure = format!("{symbol}{}", grouped(headline.count(verdict)));
        let term = format!("verdict={}", verdict.id());
        html! { <CountTile {label} {figure} {remark} {term} {filter} {class} /> }
    };
    let [added, removed] = [Verdict::Added, Verdict::Removed].map(|it| grouped(headline.count(it)));
    let remark = match comparison.one_sided.len() {
        targets @ 1.. if props.target.is_none() => {
            format!("and {}", counted(targets, "whole target"))
        }
        _ => String::new(),
    };
    html! {
        <section class="stack" aria-label="Summary">
            <div class="counts">
                { for VERDICTS.map(tile) }
                <CountTile
                    label="Added, removed"
                    figure={format!("{added}, {removed}")}
                    term="verdict=added,removed"
                    {remark}
                    {filter}
                />
                <ul class="card trends">
                    for trend in headline.deciding_trends() {
                        <li>{ trend_line(trend, filter) }</li>
                    }
                    <li class="muted">{ totals(headline) }</li>
                </ul>
            </div>
            if !headline.causes.is_empty() {
                <div class="row" role="group" aria-label="Causes">
                    <span class="muted">{ "By cause" }</span>
                    { for headline.causes.iter().map(|&(cause, count)| cause_chip(cause, count, filter)) }
                </div>
            }
            <ul class="remarks muted">
                if !comparison.common.is_empty() {
                    <li>
                        { "Nearly everywhere: " }
                        { Vec::from_iter(comparison.common.iter().map(ToString::to_string)).join("; ") + "." }
                    </li>
                }
                for note in comparison.notes() { <li>{ note }</li> }
            </ul>
        </section>
    }
}

fn cause_chip(cause: Cause, count: usize, filter: &str) -> Html {
    let term = format!("cause={}", cause.id());
    html! {
        <Button class="chip" pressed={Filter::has_term(filter, &term)} action={Action::Table(TableAction::ToggleTerm(term.clone()))}>
            <strong>{ grouped(count) }</strong>{ " " }{ cause.title() }
        </Button>
    }
}

fn totals(headline: &Headline) -> String {
    match headline.compared {
        0 => "No kernel has the same name and target in both. To compare across targets, match two above.".into(),
        compared => format!("{} compared: {headline}.", counted(compared, "kernel")),
    }
}

fn trend_line(trend: &Trend, filter: &str) -> Html {
    let chip = |verdict: Verdict, count: usize| {
        let (class, symbol) = verdict_mark(verdict);
        let term = format!("{}={}", verdict.id(), trend.column.id);
        html! {
            <Button
                class={classes!("small", class)}
                label={format!("{} {} in {}", trend.column.heading, verdict.id(), grouped(count))}
                pressed={Filter::has_term(filter, &term)}
                disabled={count == 0}
                action={Action::Table(TableAction::ToggleTerm(term.clone()))}
            >
                { symbol }{ grouped(count) }
            </Button>
        }
    };
    html! {
        <>
            { chip(Verdict::Worse, trend.worse) }
            { chip(Verdict::Better, trend.better) }
            <span>{ trend.to_string() }</span>
        </>
    }
}
