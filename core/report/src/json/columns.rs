//! A row's columns as keys, and a change between two rows.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_library::{COLUMNS, Column, KernelChange, Line, Row, RowTarget, Value};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::append;

/// Columns beside the keys that every line has.
pub(super) struct Cells<'a> {
    pub row: &'a Row,
    pub columns: &'a [&'static Column],
    /// The keys that the line has already.
    pub taken: &'a [&'a str],
}

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        let columns = Column::for_export(self.columns);
        for column in columns.iter().filter(|it| !self.taken.contains(&it.id)) {
            match column.value(self.row) {
                Value::Pending | Value::Unknown => map.serialize_entry(column.id, &()),
                Value::Number(number) => map.serialize_entry(column.id, &number),
                Value::Flag(flag) => map.serialize_entry(column.id, &flag),
                Value::Text(text) => map.serialize_entry(column.id, &text),
                Value::List(ids) => map.serialize_entry(column.id, &ids),
            }?;
        }
        // With these, a baseline can tell a new error from one that it took the place of.
        let findings = self.row.summary.findings.filter(|it| it.errors > 0);
        if let Some(findings) =
            findings.filter(|_| self.columns.iter().any(|it| it.counts_errors()))
        {
            let ids = Vec::from_iter(findings.rules_with_errors().map(|rule| rule.id));
            map.serialize_entry("error_rules", &ids)?;
        }
        if self.columns.iter().any(|it| it.depends_on_launch()) {
            map.serialize_entry("basis", &self.row.summary.basis)?;
        }
        // `target` is null for these, and a baseline has to tell them apart.
        if let RowTarget::Unknown(mach) = self.row.target {
            map.serialize_entry("mach", &mach)?;
        }
        map.end()
    }
}

#[derive(Serialize)]
struct Change<'a> {
    name: &'a str,
    target: Option<String>,
    verdict: &'static str,
    why: String,
    cause: Option<&'static str>,
    before: Option<Cells<'a>>,
    after: Option<Cells<'a>>,
    fields: Vec<&'a str>,
}

/// The object that `kdscope diff --json` prints for a kernel, without a line end.
pub fn change_json(change: &KernelChange) -> String {
    let columns = Vec::from_iter(COLUMNS);
    let [before, after] = [&change.before, &change.after].map(|side| {
        side.as_ref().map(|(_, row)| Cells {
            row,
            columns: &columns,
            taken: &[],
        })
    });
    let object = Change {
        name: change.row().name.symbol(),
        target: change.row().target.known().map(|it| it.to_string()),
        verdict: change.verdict.id(),
        why: change.why(),
        cause: change.cause().map(|it| it.id()),
        before,
        after,
        fields: change.fields.iter().map(|field| &*field.id).collect(),
    };
    let mut line = String::new();
    append(&mut line, &object);
    line
}
