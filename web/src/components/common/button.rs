use kdscope_state::Action;
use yew::prelude::*;

use crate::components::hooks::use_dispatch;

#[derive(PartialEq, Properties)]
pub struct ButtonProps {
    pub action: Action,
    pub children: Html,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub title: Option<AttrValue>,
    /// Its name, where it shows only a symbol.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    #[prop_or_default]
    pub pressed: Option<bool>,
    #[prop_or_default]
    pub disabled: bool,
}

/// A button that sends one action.
#[component]
pub fn Button(props: &ButtonProps) -> Html {
    let onclick = use_dispatch().sender(props.action.clone());
    html! {
        <button
            type="button"
            class={props.class.clone()}
            title={props.title.clone().or(props.label.clone())}
            aria-label={props.label.clone()}
            aria-pressed={props.pressed.map(|pressed| pressed.to_string())}
            disabled={props.disabled}
            {onclick}
        >
            { props.children.clone() }
        </button>
    }
}

#[derive(PartialEq)]
pub enum Destination {
    Link(String),
    Action(Action),
}

#[derive(PartialEq, Properties)]
pub struct ChoiceProps {
    pub title: AttrValue,
    pub about: AttrValue,
    pub to: Destination,
}

/// A card in a list of `choices`.
#[component]
pub fn Choice(ChoiceProps { title, about, to }: &ChoiceProps) -> Html {
    let text = html! {
        <>
            <strong>{ title }</strong>
            <span class="muted">{ about }</span>
        </>
    };
    let card = match to {
        Destination::Link(href) => {
            html! { <a class="card choice" href={href.clone()}>{ text }</a> }
        }
        Destination::Action(action) => html! {
            <Button class="card choice" action={action.clone()}>{ text }</Button>
        },
    };
    html! { <li>{ card }</li> }
}
