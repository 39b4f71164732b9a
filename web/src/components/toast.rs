use gloo::timers::callback::Timeout;
use kdscope_state::{Action, Shared};
use yew::prelude::*;

use super::hooks::use_dispatch;

const LEAST_MS: u32 = 2500;
const MS_FOR_A_LETTER: u32 = 60;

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
        let timer = text
            .as_ref()
            .map(|text| Timeout::new(LEAST_MS.max(text.len() as u32 * MS_FOR_A_LETTER), dismiss));
        move || drop(timer)
    });
    html! { <div class="toast" role="status">{ text.as_deref().cloned() }</div> }
}
