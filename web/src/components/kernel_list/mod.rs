//! The left column: the open files and their kernels.

mod filters;
mod row;
mod rows;

use filters::Filters;
use kdscope_library::{Column, grouped};
use kdscope_state::{Action, KernelId, KernelList, Workspace};
use rows::Rows;
use yew::prelude::*;

use super::common::Button;
use super::file_status::{Notices, ReadingProgress, title_of};
use super::numbers::counted;
use super::table::shortfall;

/// The ids of the columns that the list has room for, and headings that fit.
const FIGURES: [(&str, &str); 5] = [
    ("vgprs", "VGPR"),
    ("sgprs", "SGPR"),
    ("lds_bytes", "LDS"),
    ("scratch_bytes", "Scratch"),
    ("occupancy", "Occ."),
];

fn figures() -> impl Iterator<Item = (&'static Column, &'static str)> {
    let column = |(id, heading)| Some((Column::named(id).ok()?, heading));
    FIGURES.into_iter().filter_map(column)
}

#[derive(PartialEq, Properties)]
pub struct KernelListPanelProps {
    pub workspace: Workspace,
    pub list: KernelList,
    pub chosen: Option<KernelId>,
    pub is_listing: bool,
    pub is_checking: bool,
}

#[component]
pub fn KernelListPanel(props: &KernelListPanelProps) -> Html {
    let (workspace, list) = (&props.workspace, &props.list);
    let (table, title) = (&list.table, title_of(&list.builds));
    let mut kernels = counted(list.count(), "kernel");
    if table.matching.len() < list.count() {
        kernels = format!("{} of {kernels}", grouped(table.matching.len()));
    }
    let edited = workspace.edited_kernels().count();
    html! {
        <aside class="library" aria-label="Open kernels">
            <div>
                <div class="row">
                    <h2 class="grow" title={title.clone()}>{ &title }</h2>
                    <Button class="small" label="Close all files" title="Close all files" action={Action::CloseFiles}>
                        { "✕" }
                    </Button>
                </div>
                <p class="muted">
                    { format!("{kernels} · {}", counted(table.targets.len(), "target")) }
                    if edited > 0 {
                        <span class="edited">{ format!(" · {edited} edited") }</span>
                    }
                </p>
            </div>
            <Notices builds={list.builds.clone()} />
            if list.count() > 1 {
                <Filters
                    query={table.query.clone()}
                    mistake={table.mistake.clone()}
                    targets={table.targets.clone()}
                    overview={list.overview.clone()}
                />
            }
            if let Some(text) = shortfall(table, props.is_listing, props.is_checking) {
                <p class="muted">{ text }</p>
            }
            <Rows
                workspace={workspace.clone()}
                list={list.clone()}
                chosen={props.chosen}
                is_listing={props.is_listing}
                is_checking={props.is_checking}
            />
            <ReadingProgress builds={list.builds.clone()} activity={list.activity} />
        </aside>
    }
}
