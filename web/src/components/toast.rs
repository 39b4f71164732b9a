use gloo::timers::callback::Timeout;
use kdscope_state::{Action, Shared};
use yew::prelude::*;

use super::hooks::use_dispatch;

const SHOWN_MS: u32 = 2500;

#[derive(PartialEq, Properties)]
pub struct ToastProps {
    pub text: Option<Shared<String>>,
}

/// Stays in the page while empty, so that screen readers hear its text arrive.
#[component]
pub fn Toast(ToastProps { text }: &ToastProps) -> Html {
    let dispatch = use_dispatch();
    use_effect_with(text.clone(), move |text| {
        let dismiss = move || dispatch.send(Action::DismissToast);
        let timer = text.is_some().then(|| Timeout::new(SHOWN_MS, dismiss));
        move || drop(timer)
    });
    html! { <div class="toast" role="status">{ text.as_deref().cloned() }</div> }
}
