use kdscope_state::{Action, Aside};
use yew::prelude::*;

use crate::components::common::{Button, DropMenu};

#[derive(PartialEq, Properties)]
pub struct AsideMenuProps {
    pub work: Vec<Aside>,
}

/// Leads back to the edited descriptors that are out of sight.
#[component]
pub fn AsideMenu(AsideMenuProps { work }: &AsideMenuProps) -> Html {
    html! {
        <DropMenu class="aside" title={format!("Earlier edits ({})", work.len())}>
            for aside in work {
                <Button action={Action::ShowDocument(aside.id)}>
                    { &aside.title }
                    <span class="muted">{ format!(" {}", aside.about) }</span>
                </Button>
            }
        </DropMenu>
    }
}
