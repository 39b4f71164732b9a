//! Form controls that stay in step with the state without disturbing the person using them.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::state::{Draft, Edit, Input};

pub fn button(
    class: &'static str,
    label: impl Into<AttrValue>,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! { <button type="button" {class} {onclick}>{ label.into() }</button> }
}

/// A button that shows a symbol and is named by `title`.
pub fn symbol_button(
    symbol: &'static str,
    title: &'static str,
    enabled: bool,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! { <button type="button" {title} aria-label={title} disabled={!enabled} {onclick}>{ symbol }</button> }
}

pub fn span(class: &'static str, text: impl Into<AttrValue>) -> Html {
    html! { <span {class}>{ text.into() }</span> }
}

pub fn paragraph(class: &'static str, text: impl Into<AttrValue>) -> Html {
    html! { <p {class}>{ text.into() }</p> }
}

pub fn caption(text: impl Into<AttrValue>) -> Html {
    html! { <h3 class="caption">{ text.into() }</h3> }
}

pub fn anchor(href: impl Into<AttrValue>, text: impl Into<AttrValue>) -> Html {
    html! { <a href={href.into()}>{ text.into() }</a> }
}

/// A table whose first column names its rows. `head` may be empty.
pub fn table(head: &[&str], rows: Vec<Vec<Html>>) -> Html {
    table_of(
        head,
        rows.into_iter()
            .map(|cells| table_row(None, cells))
            .collect(),
    )
}

pub fn table_of(head: &[&str], rows: Html) -> Html {
    html! {
        <table class="table">
            if !head.is_empty() {
                <thead><tr>{ for head.iter().map(|title| html! { <th scope="col">{ *title }</th> }) }</tr></thead>
            }
            <tbody>{ rows }</tbody>
        </table>
    }
}

/// `bits` makes the row mark those bits when it is hovered or clicked.
pub fn table_row(bits: Option<AttrValue>, cells: Vec<Html>) -> Html {
    let mut cells = cells.into_iter();
    html! {
        <tr data-bits={bits}>
            <th scope="row">{ cells.next() }</th>
            { for cells.map(|cell| html! { <td>{ cell }</td> }) }
        </tr>
    }
}

/// 1234567 as `1,234,567`.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// A text input that edits the descriptor on each keystroke.
pub struct LiveInput<'a> {
    pub input: Input,
    pub label: String,
    pub value: String,
    pub class: Classes,
    pub placeholder: AttrValue,
    /// Whether Tab stops here.
    pub is_stop: bool,
    pub draft: &'a Option<Draft>,
    pub edit: &'a Callback<Edit>,
}

impl<'a> LiveInput<'a> {
    pub fn new(
        input: Input,
        label: String,
        value: String,
        draft: &'a Option<Draft>,
        edit: &'a Callback<Edit>,
    ) -> Self {
        Self {
            input,
            label,
            value,
            class: classes!("mono"),
            placeholder: "?".into(),
            is_stop: true,
            draft,
            edit,
        }
    }

    fn own_draft(&self) -> Option<&'a Draft> {
        self.draft
            .as_ref()
            .filter(|draft| draft.input == self.input)
    }

    /// The input alone, for a caller that has a better place for its refusal.
    pub fn bare(self, bits: Option<AttrValue>) -> Html {
        let draft = self.own_draft();
        let value = draft.map_or(self.value, |draft| draft.text.clone());
        let style = format!("--digits:{}", value.len().max(3));
        let (input, kind) = (self.input.clone(), self.input);
        let id = matches!(kind, Input::Amount(_)).then_some("amount");
        let oninput = self.edit.reform(move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            let replaces_all = event.data().is_some_and(|inserted| inserted == text);
            Edit::Type {
                input: input.clone(),
                continues: !replaces_all,
                text,
            }
        });
        html! {
            <input
                type="text" {id} class={self.class} aria-label={self.label} placeholder={self.placeholder} data-bits={bits}
                {style} {value} tabindex={(!self.is_stop).then_some("-1")}
                aria-invalid={draft.is_some_and(|draft| draft.error.is_some()).then_some("true")}
                autocomplete="off" autocapitalize="off" spellcheck="false"
                {oninput} onblur={self.edit.reform(move |_| Edit::Leave(kind.clone()))}
            />
        }
    }

    pub fn view(self) -> Html {
        let refusal = refusal(self.own_draft());
        html! { <>{ self.bare(None) }{ refusal }</> }
    }
}

