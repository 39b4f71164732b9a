use kdscope_state::{Action, View};
use yew::prelude::*;

use super::common::Button;

#[derive(PartialEq, Properties)]
pub struct ViewSwitchProps {
    pub current: Option<View>,
    pub has_files: bool,
    pub has_descriptor: bool,
}

#[component]
pub fn ViewSwitch(props: &ViewSwitchProps) -> Html {
    let has_kernel = props.has_files || props.has_descriptor;
    let views = [
        (View::Library, "Library", props.has_files),
        (View::Descriptor, "Descriptor", has_kernel),
        (View::Code, "Code", has_kernel),
        (View::Changes, "Changes", true),
    ];
    html! {
        <nav class="view-switch" aria-label="Views">
            for (view, title, is_ready) in views {
                <Button action={Action::ShowView(view)} pressed={props.current == Some(view)} disabled={!is_ready}>
                    { title }
                </Button>
            }
        </nav>
    }
}
