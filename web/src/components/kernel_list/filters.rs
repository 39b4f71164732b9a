//! What narrows and orders the kernel list.

use std::rc::Rc;

use kdscope_library::{Column, RowTarget};
use kdscope_present::Overview;
use kdscope_state::{Action, Query, Shared, TableAction};
use yew::prelude::*;

use super::figures;
use crate::components::common::Button;
use crate::components::table::{FilterBox, FindingsMenu, Mistake, TargetMenu};

#[derive(PartialEq, Properties)]
pub struct FiltersProps {
    pub query: Query,
    pub mistake: Option<Rc<str>>,
    pub targets: Shared<Vec<(RowTarget, usize)>>,
    pub overview: Shared<Overview>,
}

#[component]
pub fn Filters(props: &FiltersProps) -> Html {
    let query = &props.query;
    let name = Column::named("demangled").ok().map(|it| (it, it.heading));
    html! {
        <div class="stack">
            <FilterBox query={query.clone()} hint="Filter kernels" is_faulty={props.mistake.is_some()} />
            <Mistake text={props.mistake.clone()} />
            <div class="row">
                <TargetMenu query={query.clone()} targets={props.targets.clone()} />
                <FindingsMenu query={query.clone()} overview={props.overview.clone()} />
            </div>
            <div class="kernel-numbers" role="group" aria-label="Sort">
                for (column, text) in name.into_iter().chain(figures()) {
                    { heading(query, column, text) }
                }
            </div>
        </div>
    }
}

fn heading(query: &Query, column: &'static Column, text: &str) -> Html {
    let sort = query.sort.filter(|sort| sort.column == column);
    let arrow = sort.map_or("", |sort| if sort.ascends { "↑" } else { "↓" });
    html! {
        <Button
            class="plain"
            title={format!("Sort by {}", column.about)}
            pressed={sort.is_some()}
            action={Action::Table(TableAction::Ask(query.sorted_by(column)))}
        >
            { format!("{text}{arrow}") }
        </Button>
    }
}
