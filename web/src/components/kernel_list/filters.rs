//! What narrows and orders the kernel list.

use kdscope_state::{Action, COLUMNS, Counts, FindingFilter, Query, Shared, Sort};
use yew::prelude::*;

use crate::components::common::{Button, Item, SearchBox, Select};
use crate::components::hooks::use_dispatch;
use crate::components::numbers::grouped;

#[derive(PartialEq, Properties)]
pub struct FiltersProps {
    pub query: Query,
    pub counts: Shared<Counts>,
}

#[component]
pub fn Filters(FiltersProps { query, counts }: &FiltersProps) -> Html {
    let on_change = use_dispatch().callback({
        let query = query.clone();
        move |text| {
            Action::SetQuery(Query {
                text,
                ..query.clone()
            })
        }
    });
    html! {
        <div class="stack">
            <SearchBox
                label="Filter kernels"
                hint="Filter kernels"
                value={query.text.clone()}
                {on_change}
            />
            <div class="row">
                { targets(query, counts) }
                { findings(query, counts) }
            </div>
            <div class="kernel-numbers" role="group" aria-label="Sort">
                { heading(query, Sort::Name, "Kernel", "name") }
                for column in COLUMNS {
                    { heading(query, Sort::Column(column), column.heading, column.about) }
                }
            </div>
        </div>
    }
}

fn heading(query: &Query, sort: Sort, text: &str, about: &str) -> Html {
    let arrow = match (query.sort == sort, query.ascends()) {
        (false, _) => "",
        (true, true) => "↑",
        (true, false) => "↓",
    };
    html! {
        <Button
            class="plain"
            title={format!("Sort by {about}")}
            pressed={query.sort == sort}
            action={Action::SetQuery(query.sorted_by(sort))}
        >
            { format!("{text}{arrow}") }
        </Button>
    }
}

fn targets(query: &Query, counts: &Counts) -> Html {
    let only = |target| {
        Action::SetQuery(Query {
            target,
            ..query.clone()
        })
    };
    let mut items = vec![Item::new("", "All targets", only(None))];
    for &(target, count) in &counts.targets {
        let text = format!("{target} ({})", grouped(count));
        items.push(Item::new(target, text, only(Some(target))));
    }
    let value = query.target.map(|it| it.to_string()).unwrap_or_default();
    html! { <Select label="Show target" {value} {items} /> }
}

fn findings(query: &Query, counts: &Counts) -> Html {
    let value_of = |filter| match filter {
        FindingFilter::All => "",
        FindingFilter::ErrorsAndWarnings => "*",
        FindingFilter::Rule(id) => id,
    };
    let item = |findings, text: String| {
        let action = Action::SetQuery(Query {
            findings,
            ..query.clone()
        });
        Item::new(value_of(findings), text, action)
    };
    let mut items = vec![
        item(FindingFilter::All, "All kernels".into()),
        item(
            FindingFilter::ErrorsAndWarnings,
            "Errors and warnings".into(),
        ),
    ];
    for &(id, count) in &counts.rules {
        items.push(item(
            FindingFilter::Rule(id),
            format!("{id} ({})", grouped(count)),
        ));
    }
    html! { <Select label="Show findings" value={value_of(query.findings)} {items} /> }
}
