//! What narrows a table. The list beside a descriptor has these too.

use std::rc::Rc;

use kdscope_library::{Filter, RowTarget, grouped};
use kdscope_present::Overview;
use kdscope_state::{Query, Shared, TableAction};
use yew::prelude::*;

use crate::components::common::{Item, SearchBox, Select};
use crate::components::hooks::use_dispatch;

#[derive(PartialEq, Properties)]
pub struct FilterBoxProps {
    pub query: Query,
    pub hint: AttrValue,
    pub is_faulty: bool,
}

#[component]
pub fn FilterBox(props: &FilterBoxProps) -> Html {
    let query = props.query.clone();
    let on_change = use_dispatch().callback(move |text| {
        TableAction::Ask(Query {
            text,
            ..query.clone()
        })
        .into()
    });
    html! {
        <SearchBox
            label="Filter kernels"
            hint={&props.hint}
            value={props.query.text.clone()}
            is_faulty={props.is_faulty}
            {on_change}
        />
    }
}

#[derive(PartialEq, Properties)]
pub struct MistakeProps {
    pub text: Option<Rc<str>>,
}

/// Every condition is a mistake while it is half typed, so this does not interrupt.
#[component]
pub fn Mistake(MistakeProps { text }: &MistakeProps) -> Html {
    html! {
        <p class="refusal mistake" aria-live="polite">
            if let Some(text) = text {
                { format!("✕ Left out of the filter: {text}") }
            }
        </p>
    }
}

#[derive(PartialEq, Properties)]
pub struct TargetMenuProps {
    pub query: Query,
    pub targets: Shared<Vec<(RowTarget, usize)>>,
}

#[component]
pub fn TargetMenu(TargetMenuProps { query, targets }: &TargetMenuProps) -> Html {
    let only = |target| {
        TableAction::Ask(Query {
            target,
            ..query.clone()
        })
    };
    let mut items = vec![Item::new("", "All targets", only(None))];
    for &(target, count) in targets.iter() {
        let text = format!("{target} ({})", grouped(count));
        items.push(Item::new(target, text, only(Some(target))));
    }
    let value = query.target.map(|it| it.to_string()).unwrap_or_default();
    html! { <Select label="Show target" {value} {items} /> }
}

#[derive(PartialEq, Properties)]
pub struct FindingsMenuProps {
    pub query: Query,
    pub overview: Shared<Overview>,
}

/// Each choice is a term of the filter.
#[component]
pub fn FindingsMenu(FindingsMenuProps { query, overview }: &FindingsMenuProps) -> Html {
    let rules = overview.rules.iter();
    let rules =
        rules.map(|&(id, count)| (format!("rule={id}"), format!("{id} ({})", grouped(count))));
    let flagged = ("is=flagged".to_owned(), "Errors and warnings".to_owned());
    let choices = Vec::from_iter([flagged].into_iter().chain(rules));
    let chosen = choices
        .iter()
        .find(|(term, _)| Filter::has_term(&query.text, term));
    let value = chosen.map(|(term, _)| term.clone()).unwrap_or_default();
    let others = match chosen {
        Some((term, _)) => Filter::toggle_term(&query.text, term),
        None => query.text.clone(),
    };
    let ask = |text| {
        TableAction::Ask(Query {
            text,
            ..query.clone()
        })
    };
    let mut items = vec![Item::new("", "All kernels", ask(others.clone()))];
    for (term, text) in choices {
        items.push(Item::new(
            &term,
            text,
            ask(Filter::toggle_term(&others, &term)),
        ));
    }
    html! { <Select label="Show findings" {value} {items} /> }
}
