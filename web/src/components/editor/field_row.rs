use kdscope_model::analysis::Severity;
use kdscope_model::layout::{Role, Slot};
use kdscope_state::{Action, Decoded, Draft, Edit, Input};
use yew::prelude::*;

use super::marks::{Mark, data_bits};
use crate::components::common::{Button, Item, LiveInput, Refusal, Select, SeverityMark};
use crate::components::hooks::{Dispatch, use_dispatch};

/// A name this long wraps after an underscore rather than inside a word.
const LONG_NAME: usize = 30;

/// All that a field's row shows, so that an edit elsewhere leaves the row alone.
#[derive(PartialEq)]
pub struct Field {
    slot: Slot,
    value: Option<u64>,
    raw: String,
    meaning: String,
    unit: Option<&'static str>,
    /// Whether its meaning is a figure, rather than why it has none.
    has_figure: bool,
    remark: Option<Remark>,
    problem: Option<Severity>,
    /// Whether it is zero and not the compiler's to set.
    is_idle: bool,
    raw_draft: Option<Draft>,
    amount_draft: Option<Draft>,
}

#[derive(PartialEq)]
enum Remark {
    Default,
    Was(String),
}

impl Field {
    pub fn of(decoded: &Decoded, slot: Slot) -> Self {
        let (descriptor, unedited) = (&decoded.descriptor, &decoded.unedited);
        let (raw, old) = (descriptor.raw_text(&slot), unedited.raw_text(&slot));
        let remark = match old {
            _ if old == raw => descriptor.is_default(&slot).then_some(Remark::Default),
            Some(old) if slot.max().is_some() => Some(Remark::Was(old)),
            _ => Some(Remark::Was(unedited.meaning(&slot))),
        };
        let (value, role) = (descriptor.value(&slot), descriptor.role(&slot));
        let is_idle = role != Role::Compiler && !descriptor.any_set(slot.bits());
        Self {
            value,
            raw: raw.unwrap_or_default(),
            meaning: descriptor.meaning(&slot),
            unit: descriptor.unit(&slot),
            has_figure: value.is_some()
                && !is_idle
                && matches!(role, Role::Compiler | Role::Dispatch),
            remark,
            problem: decoded.problem_at(&slot.bits()),
            is_idle,
            raw_draft: decoded.draft_of(&Input::Raw(slot)),
            amount_draft: decoded.draft_of(&Input::Amount(slot)),
            slot,
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct FieldRowProps {
    pub field: Field,
    pub mark: Mark,
}

#[component]
pub fn FieldRow(FieldRowProps { field, mark }: &FieldRowProps) -> Html {
    let (dispatch, slot) = (use_dispatch(), &field.slot);
    let place = match slot.word.is_packed() {
        true => slot.range(),
        false => format!("{:#04x}", slot.word.offset),
    };
    let menu = menu(field);
    html! {
        <tr
            class={classes!(field.is_idle.then_some("idle"), *mark)}
            data-bits={data_bits(&slot.bits())}
            data-field={slot.id()}
        >
            <td class="field-bits mono">{ place }</td>
            <th class="field-name mono" scope="row">{ wrappable(&slot.name()) }</th>
            if menu.is_none() {
                <td class="field-editor">{ editor(field, &dispatch) }</td>
            }
            <td
                class={classes!("field-meaning", menu.is_some().then_some("field-choice"))}
                colspan={menu.is_some().then_some("2")}
            >
                if let Some(menu) = menu.clone() {
                    { menu }
                } else {
                    { meaning(field) }
                }
                // As an `Option`, it would shift its siblings and so replace the input being typed in.
                if let Some(it) = &field.remark {
                    { remark(it) }
                }
                if let Some(severity) = field.problem {
                    <SeverityMark {severity} />
                }
                <Refusal draft={field.amount_draft.clone().or(field.raw_draft.clone())} />
            </td>
        </tr>
    }
}

/// An id or a name, which may wrap after an underscore.
pub fn wrappable(name: &str) -> Html {
    html! {
        if name.len() < LONG_NAME {
            { name }
        } else {
            for part in name.split_inclusive(['_', '.']) { <>{ part }<wbr /></> }
        }
    }
}

/// The editor of a field that has named values. It says the meaning too, so it takes both columns.
fn menu(field: &Field) -> Option<Html> {
    let (slot, value) = (field.slot, field.raw.clone());
    let names = slot.field.choices().filter(|_| !slot.field.is_flag())?;
    let max = slot.max().filter(|&max| max <= 255)?;
    let name = |raw: u64| {
        let name = names.get(raw as usize).filter(|name| !name.is_empty());
        *name.unwrap_or(&"undefined")
    };
    let item = |raw| {
        Item::new(
            raw,
            format!("{raw}: {}", name(raw)),
            Edit::Write(slot.bits(), raw),
        )
    };
    let unknown = field.value.is_none().then(|| Item::blank("?"));
    let items: Vec<_> = unknown.into_iter().chain((0..=max).map(item)).collect();
    Some(html! {
        <>
            <Select class="fitted" label={slot.id()} {value} {items} />
            if field.value.map(name) != Some(&field.meaning) {
                <span>{ &field.meaning }</span>
            }
        </>
    })
}

fn editor(field: &Field, dispatch: &Dispatch) -> Html {
    let (slot, value) = (field.slot, field.raw.clone());
    let (input, draft) = (Input::Raw(slot), field.raw_draft.clone());
    let flip = Edit::Write(slot.bits(), u64::from(field.value != Some(1)));
    html! {
        if slot.field.is_flag() {
            <input
                type="checkbox"
                aria-label={slot.id()}
                checked={field.value == Some(1)}
                ~indeterminate={field.value.is_none()}
                onchange={dispatch.sender(flip)}
            />
        } else {
            <LiveInput class="mono" label={slot.id()} {input} {value} {draft} />
        }
    }
}

/// A count turns into an input for real units when it is clicked.
fn meaning(field: &Field) -> Html {
    let input = Input::Amount(field.slot);
    match (field.unit, field.amount_draft.clone()) {
        (Some(unit), draft @ Some(_)) => {
            let label = format!("Number of {unit}");
            html! { <LiveInput class="amount" autofocus=true {label} {input} {draft} /> }
        }
        (Some(_), None) if field.has_figure => {
            let action = Action::Edit(Edit::Begin(input, field.meaning.as_str().into()));
            html! {
                <Button class="plain" title="Click to type a count" {action}>
                    { &field.meaning }
                </Button>
            }
        }
        _ => html! { <span>{ &field.meaning }</span> },
    }
}

fn remark(remark: &Remark) -> Html {
    match remark {
        Remark::Default => html! { <span class="tag muted">{ " default" }</span> },
        Remark::Was(old) => html! { <span class="tag edited">{ format!(" ● was {old}") }</span> },
    }
}
