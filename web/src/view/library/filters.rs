//! What narrows and orders the kernel list.

use kdscope_core::analysis::rules;

use crate::app::Msg;
use crate::state::{Action, Column, Library, Numbers, Query};
use crate::view::controls::{Menu, search_box};
use crate::view::element::{El, On, value_of};
use crate::view::parts::{button, div, grouped};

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

fn changing(query: &Query, change: fn(&mut Query, &str)) -> impl Fn(&str) -> Option<Msg> + use<> {
    let query = query.clone();
    move |value| {
        let mut query = query.clone();
        change(&mut query, value);
        Some(Action::Ask(query).into())
    }
}

pub fn view(library: &Library) -> El {
    let query = &library.query;
    let typed = changing(query, |query, text| query.text = text.into());
    let filter = search_box("Filter kernels", "Filter kernels ( / )", &query.text)
        .on(On::oninput, move |event| typed(&value_of(event)));
    let heading = |&(sort, text, title): &(Column, &str, &'static str)| {
        let is_sorted = query.sort == sort;
        let arrow = if !is_sorted {
            ""
        } else if query.ascends() {
            "↑"
        } else {
            "↓"
        };
        let next = Query {
            sort,
            reversed: is_sorted && !query.reversed,
            ..query.clone()
        };
        button("plain", text, Action::Ask(next))
            .text(arrow)
            .attr("title", title)
            .state("aria-pressed", is_sorted)
    };
    div(if library.count() > 1 {
        "stack"
    } else {
        "absent"
    })
    .child(filter)
    .child(div("row").child(targets(library)).child(findings(library)))
    .child(
        div("kernel-numbers")
            .attr("role", "group")
            .label("Sort")
            .each(COLUMNS.iter().map(heading)),
    )
}

fn targets(library: &Library) -> El {
    let chosen = library
        .query
        .target
        .map(|target| target.to_string())
        .unwrap_or_default();
    let mut menu = Menu::new(&chosen);
    menu.add("", "All targets");
    for (target, count) in &library.targets {
        menu.add(
            &target.to_string(),
            &format!("{target} ({})", grouped(*count)),
        );
    }
    menu.view(
        "Show target",
        changing(&library.query, |query, id| query.target = id.parse().ok()),
    )
}

fn findings(library: &Library) -> El {
    let chosen = library.query.findings.to_string();
    let mut menu = Menu::new(&chosen);
    menu.add("0", "All kernels");
    menu.add(&Numbers::PROBLEM.to_string(), "Errors and warnings");
    for (bit, (rule, &count)) in rules().iter().zip(&library.finding_counts).enumerate() {
        if count > 0 {
            menu.add(
                &(1u64 << bit).to_string(),
                &format!("{} ({})", rule.id, grouped(count)),
            );
        }
    }
    menu.view(
        "Show findings",
        changing(&library.query, |query, mask| {
            query.findings = mask.parse().unwrap_or(0)
        }),
    )
}
