use kdscope_model::target::Processor;
use kdscope_state::Action;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::components::hooks::use_dispatch;

#[derive(PartialEq, Properties)]
pub struct ProcessorSearchProps {
    pub choose: Callback<&'static Processor, Action>,
}

/// Finds a processor by a product or a code name, and asks where the name covers several.
#[component]
pub fn ProcessorSearch(props: &ProcessorSearchProps) -> Html {
    let (dispatch, node, text) = (use_dispatch(), use_node_ref(), use_state_eq(String::new));
    let found = if text.trim().is_empty() {
        Vec::new()
    } else {
        Processor::called(&text)
    };
    let take = {
        let (choose, text, node) = (props.choose.clone(), text.clone(), node.clone());
        Callback::from(move |processor| {
            dispatch.send(choose.emit(processor));
            text.set(String::new());
            _ = node.cast::<HtmlElement>().map(|input| input.focus());
        })
    };
    let oninput = (text.setter().to_callback())
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    let onkeydown = {
        let (take, text, found) = (take.clone(), text.clone(), found.clone());
        move |event: KeyboardEvent| match (&*event.key(), &found[..]) {
            ("Enter", &[only]) => take.emit(only),
            ("Escape", _) => text.set(String::new()),
            _ => {}
        }
    };
    let remark = match found.len() {
        0 => "No processor goes by that name.".into(),
        1 => format!("{} is", text.trim()),
        _ => format!("{} covers several chips. Which is yours?", text.trim()),
    };
    html! {
        <div class="processor-search" {onkeydown}>
            <input
                ref={node}
                type="text"
                aria-label="Find a chip by product or code name"
                title="A product or a code name, such as MI300X, RX 7900 XTX or Navi31"
                placeholder="or by name"
                spellcheck="false"
                autocomplete="off"
                value={String::clone(&text)}
                {oninput}
            />
            if !text.trim().is_empty() {
                <div class="card row" role="group" aria-label="Chips of that name" aria-live="polite">
                    <span>{ remark }</span>
                    for processor in found {
                        <button type="button" class="small" onclick={take.reform(move |_| processor)}>
                            { processor.id() }
                        </button>
                    }
                </div>
            }
        </div>
    }
}
