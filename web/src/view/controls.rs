//! Form controls that stay in step with the state without disturbing the person using them.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, InputEvent, KeyboardEvent};

use super::element::{El, On, el, value_of};
use super::parts::span;
use crate::app::Msg;
use crate::state::{Draft, Edit, Input, Scene};

/// A text input that edits the descriptor on each keystroke. `value` shows unless it is being typed in.
pub fn live_input(
    scene: &Scene,
    input: &Input,
    class: &'static str,
    label: &str,
    value: &str,
) -> El {
    let draft = scene.draft_of(input);
    let value = draft.map_or(value, |draft| &draft.text);
    let typed = input.clone();
    let on_input = move |event: &web_sys::Event| {
        let text = value_of(event);
        let replaces_all = event
            .dyn_ref()
            .and_then(InputEvent::data)
            .is_some_and(|inserted| inserted == text);
        Some(
            Edit::Type {
                input: typed.clone(),
                continues: !replaces_all,
                text,
            }
            .into(),
        )
    };
    el("input", class)
        .attr("type", "text")
        .attr("placeholder", "?")
        .label(label)
        .set("style", &format!("--digits:{}", value.len().max(3)))
        .flag(
            draft.is_some_and(|draft| draft.error.is_some()),
            "aria-invalid",
            "true",
        )
        .value(value)
        .on(On::oninput, on_input)
        .sends(On::onblur, Edit::Leave(input.clone()).into())
}

/// A form that submits nowhere. After each keystroke Chromium's autofill goes over all the inputs
/// of the form, or of the whole page if there is none.
pub fn form(class: &'static str) -> El {
    el("form", class).attr("method", "dialog")
}

/// The box that the `/` key goes to.
pub fn search_box(label: &str, hint: &'static str, text: &str) -> El {
    el("input", "")
        .attr("id", "filter")
        .attr("type", "text")
        .attr("placeholder", hint)
        .label(label)
        .value(text)
}

/// Why a draft was refused, to put beside its input.
pub fn refusal(draft: Option<&Draft>) -> Option<El> {
    Some(span("refusal", &format!("✕ {}", draft?.error.as_ref()?)).attr("role", "alert"))
}

/// A `select` under construction.
pub struct Menu<'a> {
    chosen: &'a str,
    options: Vec<El>,
    groups: Vec<El>,
}

impl<'a> Menu<'a> {
    pub fn new(chosen: &'a str) -> Self {
        Self {
            chosen,
            options: Vec::new(),
            groups: Vec::new(),
        }
    }

    pub fn add(&mut self, value: &str, text: &str) {
        let is_chosen = value == self.chosen;
        self.options.push(
            el("option", "")
                .set("value", value)
                .flag(is_chosen, "selected", "")
                .text(text),
        );
    }

    /// Puts the options added since the last group under a heading, or under none if it is empty.
    pub fn group(&mut self, heading: &'static str) {
        let options = std::mem::take(&mut self.options);
        match heading {
            "" => self.groups.extend(options),
            _ => self
                .groups
                .push(el("optgroup", "").attr("label", heading).each(options)),
        }
    }

    pub fn view(self, label: &str, choose: impl Fn(&str) -> Option<Msg> + 'static) -> El {
        self.select(label)
            .on(On::onchange, move |event| choose(&value_of(event)))
    }

    fn select(mut self, label: &str) -> El {
        self.group("");
        el("select", "")
            .label(label)
            .set("data-value", self.chosen)
            .each(self.groups)
    }
}

/// Moves each menu to the state's value. Once a person has chosen an option, attributes no longer do.
pub fn sync_menus() {
    let Ok(menus) = gloo::utils::document().query_selector_all("select[data-value]") else {
        return;
    };
    for menu in (0..menus.length()).filter_map(|index| menus.get(index)) {
        let menu: web_sys::HtmlSelectElement = menu.unchecked_into();
        if let Some(value) = menu
            .get_attribute("data-value")
            .filter(|value| *value != menu.value())
        {
            menu.set_value(&value);
        }
    }
}

/// Moves focus by `step` among the elements matching `items` within the nearest `group`.
pub fn move_focus(
    event: &KeyboardEvent,
    group: &str,
    items: &str,
    step: i32,
) -> Option<HtmlElement> {
    let from: web_sys::Element = event.target()?.dyn_into().ok()?;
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
