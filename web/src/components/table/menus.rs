//! How a table is laid out, and taking it away.

use kdscope_library::{COLUMNS, Column};
use kdscope_report::TableFormat;
use kdscope_state::{Action, Query, TableAction, TableExport};
use yew::prelude::*;

use crate::components::common::{Button, DropMenu};
use crate::components::hooks::use_dispatch;
use crate::components::numbers::counted;

const EXPORTS: [(TableExport, &str); 4] = [
    (TableExport::Download(TableFormat::Csv), "Download as CSV"),
    (
        TableExport::Download(TableFormat::Markdown),
        "Download as Markdown",
    ),
    (TableExport::Copy(TableFormat::Csv), "Copy as CSV"),
    (TableExport::Copy(TableFormat::Markdown), "Copy as Markdown"),
];

#[derive(PartialEq, Properties)]
pub struct GroupSwitchProps {
    pub query: Query,
}

#[component]
pub fn GroupSwitch(GroupSwitchProps { query }: &GroupSwitchProps) -> Html {
    let onchange = use_dispatch().sender(TableAction::Ask(Query {
        is_grouped: !query.is_grouped,
        ..query.clone()
    }));
    html! {
        <label class="button">
            <input type="checkbox" checked={query.is_grouped} {onchange} />
            { " Group by template" }
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct ColumnsMenuProps {
    pub columns: Vec<&'static Column>,
    /// Whether the user chose them.
    pub is_chosen: bool,
}

#[component]
pub fn ColumnsMenu(props: &ColumnsMenuProps) -> Html {
    let dispatch = use_dispatch();
    let choice = |column: &'static Column| {
        let checked = props.columns.contains(&column);
        html! {
            <label class="column-choice" title={column.about}>
                <input
                    type="checkbox"
                    {checked}
                    disabled={checked && props.columns.len() == 1}
                    onchange={dispatch.sender(TableAction::ToggleColumn(column))}
                />
                <span class="grow">{ column.heading }</span>
                <code class="muted">{ column.id }</code>
            </label>
        }
    };
    html! {
        <DropMenu class="right" title="Columns">
            { for COLUMNS.iter().map(choice) }
            <Button action={Action::Table(TableAction::ResetColumns)} disabled={!props.is_chosen}>
                { "Back to the usual columns" }
            </Button>
        </DropMenu>
    }
}

#[derive(PartialEq, Properties)]
pub struct TableExportMenuProps {
    pub rows: usize,
    /// How many more come from targets that only one side has.
    pub unlisted: usize,
    pub is_partial: bool,
}

#[component]
pub fn TableExportMenu(props: &TableExportMenuProps) -> Html {
    html! {
        <DropMenu class="right" title="Export">
            <p class="muted">{ counted(props.rows, "row") + ", with the columns on screen" }</p>
            if props.unlisted > 0 {
                <p class="muted">
                    { format!("and {} of the targets that only one side has", counted(props.unlisted, "kernel")) }
                </p>
            }
            if props.is_partial {
                <p class="warning">{ "Some of their cells have not been read, and will be empty." }</p>
            }
            for (export, title) in EXPORTS {
                <Button action={Action::Table(TableAction::Export(export))}>{ title }</Button>
            }
        </DropMenu>
    }
}