pub fn refusal(draft: Option<&Draft>) -> Html {
    let Some(error) = draft.and_then(|draft| draft.error.as_ref()) else {
        return Html::default();
    };
    html! { <span class="refusal" role="alert">{ format!("✕ {error}") }</span> }
}

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    pub options: Vec<MenuOption>,
    pub value: AttrValue,
    pub onchange: Callback<String>,
}

#[derive(PartialEq)]
pub struct MenuOption {
    pub value: String,
    pub text: String,
    /// Neighbours with one group are listed under it.
    pub group: &'static str,
}

pub fn option(value: impl ToString, text: impl Into<String>) -> MenuOption {
    MenuOption {
        value: value.to_string(),
        text: text.into(),
        group: "",
    }
}

#[function_component]
pub fn Menu(props: &MenuProps) -> Html {
    let node = use_node_ref();
    {
        // Once a person has chosen an option, `selected` attributes no longer move the choice.
        let (node, value) = (node.clone(), props.value.clone());
        use_effect(move || {
            if let Some(select) = node.cast::<HtmlSelectElement>() {
                select.set_value(&value);
            }
        });
    }
    let group = |options: &[MenuOption]| {
        let items = options
            .iter()
            .map(|option| html! { <option value={option.value.clone()}>{ &option.text }</option> });
        match options[0].group {
            "" => items.collect(),
            label => html! { <optgroup {label}>{ for items }</optgroup> },
        }
    };
    let onchange = props
        .onchange
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <select ref={node} aria-label={&props.label} {onchange}>
            { for props.options.chunk_by(|a, b| a.group == b.group).map(group) }
        </select>
    }
}

#[derive(Properties, PartialEq)]
pub struct CheckboxProps {
    pub label: AttrValue,
    /// `None` is unknown.
    pub checked: Option<bool>,
    pub onchange: Callback<bool>,
}

#[function_component]
pub fn Checkbox(props: &CheckboxProps) -> Html {
    let node = use_node_ref();
    use_effect_with(
        (node.clone(), props.checked.is_none()),
        |(node, unknown)| {
            if let Some(input) = node.cast::<HtmlInputElement>() {
                input.set_indeterminate(*unknown);
            }
        },
    );
    let onchange = props
        .onchange
        .reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <input type="checkbox" ref={node} aria-label={&props.label} checked={props.checked == Some(true)} {onchange} /> }
}

/// Moves focus by `step` among the elements matching `items` within the nearest `group`.
pub fn move_focus(
    event: &KeyboardEvent,
    group: &str,
    items: &str,
    step: i32,
) -> Option<HtmlElement> {
    let from: web_sys::Element = event.target_dyn_into()?;
    let all = from.closest(group).ok()??.query_selector_all(items).ok()?;
    let index = (0..all.length()).find(|&index| from.is_same_node(all.get(index).as_ref()))?;
    let to: HtmlElement = all.get(index.checked_add_signed(step)?)?.unchecked_into();
    event.prevent_default();
    to.focus().ok()?;
    Some(to)
}

/// -1 and 1 for the left and right arrow keys.
pub fn sideways(event: &KeyboardEvent) -> Option<i32> {
    match &*event.key() {
        _ if event.alt_key() || event.shift_key() || event.meta_key() => None,
        "ArrowLeft" => Some(-1),
        "ArrowRight" => Some(1),
        _ => None,
    }
}

#[derive(Properties, PartialEq)]
pub struct DisclosureProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub starts_open: bool,
    /// Called only while it is open, since closed detail would slow every keystroke.
    pub content: Callback<(), Html>,
}

#[function_component]
pub fn Disclosure(props: &DisclosureProps) -> Html {
    let toggled = use_state(|| None);
    let is_open = toggled.unwrap_or(props.starts_open);
    let onclick = move |event: MouseEvent| {
        event.prevent_default();
        toggled.set(Some(!is_open));
    };
    html! { <details open={is_open}><summary {onclick}>{ &props.title }</summary>{ is_open.then(|| props.content.emit(())) }</details> }
}
