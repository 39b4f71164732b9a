//! A library at a glance. A click on any part filters the table.

use kdscope_library::{Filter, grouped};
use kdscope_present::{Bar, Count, Overview};
use kdscope_state::{Action, Shared, TableAction};
use yew::prelude::*;

use crate::components::common::Button;
use crate::components::numbers::counted;
use crate::components::table::CountTile;

#[derive(PartialEq, Properties)]
pub struct CountsProps {
    pub overview: Shared<Overview>,
    /// The filter's text.
    pub filter: AttrValue,
    pub is_busy: bool,
}

#[component]
pub fn Counts(props: &CountsProps) -> Html {
    let tile = |count: &Count| {
        let so_far = grouped(count.kernels);
        let (figure, remark) = match (count.is_pending, count.kernels) {
            (false, _) if count.is_unknown => ("–".into(), count.remark.clone()),
            (false, _) => (so_far, count.remark.clone()),
            (true, kernels) => (
                if kernels == 0 {
                    "…".into()
                } else {
                    so_far + "+"
                },
                if props.is_busy {
                    "still being read"
                } else {
                    "not all read"
                }
                .into(),
            ),
        };
        html! {
            <CountTile
                label={count.label}
                term={count.term}
                filter={&props.filter}
                class={classes!((count.kernels == 0).then_some("muted"))}
                {figure}
                {remark}
            />
        }
    };
    html! { for count in &props.overview.counts { { tile(count) } } }
}

#[derive(PartialEq, Properties)]
pub struct HistogramProps {
    pub overview: Shared<Overview>,
    /// The filter's text.
    pub filter: AttrValue,
}

#[component]
pub fn Histogram(HistogramProps { overview, filter }: &HistogramProps) -> Html {
    let most = overview.histogram.iter().map(|bar| bar.kernels).max();
    let bar = |bar: &Bar| {
        let percent = (bar.kernels * 100).div_ceil(most.unwrap_or(0).max(1));
        let waves = counted(bar.waves as usize, "wave");
        html! {
            <Button
                class="plain bar"
                label={format!("{waves}: {}", counted(bar.kernels, "kernel"))}
                pressed={Filter::has_term(filter, &bar.term)}
                disabled={bar.kernels == 0}
                action={Action::Table(TableAction::ToggleTerm(bar.term.clone()))}
            >
                <span class="bar-track">
                    if bar.kernels > 0 {
                        <span style={format!("height:{percent}%")} />
                    }
                </span>
                { bar.waves }
            </Button>
        }
    };
    html! {
        <div class="card histogram" role="group" aria-label="Kernels by waves per SIMD">
            <span>
                { "Kernels by waves per SIMD" }
                if !overview.is_histogram_final {
                    <span class="muted">{ ", so far" }</span>
                }
            </span>
            <div class="bars">{ for overview.histogram.iter().map(bar) }</div>
        </div>
    }
}
