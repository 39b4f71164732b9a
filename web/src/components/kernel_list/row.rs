use kdscope_library::{Column, Name, Summary};
use kdscope_model::analysis::Severity;
use kdscope_present::Label;
use kdscope_state::{Action, Build, KernelId, Shared};
use yew::prelude::*;

use super::figures;
use crate::components::common::SeverityMark;
use crate::components::hooks::use_dispatch;
use crate::components::numbers::compact;
use crate::components::table::{KernelName, doubted};

/// As `.kernel` in the style sheet.
pub const ROW_HEIGHT: f64 = 46.0;
/// The chosen row's element id.
pub const CHOSEN_ROW: &str = "chosen-kernel";

#[derive(PartialEq, Properties)]
pub struct RowProps {
    pub build: Shared<Build>,
    pub kernel: KernelId,
    pub label: Label,
    pub summary: Summary,
    pub position: usize,
    pub total: usize,
    pub is_chosen: bool,
    pub is_edited: bool,
    pub names_file: bool,
}

#[component]
pub fn Row(props: &RowProps) -> Html {
    let (build, kernel, summary) = (&props.build, props.kernel, &props.summary);
    let onclick = use_dispatch().sender(Action::ShowKernel(kernel));
    let (name, target) = (
        build.name(kernel).map_or("", Name::shown),
        build.target_name(kernel),
    );
    let cut = target.find("-generic").or(target.find([':', ' ']));
    let (chip, features) = target.split_at(cut.unwrap_or(target.len()));
    let worst = summary.findings.and_then(|findings| findings.worst());
    html! {
        <div
            id={props.is_chosen.then_some(CHOSEN_ROW)}
            class="kernel"
            role="option"
            title={format!("{name}\n{target}\n{}", build.place(kernel))}
            aria-posinset={(props.position + 1).to_string()}
            aria-setsize={props.total.to_string()}
            aria-selected={props.is_chosen.to_string()}
            {onclick}
        >
            <div class="kernel-name">
                <KernelName label={props.label.clone()} />
                if props.names_file {
                    <span class="tag muted path"><bdi>{ build.file_title(kernel.file()) }</bdi></span>
                }
                if props.is_edited {
                    <span class="tag edited">{ "● edited" }</span>
                }
                if let Some(severity) = worst.filter(|&worst| worst > Severity::Note) {
                    <SeverityMark {severity} />
                }
            </div>
            <div class="kernel-numbers">
                <span>{ chip }</span>
                if !features.is_empty() {
                    <span class="features">{ features }</span>
                }
                for (column, _) in figures() { { figure(column, summary) } }
            </div>
        </div>
    }
}

fn figure(column: &Column, summary: &Summary) -> Html {
    let (text, title) = match column.number(summary) {
        Some(number) => doubted(compact(number), column, summary),
        None if summary.stage < column.stage => ("…".into(), None),
        None => ("–".into(), None),
    };
    html! { <span {title}>{ text }</span> }
}
