//! The left column: the open files and their kernels.

mod filters;
mod row;
mod rows;
mod status;

use kdscope_state::{Action, KernelId, KernelList, Workspace};
use yew::prelude::*;

use super::common::Button;
use super::numbers::{counted, grouped};
use filters::Filters;
use rows::Rows;
use status::{Notices, ReadingProgress};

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
    let files: Vec<_> = workspace.library.files().cloned().collect();
    let titles: Vec<&str> = files.iter().map(|file| &*file.title).collect();
    let title = match *titles {
        [title] => title.into(),
        _ => counted(titles.len(), "file"),
    };
    let mut kernels = counted(list.counts.kernels, "kernel");
    if list.matching.len() < list.counts.kernels {
        kernels = format!("{} of {kernels}", grouped(list.matching.len()));
    }
    let edited = workspace.edited_kernels().count();
    html! {
        <aside class="library" aria-label="Open kernels">
            <div>
                <div class="row">
                    <h2 class="grow" title={titles.join("\n")}>{ title }</h2>
                    <Button class="small" label="Close the list" action={Action::CloseFiles}>
                        { "✕" }
                    </Button>
                </div>
                <p class="muted">
                    { format!("{kernels} · {}", counted(list.counts.targets.len(), "target")) }
                    if edited > 0 {
                        <span class="edited">{ format!(" · {edited} edited") }</span>
                    }
                </p>
            </div>
            <Notices files={files.clone()} />
            if list.counts.kernels > 1 {
                <Filters query={list.query.clone()} counts={list.counts.clone()} />
            }
            if list.matching.is_empty() {
                <p class="muted">{ "No kernel matches these filters." }</p>
            }
            <Rows
                workspace={workspace.clone()}
                list={list.clone()}
                chosen={props.chosen}
                is_listing={props.is_listing}
                is_checking={props.is_checking}
            />
            <ReadingProgress {files} />
        </aside>
    }
}
