//! A finding's severity as a shape and a colour, so that colour is never the only signal.

use kdscope_core::analysis::Severity;

use super::element::El;
use super::parts::span;

pub fn symbol(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "✕",
        Severity::Warning => "⚠",
        _ => "•",
    }
}

pub fn mark(severity: Severity) -> El {
    span("", symbol(severity))
        .set("class", &format!("tag {}", severity.name()))
        .attr("role", "img")
        .label(severity.name())
}
