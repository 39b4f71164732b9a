//! A finding's severity as a shape and a colour, so that colour is never the only signal.

use kdscope_model::analysis::Severity;
use yew::prelude::*;

pub fn symbol_of(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "✕",
        Severity::Warning => "⚠",
        _ => "•",
    }
}

#[derive(PartialEq, Properties)]
pub struct SeverityMarkProps {
    pub severity: Severity,
}

#[component]
pub fn SeverityMark(&SeverityMarkProps { severity }: &SeverityMarkProps) -> Html {
    html! {
        <span class={classes!("tag", severity.name())} role="img" aria-label={severity.name()}>
            { symbol_of(severity) }
        </span>
    }
}
