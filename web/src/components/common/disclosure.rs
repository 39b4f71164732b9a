use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct DisclosureProps {
    pub title: AttrValue,
    /// Holds until the user opens or closes it.
    #[prop_or_default]
    pub open: bool,
    pub children: Html,
}

/// Its children are mounted only while it is open, so closed detail does not slow a keystroke.
#[component]
pub fn Disclosure(props: &DisclosureProps) -> Html {
    let chosen = use_state(|| None);
    let open = chosen.unwrap_or(props.open);
    let onclick = move |event: MouseEvent| {
        event.prevent_default();
        chosen.set(Some(!open));
    };
    html! {
        <details {open}>
            <summary {onclick}>{ &props.title }</summary>
            if open {
                { props.children.clone() }
            }
        </details>
    }
}
