//! What narrows and orders the kernel list.

use kdscope_core::analysis::rules;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::{Column, Library, Numbers, Query};
use crate::view::controls::{Menu, grouped, option};

const COLUMNS: [(Column, &str, &str); 6] = [
    (Column::Name, "Kernel", "Sort by name"),
    (Column::Vgprs, "VGPR", "Sort by VGPRs"),
    (Column::Sgprs, "SGPR", "Sort by SGPRs"),
    (Column::Lds, "LDS", "Sort by LDS bytes"),
    (Column::Scratch, "Scratch", "Sort by scratch bytes"),
    (
        Column::Occupancy,
        "Occ.",
        "Sort by occupancy, in waves per SIMD",
    ),
];

pub fn view(library: &Library, ask: &Callback<Query>) -> Html {
    let query = &library.query;
    let changing = |change: fn(&mut Query, String)| {
        let query = query.clone();
        ask.reform(move |value| {
            let mut query = query.clone();
            change(&mut query, value);
            query
        })
    };
    let oninput = changing(|query, text| query.text = text)
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());

    let targets = library
        .targets
        .iter()
        .map(|(target, count)| option(target, format!("{target} ({})", grouped(*count))));
    let targets: Vec<_> = [option("", "All targets")]
        .into_iter()
        .chain(targets)
        .collect();

    let found = rules()
        .iter()
        .zip(&library.finding_counts)
        .enumerate()
        .filter(|(_, (_, count))| **count > 0);
    let found = found.map(|(bit, (rule, count))| {
        option(1u64 << bit, format!("{} ({})", rule.id, grouped(*count)))
    });
    let problems = option(Numbers::PROBLEM, "Errors and warnings");
    let findings: Vec<_> = [option(0, "Any findings"), problems]
        .into_iter()
        .chain(found)
        .collect();

    let heading = |(sort, text, title): (Column, &str, &'static str)| {
        let is_sorted = query.sort == sort;
        let next = Query {
            sort,
            reversed: is_sorted && !query.reversed,
            ..query.clone()
        };
        let ascends = matches!(sort, Column::Name | Column::Occupancy) != query.reversed;
        let arrow = if !is_sorted {
            ""
        } else if ascends {
            "↑"
        } else {
            "↓"
        };
        html! {
            <button type="button" class="plain" {title} aria-pressed={is_sorted.to_string()} onclick={ask.reform(move |_| next.clone())}>
                { text }{ arrow }
            </button>
        }
    };
    html! {
        <>
            <input id="filter" type="text" aria-label="Filter kernels" placeholder="Filter kernels ( / )" spellcheck="false" autocomplete="off" value={query.text.clone()} {oninput} />
            <div class="row">
                <Menu
                    label="Show target" options={targets} value={query.target.map(|target| target.to_string()).unwrap_or_default()}
                    onchange={changing(|query, id| query.target = id.parse().ok())}
                />
                <Menu
                    label="Show findings" options={findings} value={query.findings.to_string()}
                    onchange={changing(|query, mask| query.findings = mask.parse().unwrap_or(0))}
                />
            </div>
            <div class="kernel-numbers" role="group" aria-label="Sort">{ for COLUMNS.map(heading) }</div>
        </>
    }
}
