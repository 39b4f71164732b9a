//! The pinned descriptor beside the one on screen.

use kdscope_model::analysis::{self, Change, FieldDiff};
use kdscope_model::descriptor::printable;
use kdscope_present as present;
use kdscope_state::{Action, ChangesAction, Side, Workspace};
use yew::prelude::*;

use crate::components::common::{Button, Disclosure, Table};
use crate::components::editor::{data_bits, wrappable};
use crate::components::numbers::counted;

/// How many of the other open files are offered as the other side.
const FILES_OFFERED: usize = 4;
/// In characters, of a name above a column.
const LONGEST_NAME: usize = 40;

#[derive(PartialEq, Properties)]
pub struct ComparisonProps {
    pub workspace: Workspace,
}

#[component]
pub fn Comparison(ComparisonProps { workspace }: &ComparisonProps) -> Html {
    html! {
        <section class="card compare stack" aria-label="Comparison">
            if let Some(sides) = workspace.sides() {
                <ChangedFields {sides} />
            } else {
                { prompt(workspace) }
            }
            if let Some(builds) = workspace.compared_builds().filter(|_| !workspace.compares_row()) {
                <div>
                    <Button class="small" action={Action::Changes(ChangesAction::Compare(builds))}>
                        { "All changes between the two files" }
                    </Button>
                </div>
            }
        </section>
    }
}

fn prompt(workspace: &Workspace) -> Html {
    let own = workspace.shown_kernel().map(|(build, _)| build.id);
    let others = workspace
        .library
        .builds()
        .filter(|build| Some(build.id) != own);
    html! {
        <>
            <h2>{ "Pinned. Compare it with what?" }</h2>
            <p class="muted">
                { "Whatever you open next is the other side: a kernel in the list, a file, pasted \
                   text or a link." }
            </p>
            <div class="row">
                <Button action={Action::ShowPasteBox}>{ "Text or a link" }</Button>
                <Button action={Action::PickFiles}>{ "Another file" }</Button>
                if workspace.shown().is_some_and(|document| document.is_edited()) {
                    <Button action={Action::CompareWithUnedited}>
                        { "Itself before the edits" }
                    </Button>
                }
                for build in others.take(FILES_OFFERED) {
                    <Button action={Action::CompareWithBuild(build.id)}>
                        { format!("Its namesake in {}", build.title) }
                    </Button>
                }
            </div>
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct ChangedFieldsProps {
    pub sides: [Side; 2],
}

#[component]
pub fn ChangedFields(props: &ChangedFieldsProps) -> Html {
    let [pinned, shown] = &props.sides;
    let rows = analysis::diff(&pinned.descriptor, &shown.descriptor);
    let is_dull = |row: &FieldDiff| matches!(row.change, Change::Same | Change::Unknown);
    let (same, notable): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_dull);
    let verdict = match notable.iter().filter(|row| row.change.counts()).count() {
        0 if same.iter().any(|row| row.change == Change::Unknown) => {
            "No field that both sides give differs".into()
        }
        0 => "No field differs".into(),
        1 => "1 field differs".into(),
        count => format!("{count} fields differ"),
    };
    let head = vec![
        "Field".into(),
        heading("Pinned", pinned),
        heading("Shown", shown),
    ];
    html! {
        <>
            <div class="row">
                <h2 class="grow">{ verdict }</h2>
                <Button class="small" action={Action::SwapSides}>{ "Swap" }</Button>
            </div>
            <Table {head}><FieldRows rows={notable} sides={props.sides.clone()} /></Table>
            <Disclosure title={counted(same.len(), "field") + " the same or not given"}>
                <Table><FieldRows rows={same} sides={props.sides.clone()} /></Table>
            </Disclosure>
        </>
    }
}

fn heading(part: &str, side: &Side) -> AttrValue {
    let mut name = present::titles(&side.descriptor).name;
    if let Some((cut, _)) = name.char_indices().nth(LONGEST_NAME) {
        name.replace_range(cut.., "…");
    }
    let (target, source) = (side.descriptor.target, &side.source);
    let edited = if side.unedited.is_some() {
        " ● edited"
    } else {
        ""
    };
    format!("{part}: {name}\n{target} {source}{edited}").into()
}

#[derive(PartialEq, Properties)]
struct FieldRowsProps {
    rows: Vec<FieldDiff>,
    sides: [Side; 2],
}

#[component]
fn FieldRows(FieldRowsProps { rows, sides }: &FieldRowsProps) -> Html {
    html! {
        for row in rows {
            <tr data-bits={row.right.as_ref().map(|side| data_bits(&side.bits))}>
                <th scope="row" class="mono">
                    { wrappable(&printable(&row.id)) }
                    if matches!(row.change, Change::Meaning | Change::Moved) {
                        <span class="tag muted">{ row.change.name() }</span>
                    }
                </th>
                { cell(row.left.as_ref(), &sides[0]) }
                { cell(row.right.as_ref(), &sides[1]) }
            </tr>
        }
    }
}

fn cell(side: Option<&analysis::Side>, whole: &Side) -> Html {
    let was = side
        .zip(whole.unedited.as_ref())
        .and_then(|(side, unedited)| {
            let old = unedited.read(side.bits.clone());
            old.filter(|_| old != whole.descriptor.read(side.bits.clone()))
        });
    let (class, text) = match side.map(|side| (&side.raw, &side.meaning)) {
        None => (Some("muted"), "no such field".into()),
        Some((None, _)) => (Some("muted"), "unknown".into()),
        Some((Some(raw), meaning)) if raw == meaning => (None, raw.clone()),
        Some((Some(raw), meaning)) => (None, format!("{raw} · {meaning}")),
    };
    html! {
        <td {class}>
            { &*printable(&text) }
            if let Some(old) = was {
                <span class="tag edited">{ format!(" ● was {old}") }</span>
            }
        </td>
    }
}
