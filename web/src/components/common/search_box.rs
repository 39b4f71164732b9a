use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser::dom;

#[derive(PartialEq, Properties)]
pub struct SearchBoxProps {
    pub label: AttrValue,
    pub hint: AttrValue,
    pub value: AttrValue,
    pub on_change: Callback<String>,
    #[prop_or_default]
    pub is_faulty: bool,
    /// Gets the box's text.
    #[prop_or_default]
    pub on_enter: Callback<String>,
}

/// The box that the `/` key goes to. A page has one at most.
#[component]
pub fn SearchBox(props: &SearchBoxProps) -> Html {
    let if_enter = |event: KeyboardEvent| (event.key() == "Enter").then(|| text_of(&event));
    let on_key = props.on_enter.filter_reform(if_enter);
    html! {
        <input
            id="filter"
            type="text"
            aria-label={&props.label}
            aria-invalid={props.is_faulty.then_some("true")}
            placeholder={format!("{} ( / )", props.hint)}
            spellcheck="false"
            autocomplete="off"
            autocapitalize="off"
            value={&props.value}
            oninput={props.on_change.reform(|event: InputEvent| text_of(&event))}
            onkeydown={move |event| _ = on_key.emit(event)}
        />
    }
}

fn text_of(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

pub fn focus_search_box() {
    dom::focus("#filter");
}
