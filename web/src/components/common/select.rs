use kdscope_model::target::{Family, Processor};
use kdscope_state::Action;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::components::hooks::use_dispatch;

/// Of one processor in a menu.
const MOST_NAMES: usize = 8;

/// An option of a [`Select`].
#[derive(Clone, PartialEq)]
pub struct Item {
    value: AttrValue,
    text: AttrValue,
    group: Option<&'static str>,
    action: Option<Action>,
}

impl Item {
    pub fn new(
        value: impl ToString,
        text: impl Into<AttrValue>,
        action: impl Into<Action>,
    ) -> Self {
        Self {
            value: value.to_string().into(),
            text: text.into(),
            group: None,
            action: Some(action.into()),
        }
    }

    /// Stands for an empty value, and does nothing when chosen.
    pub fn blank(text: &'static str) -> Self {
        Self {
            value: AttrValue::default(),
            text: text.into(),
            group: None,
            action: None,
        }
    }
}

/// Every processor under its family. An item's value is the processor's id. The `chosen` one
/// goes without its other names, so that it fits the closed menu.
pub fn processor_items(chosen: &str, choose: impl Fn(&'static Processor) -> Action) -> Vec<Item> {
    let item = |processor: &'static Processor| {
        let text = match other_names(processor) {
            names if names.is_empty() || processor.id() == chosen => processor.id().into(),
            names => format!("{} ({names})", processor.id()),
        };
        Item {
            group: Some(processor.family.name()),
            ..Item::new(processor.id(), text, choose(processor))
        }
    };
    let members = |family| Processor::with_variants().filter(move |it| it.family == family);
    let families = Family::ALL.iter().copied();
    families.flat_map(members).map(item).collect()
}

fn other_names(processor: &Processor) -> String {
    let is_own = |alias: &&str| Processor::named(alias).map(Processor::id) == Some(processor.id());
    let aliases = processor.aliases.iter().copied().filter(is_own);
    let mut names = Vec::from_iter(aliases.chain(processor.popular_names()));
    if names.len() > MOST_NAMES {
        names.splice(MOST_NAMES.., ["…"]);
    }
    names.join(", ")
}

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    pub label: AttrValue,
    pub value: AttrValue,
    pub items: Vec<Item>,
    #[prop_or_default]
    pub class: Classes,
}

/// A menu that sends the chosen item's action, and always shows `value`.
#[component]
pub fn Select(props: &SelectProps) -> Html {
    let (dispatch, node, redraw) = (use_dispatch(), use_node_ref(), use_force_update());
    // Once a person has chosen an option, attributes do not move the menu.
    use_effect({
        let (node, value) = (node.clone(), props.value.clone());
        move || {
            if let Some(select) = node.cast::<HtmlSelectElement>() {
                select.set_value(&value);
            }
        }
    });
    let items = props.items.clone();
    let onchange = move |event: Event| {
        let value = event.target_unchecked_into::<HtmlSelectElement>().value();
        let chosen = items.iter().find(|item| item.value == value);
        if let Some(action) = chosen.and_then(|item| item.action.clone()) {
            dispatch.send(action);
        }
        redraw.force_update();
    };
    let group = |items: &[Item]| {
        let options = html! {
            for item in items {
                <option value={&item.value} selected={item.value == props.value}>
                    { &item.text }
                </option>
            }
        };
        match items[0].group {
            Some(label) => html! { <optgroup {label}>{ options }</optgroup> },
            None => options,
        }
    };
    let shown = props.items.iter().find(|item| item.value == props.value);
    let style = format!("--letters:{}", shown.map_or(0, |item| item.text.len()));
    html! {
        <select ref={node} class={props.class.clone()} {style} aria-label={&props.label} {onchange}>
            { for props.items.chunk_by(|a, b| a.group == b.group).map(group) }
        </select>
    }
}
