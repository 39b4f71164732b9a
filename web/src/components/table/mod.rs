//! A table of kernels or of changes, and the controls above it.

mod cells;
mod count;
mod filters;
mod grid;
mod menus;
mod name;
mod row;

pub use cells::{doubted, verdict_mark};
pub use count::CountTile;
pub use filters::{FilterBox, FindingsMenu, Mistake, TargetMenu};
pub use grid::Grid;
use kdscope_library::grouped;
use kdscope_state::Table;
use menus::{ColumnsMenu, GroupSwitch, TableExportMenu};
pub use name::KernelName;
use yew::prelude::*;

use super::numbers::counted;

#[derive(PartialEq, Properties)]
pub struct ToolbarProps {
    pub table: Table,
    pub hint: AttrValue,
    /// Menus of the view's own.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Toolbar(
    ToolbarProps {
        table,
        hint,
        children,
    }: &ToolbarProps,
) -> Html {
    let (matching, all) = (table.matching.len(), table.lines.count());
    html! {
        <div>
            <div class="toolbar row">
                <FilterBox query={table.query.clone()} {hint} is_faulty={table.mistake.is_some()} />
                <TargetMenu query={table.query.clone()} targets={table.targets.clone()} />
                { children.clone() }
                <GroupSwitch query={table.query.clone()} />
                <ColumnsMenu columns={table.columns()} is_chosen={table.chosen_columns.is_some()} />
                <TableExportMenu rows={matching} unlisted={table.unlisted().count()} is_partial={table.is_partial()} />
                <span class="tally muted" role="status">
                    { format!("{} of {}", grouped(matching), grouped(all)) }
                </span>
            </div>
            <Mistake text={table.mistake.clone()} />
        </div>
    }
}

/// Why a table has no rows, or may get more. `is_busy` is whether its files are still being read.
pub fn shortfall(table: &Table, is_listing: bool, is_busy: bool) -> Option<String> {
    let undecided = counted(table.undecided, "kernel");
    Some(match (table.matching.len(), table.undecided) {
        (0, _) if is_listing => "None so far. Kernels are still being found.".into(),
        (0, 1..) if is_busy => {
            format!("None so far. This column is still being read for {undecided}.")
        }
        (_, 1..) if is_busy => {
            format!("More may come: this column is still being read for {undecided}.")
        }
        (_, 1..) => format!("This column was not read for {undecided}, so those are left out."),
        (0, 0) => "No kernel matches these filters.".into(),
        (1.., 0) => return None,
    })
}
