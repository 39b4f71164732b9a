use kdscope_state::{Draft, Edit, Input, Mistake};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::components::hooks::use_dispatch;

#[derive(PartialEq, Properties)]
pub struct LiveInputProps {
    pub input: Input,
    pub label: AttrValue,
    /// Shown unless there is a draft.
    #[prop_or_default]
    pub value: AttrValue,
    pub draft: Option<Draft>,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or(AttrValue::Static("?"))]
    pub placeholder: AttrValue,
    /// The bits that it stands for, as `data-bits` has them.
    #[prop_or_default]
    pub bits: Option<AttrValue>,
    #[prop_or(true)]
    pub is_tab_stop: bool,
    /// Takes focus as it appears.
    #[prop_or_default]
    pub autofocus: bool,
}

/// A text input that edits the descriptor on each keystroke.
#[component]
pub fn LiveInput(props: &LiveInputProps) -> Html {
    let (dispatch, node) = (use_dispatch(), use_node_ref());
    use_effect_with((node.clone(), props.autofocus), |(node, autofocus)| {
        if let Some(input) = node.cast::<HtmlInputElement>().filter(|_| *autofocus) {
            _ = input.focus();
            input.select();
        }
    });
    let input = props.input.clone();
    let oninput = dispatch.callback(move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        let edit = Edit::Type {
            input: input.clone(),
            continues: event.data().as_ref() != Some(&text),
            text: text.into(),
        };
        edit.into()
    });
    let draft = props.draft.as_ref();
    let value = draft.map_or(props.value.clone(), |draft| draft.text.clone().into());
    let style = format!("--digits:{}", value.len().max(3));
    html! {
        <input
            type="text"
            ref={node}
            class={props.class.clone()}
            {style}
            placeholder={&props.placeholder}
            aria-label={&props.label}
            aria-invalid={draft.and_then(Draft::refusal).map(|_| "true")}
            data-edits=""
            data-bits={props.bits.clone()}
            tabindex={(!props.is_tab_stop).then_some("-1")}
            spellcheck="false"
            autocomplete="off"
            autocapitalize="off"
            {value}
            {oninput}
            onblur={dispatch.sender(Edit::Leave(props.input.clone()))}
        />
    }
}

#[derive(PartialEq, Properties)]
pub struct RefusalProps {
    pub draft: Option<Draft>,
}

/// Why a draft was refused, if it was.
#[component]
pub fn Refusal(RefusalProps { draft }: &RefusalProps) -> Html {
    html! {
        if let Some(Mistake { reason, .. }) = draft.as_ref().and_then(Draft::refusal) {
            <span class="refusal" role="alert">{ format!("✕ {reason}") }</span>
        }
    }
}
