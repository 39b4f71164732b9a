use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Note,
    Warning,
    Error,
}

#[derive(PartialEq, Properties)]
pub struct BannerProps {
    pub tone: Tone,
    pub text: AttrValue,
    #[prop_or_default]
    pub node_ref: NodeRef,
    /// Its buttons.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Banner(props: &BannerProps) -> Html {
    let (tone, role) = match props.tone {
        Tone::Good => ("good", None),
        Tone::Note => ("note", None),
        Tone::Warning => ("warning", None),
        Tone::Error => ("error", Some("alert")),
    };
    html! {
        <div class={classes!("banner", "row", tone)} {role} ref={&props.node_ref}>
            <span class="grow">{ &props.text }</span>
            { props.children.clone() }
        </div>
    }
}
