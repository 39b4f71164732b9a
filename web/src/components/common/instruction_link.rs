use kdscope_model::descriptor::{Citation, place_of, printable};
use kdscope_state::Action;
use yew::prelude::*;

use super::Button;

#[derive(PartialEq, Properties)]
pub struct InstructionLinkProps {
    pub to: Citation,
    /// What to show in place of the instruction's offset.
    #[prop_or_default]
    pub text: Option<AttrValue>,
}

/// Goes to an instruction in the Code view.
#[component]
pub fn InstructionLink(InstructionLinkProps { to, text }: &InstructionLinkProps) -> Html {
    html! {
        <Button
            class="plain link instruction-link"
            title={format!("Show {} in the Code view", printable(&to.text))}
            action={Action::ShowInstruction(to.clone())}
        >
            { text.clone().unwrap_or_else(|| place_of(to).into()) }
        </Button>
    }
}
