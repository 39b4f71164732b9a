use kdscope_core::analysis::Severity;
use kdscope_core::library::Summary;
use kdscope_state::{Action, COLUMNS, Doubt, File, KernelId, ListColumn, Name, Shared};
use yew::prelude::*;

use crate::components::common::SeverityMark;
use crate::components::hooks::use_dispatch;
use crate::components::numbers::compact;

/// As `.kernel` in the style sheet.
pub const ROW_HEIGHT: f64 = 46.0;
/// The chosen row's element id.
pub const CHOSEN_ROW: &str = "chosen-kernel";

#[derive(PartialEq, Properties)]
pub struct RowProps {
    pub file: Shared<File>,
    pub kernel: KernelId,
    pub summary: Summary,
    pub position: usize,
    pub total: usize,
    pub is_chosen: bool,
    pub is_edited: bool,
    pub names_file: bool,
}

#[component]
pub fn Row(props: &RowProps) -> Html {
    let (file, kernel, summary) = (&props.file, props.kernel, &props.summary);
    let onclick = use_dispatch().sender(Action::ShowKernel(kernel));
    let (name, target) = (
        file.name(kernel).map_or("", Name::shown),
        file.target_name(kernel),
    );
    let (namespace, own) = split_namespace(name);
    let worst = summary.findings.and_then(|findings| findings.worst());
    html! {
        <div
            id={props.is_chosen.then_some(CHOSEN_ROW)}
            class="kernel"
            role="option"
            title={format!("{name}\n{target}\n{}", file.place(kernel))}
            aria-posinset={(props.position + 1).to_string()}
            aria-setsize={props.total.to_string()}
            aria-selected={props.is_chosen.to_string()}
            {onclick}
        >
            <div class="kernel-name">
                if !namespace.is_empty() {
                    <span class="namespace muted"><bdi>{ namespace }</bdi></span>
                }
                <span class="own">{ own }</span>
                if props.names_file {
                    <span class="tag muted">{ &file.title }</span>
                }
                if props.is_edited {
                    <span class="tag edited">{ "● edited" }</span>
                }
                if let Some(severity) = worst.filter(|&worst| worst > Severity::Note) {
                    <SeverityMark {severity} />
                }
            </div>
            <div class="kernel-numbers">
                <span>{ target }</span>
                for column in COLUMNS { { figure(column, summary) } }
            </div>
        </div>
    }
}

fn figure(column: &ListColumn, summary: &Summary) -> Html {
    let figure = column.figure().number(summary).map(compact);
    let (text, title) = match (figure, column.doubt(summary)) {
        (None, _) => ("–".into(), None),
        (Some(figure), None) => (figure, None),
        (Some(figure), Some(Doubt::UpperBound)) => {
            (format!("≤{figure}"), Some("Dynamic LDS may lower it"))
        }
        (Some(figure), Some(Doubt::WaveSizeAssumed)) => {
            (format!("{figure}?"), Some("The wave size is assumed"))
        }
    };
    html! { <span {title}>{ text }</span> }
}

/// Namespaces are alike throughout a library, so they are the first thing to give way.
fn split_namespace(name: &str) -> (&str, &str) {
    let path = name.split(['<', '(']).next().unwrap_or(name);
    name.split_at(path.rfind("::").map_or(0, |at| at + 2))
}
