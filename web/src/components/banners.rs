//! What the page has to say about its input, whether or not a descriptor is open.

use kdscope_library::Name;
use kdscope_state::{Action, LogOffer, Waiting};
use yew::prelude::*;

use super::common::{Banner, Button, CompareButton, Tone};
use crate::browser::dom;

#[derive(PartialEq, Properties)]
pub struct TextProps {
    pub text: AttrValue,
}

#[component]
pub fn ProblemBanner(TextProps { text }: &TextProps) -> Html {
    let node_ref = use_node_ref();
    use_effect_with((node_ref.clone(), text.clone()), |(node_ref, _)| {
        node_ref.cast().iter().for_each(dom::reveal);
    });
    html! {
        <Banner tone={Tone::Error} {text} {node_ref}>
            <Button class="small" action={Action::DismissProblem}>{ "Dismiss" }</Button>
        </Banner>
    }
}

#[derive(PartialEq, Properties)]
pub struct WaitingBannerProps {
    pub waiting: Waiting,
}

#[component]
pub fn WaitingBanner(WaitingBannerProps { waiting }: &WaitingBannerProps) -> Html {
    let text = match waiting {
        Waiting::File { title, percent } => format!("Reading {title}… {percent}%"),
        Waiting::Text => "Reading the text…".into(),
    };
    html! {
        <Banner tone={Tone::Note} {text}>
            <Button class="small" action={Action::CancelReading}>{ "Cancel" }</Button>
        </Banner>
    }
}

#[derive(PartialEq, Properties)]
pub struct LogBannerProps {
    pub offer: LogOffer,
}

#[component]
pub fn LogBanner(LogBannerProps { offer }: &LogBannerProps) -> Html {
    let text = match Name::new(offer.name.as_str().into()).template() {
        "" => "The log that you gave is not in use here.".into(),
        name => format!("The log of {name} is not in use here."),
    };
    let apply = offer.is_about_shown.map(|is_about| match is_about {
        true => "Use it for this kernel",
        false => "Use its launch anyway",
    });
    html! {
        <Banner tone={Tone::Note} {text}>
            if let Some(apply) = apply {
                <Button class="small" action={Action::ApplyLog}>{ apply }</Button>
            }
            <Button class="small" action={Action::ShowLog}>{ "Show the log" }</Button>
            <Button class="small" action={Action::DismissLog}>{ "Dismiss" }</Button>
        </Banner>
    }
}

const LOST: &str = "kdscope open does not answer, so its files cannot be read or followed. \
    See that it and any tunnel still run. If you started it again, use its new address.";

#[component]
pub fn LostServerBanner() -> Html {
    html! { <Banner tone={Tone::Error} text={LOST} /> }
}

#[component]
pub fn RebuildBanner(TextProps { text }: &TextProps) -> Html {
    html! {
        <Banner tone={Tone::Note} {text}>
            <Button class="small" action={Action::DismissRebuild}>{ "Dismiss" }</Button>
        </Banner>
    }
}

#[derive(PartialEq, Properties)]
pub struct PinBannerProps {
    pub title: AttrValue,
}

#[component]
pub fn PinBanner(PinBannerProps { title }: &PinBannerProps) -> Html {
    html! {
        <Banner tone={Tone::Note} text={format!("The next kernel that you open is compared with {title}.")}>
            <CompareButton is_comparing=true />
        </Banner>
    }
}
