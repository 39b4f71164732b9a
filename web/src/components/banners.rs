//! What the page has to say about its input, whether or not a descriptor is open.

use std::rc::Rc;

use kdscope_model::descriptor::printable;
use kdscope_state::{Action, LogStatus, Waiting};
use kdscope_text::RuntimeLog;
use yew::prelude::*;

use super::common::{Banner, Button, Tone};
use crate::browser::dom;

#[derive(PartialEq, Properties)]
pub struct ProblemBannerProps {
    pub text: AttrValue,
}

#[component]
pub fn ProblemBanner(ProblemBannerProps { text }: &ProblemBannerProps) -> Html {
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
    pub log: Rc<RuntimeLog>,
    pub status: LogStatus,
}

#[component]
pub fn LogBanner(LogBannerProps { log, status }: &LogBannerProps) -> Html {
    let (status, offer) = match status {
        LogStatus::NoDescriptor => (
            "Open the kernel's file or paste its descriptor to judge it by this launch.",
            None,
        ),
        LogStatus::Applied => (
            "The checks and the occupancy below use its work-group size and dynamic LDS.",
            None,
        ),
        LogStatus::Applicable => ("", Some("Use these sizes")),
        LogStatus::ForListedKernel => ("", Some("Go to that kernel")),
        LogStatus::ForUnknownKernel => (
            "No kernel found so far has that name.",
            Some("Use these sizes anyway"),
        ),
    };
    html! {
        <Banner tone={Tone::Note} text={describe(log) + status}>
            if let Some(offer) = offer {
                <Button class="small" action={Action::ApplyLog}>{ offer }</Button>
            }
            <Button class="small" action={Action::DismissLog}>{ "Dismiss" }</Button>
        </Banner>
    }
}

fn describe(log: &RuntimeLog) -> String {
    let error = log.error.as_ref();
    let mut text = error.map_or(String::new(), |it| {
        format!("{}: {}\n", it.name, it.explanation)
    });
    let sizes = [
        (log.primary.workgroup).map(|[x, y, z]| format!("work-group {x} × {y} × {z}")),
        (log.primary.lds_bytes).map(|bytes| format!("{bytes} bytes of LDS")),
        (log.primary.scratch_bytes).map(|bytes| format!("{bytes} bytes of scratch")),
    ];
    let sizes: Vec<String> = sizes.into_iter().flatten().collect();
    if !sizes.is_empty() {
        let kernel = printable(log.primary.kernel.as_deref().unwrap_or("a kernel"));
        text += &format!("The log shows a launch of {kernel}: {}. ", sizes.join(", "));
    }
    text
}
