use gloo::utils::document;
use web_sys::{HtmlDetailsElement, HtmlElement};
use yew::prelude::*;

use crate::browser::dom;
use crate::components::hooks::use_window_event;

#[derive(PartialEq, Properties)]
pub struct DropMenuProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// A menu of buttons. Esc closes it, and so does any click but one on a checkbox of its own.
#[component]
pub fn DropMenu(props: &DropMenuProps) -> Html {
    let (menu, title) = (use_node_ref(), use_node_ref());
    use_window_event("click", {
        let (menu, title) = (menu.clone(), title.clone());
        move |event: &Event| {
            // A click on the title toggles it anyway.
            let is_on_title = event.target_dyn_into() == title.cast::<HtmlElement>();
            if !is_on_title && !dom::is_within(event, ".drop-menu label:not(.file-button)") {
                close(&menu, &title);
            }
        }
    });
    use_window_event("keydown", {
        let (menu, title) = (menu.clone(), title.clone());
        move |event: &KeyboardEvent| {
            if event.key() == "Escape" {
                close(&menu, &title);
            }
        }
    });
    html! {
        <details class={classes!("drop-menu", props.class.clone())} ref={menu}>
            <summary class="button" ref={title}>{ format!("{} ▾", props.title) }</summary>
            <div class="card">{ props.children.clone() }</div>
        </details>
    }
}

fn close(menu: &NodeRef, title: &NodeRef) -> Option<()> {
    let menu = menu.cast::<HtmlDetailsElement>().filter(|it| it.open())?;
    // Focus would be lost with the item that had it.
    if menu.contains(document().active_element().as_deref()) {
        _ = title.cast::<HtmlElement>()?.focus();
    }
    menu.set_open(false);
    Some(())
}
