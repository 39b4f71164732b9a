use kdscope_library::Filter;
use kdscope_state::{Action, TableAction};
use yew::prelude::*;

use crate::components::common::Button;

#[derive(PartialEq, Properties)]
pub struct CountTileProps {
    pub label: AttrValue,
    pub figure: AttrValue,
    pub remark: AttrValue,
    /// What a click adds to the filter.
    pub term: AttrValue,
    /// The filter's text.
    pub filter: AttrValue,
    /// Of the figure.
    #[prop_or_default]
    pub class: Classes,
}

/// A count above a table, which filters it when clicked.
#[component]
pub fn CountTile(props: &CountTileProps) -> Html {
    html! {
        <Button
            class="card count"
            title={format!("Filter by {}", props.term)}
            pressed={Filter::has_term(&props.filter, &props.term)}
            action={Action::Table(TableAction::ToggleTerm(props.term.to_string()))}
        >
            <span>{ &props.label }</span>
            <strong class={props.class.clone()}>{ &props.figure }</strong>
            <span class="muted">{ &props.remark }</span>
        </Button>
    }
}
