use kdscope_state::Action;
use yew::prelude::*;

use super::Button;

#[derive(PartialEq, Properties)]
pub struct CompareButtonProps {
    pub is_comparing: bool,
}

#[component]
pub fn CompareButton(props: &CompareButtonProps) -> Html {
    html! {
        <Button class="small" action={Action::ToggleCompare}>
            { if props.is_comparing { "Stop comparing" } else { "Compare…" } }
        </Button>
    }
}
