use kdscope_core::analysis;
use kdscope_state::{Action, File, FileChanges, KernelId, Name, Shared};
use yew::prelude::*;

use crate::components::common::{Button, Table};
use crate::components::numbers::grouped;

/// Of each kind of change. The CLI prints them all.
const CHANGES_SHOWN: usize = 100;

const DAMAGED: &str =
    "Part of a file could not be read, so kernels counted as added or removed may be neither.";

#[derive(PartialEq, Properties)]
pub struct ChangedKernelsProps {
    pub changes: Shared<FileChanges>,
}

/// How the files of the two sides compare.
#[component]
pub fn ChangedKernels(ChangedKernelsProps { changes }: &ChangedKernelsProps) -> Html {
    let [before, after] = &changes.files;
    let counts = [
        changes.changed.len(),
        changes.added.len(),
        changes.removed.len(),
    ];
    let [changed, added, removed] = counts.map(grouped);
    let title = format!(
        "{} → {}: {changed} changed, {added} added, {removed} removed, {} the same, \
         before any edits",
        before.title,
        after.title,
        grouped(changes.unchanged),
    );
    let changed = changes
        .changed
        .iter()
        .take(CHANGES_SHOWN)
        .map(|[old, new]| {
            let change = analysis::describe_change(&old.1, &new.1);
            row(after, new.0, &change, Action::CompareKernels(old.0, new.0))
        });
    html! {
        <>
            <h2>{ title }</h2>
            <div class="changes">
                <Table>
                    { for changed }
                    for &kernel in changes.added.iter().take(CHANGES_SHOWN) {
                        { row(after, kernel, "added", Action::ShowKernel(kernel)) }
                    }
                    for &kernel in changes.removed.iter().take(CHANGES_SHOWN) {
                        { row(before, kernel, "removed", Action::CompareKernels(kernel, kernel)) }
                    }
                </Table>
            </div>
            if counts.iter().any(|&count| count > CHANGES_SHOWN) {
                <p class="muted">
                    { format!("The first {CHANGES_SHOWN} of each kind, the largest changes first. \
                               kdscope diff prints them all.") }
                </p>
            }
            if before.is_damaged() || after.is_damaged() {
                <p class="warning">{ DAMAGED }</p>
            }
        </>
    }
}

fn row(file: &File, kernel: KernelId, change: &str, action: Action) -> Html {
    html! {
        <tr>
            <th scope="row">
                <Button class="plain link" {action}>
                    { file.name(kernel).map_or("", Name::shown) }
                </Button>
            </th>
            <td>{ format!("{}: {change}", file.target_name(kernel)) }</td>
        </tr>
    }
}
