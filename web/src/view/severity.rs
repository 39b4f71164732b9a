//! A finding's severity as a shape and a colour, so that colour is never the only signal.

use kdscope_core::analysis::Severity;
use yew::prelude::*;

pub fn symbol(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "✕",
        Severity::Warning => "⚠",
        _ => "ⓘ",
    }
}

pub fn mark(severity: Severity) -> Html {
    html! { <span class={classes!("tag", severity.name())} role="img" aria-label={severity.name()}>{ symbol(severity) }</span> }
}
