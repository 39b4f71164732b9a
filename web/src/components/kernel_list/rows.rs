//! The scrolling part of the list. Only the rows in view exist.

use kdscope_state::{Action, DocumentId, KernelId, KernelList, Workspace};
use yew::prelude::*;

use super::row::{CHOSEN_ROW, ROW_HEIGHT, Row};
use crate::components::common::{row_distance, use_row_window};
use crate::components::hooks::use_dispatch;

#[derive(PartialEq, Properties)]
pub struct RowsProps {
    pub workspace: Workspace,
    pub list: KernelList,
    pub chosen: Option<KernelId>,
    pub is_listing: bool,
    pub is_checking: bool,
}

#[component]
pub fn Rows(props: &RowsProps) -> Html {
    let (workspace, list, total) = (&props.workspace, &props.list, props.list.matching().len());
    let (dispatch, window) = (use_dispatch(), use_row_window(total, ROW_HEIGHT));

    use_effect_with(list.table.query.clone(), {
        let window = window.clone();
        move |_| window.reveal(0)
    });
    use_effect_with(props.chosen, {
        let (window, list) = (window.clone(), list.clone());
        move |chosen| {
            if let Some(position) = chosen.and_then(|kernel| list.position(kernel)) {
                window.reveal(position);
            }
        }
    });
    let onkeydown = move |event: KeyboardEvent| {
        if let Some(distance) = row_distance(&event.key()) {
            event.prevent_default();
            dispatch.send(Action::StepKernel(distance));
        }
    };

    let in_view = window
        .rows()
        .map(|at| (at, list.kernel(list.table.matching[at])));
    let has_chosen = in_view.clone().any(|(_, id)| Some(id) == props.chosen);
    let row = |(position, kernel): (usize, KernelId)| {
        let document = workspace.document(DocumentId::Kernel(kernel));
        Some(html! {
            <Row
                build={workspace.library.build(kernel.build)?.clone()}
                label={list.table.labels.of(workspace.library.build(kernel.build)?.name(kernel)?)}
                summary={*workspace.library.summary(kernel)?}
                is_edited={document.is_some_and(|it| it.is_edited())}
                is_chosen={Some(kernel) == props.chosen}
                names_file={workspace.library.has_several_files()}
                {kernel}
                {position}
                {total}
            />
        })
    };
    html! {
        <div
            ref={&window.node}
            class="kernels"
            role="listbox"
            tabindex="0"
            aria-label="Kernels"
            aria-activedescendant={has_chosen.then_some(CHOSEN_ROW)}
            aria-busy={props.is_listing.to_string()}
            id="kernel-list"
            data-testid="kernels"
            data-count={list.count().to_string()}
            data-checking={props.is_checking.to_string()}
            onscroll={window.onscroll()}
            {onkeydown}
        >
            { window.frame(in_view.filter_map(row).collect()) }
        </div>
    }
}
