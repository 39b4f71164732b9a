//! What the user asks of a table.

use kdscope_library::{COLUMNS, Column, RowTarget, Sort};
use kdscope_report::TableFormat;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Words and conditions.
    pub text: String,
    pub target: Option<RowTarget>,
    /// `None` for the order of the files, or of the verdicts.
    pub sort: Option<Sort>,
    pub is_grouped: bool,
}

/// Something done to the table on screen.
#[derive(Clone, Debug, PartialEq)]
pub enum TableAction {
    Ask(Query),
    /// A click on the count that stands for this term of the filter.
    ToggleTerm(String),
    ToggleColumn(&'static Column),
    ResetColumns,
    Scroll(u32),
    /// Opens the entry at this position: a kernel, a pair or a group.
    Open(usize),
    /// Opens or closes the group at the cursor.
    Unfold(bool),
    Export(TableExport),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableExport {
    Copy(TableFormat),
    Download(TableFormat),
}

impl Query {
    /// After a click on a heading: the worst case first, then last, then no order.
    pub fn sorted_by(&self, column: &'static Column) -> Self {
        let first = Sort::by(column);
        let sort = match self.sort {
            Some(sort) if sort == first => Some(first.reversed()),
            Some(sort) if sort.column == column => None,
            _ => Some(first),
        };
        Self {
            sort,
            ..self.clone()
        }
    }
}

/// The order that suits a count of the kernels that have any of something.
pub(super) fn worst_first(term: &str) -> Option<Sort> {
    let id = term.strip_suffix(">0")?;
    COLUMNS.iter().find(|column| column.id == id).map(Sort::by)
}
