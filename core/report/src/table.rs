//! A table of kernels or changes as CSV or Markdown, in which every name stays text.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use kdscope_library::{Column, KernelChange, Line, Row, Value};
use kdscope_model::descriptor::printable;

use super::markup::{code, plain};

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// For spreadsheets and programs: ids as headings, bare numbers, and nothing for what is unknown.
    Csv,
    /// For people: the cells as the page shows them.
    Markdown,
}

/// Writes these columns of rows, or of changes with their verdict and reason.
#[derive(Clone, Debug)]
pub struct Table {
    format: TableFormat,
    columns: Vec<&'static Column>,
}

impl Table {
    /// A table with these columns. CSV has no `≤`, and adds the column that says the same.
    pub fn new(format: TableFormat, columns: &[&'static Column]) -> Self {
        let columns = match format {
            TableFormat::Csv => Column::for_export(columns),
            TableFormat::Markdown => columns.to_vec(),
        };
        Self { format, columns }
    }

    /// The heading, with its line end.
    pub fn heading(&self, is_for_changes: bool) -> String {
        let around = |first: &'static str, cells: Vec<Cow<'static, str>>, last: &'static str| {
            match is_for_changes {
                true => [vec![first.into()], cells, vec![last.into()]].concat(),
                false => cells,
            }
        };
        let columns = self.columns.iter();
        if self.format == TableFormat::Csv {
            let ids = |column: &&Column| match is_for_changes && has_two_cells(column) {
                true => Vec::from(
                    ["before", "after"].map(|side| format!("{}_{side}", column.id).into()),
                ),
                false => vec![column.id.into()],
            };
            return csv_record(&around("verdict", columns.flat_map(ids).collect(), "why"));
        }
        let rule = |column: &&Column| if column.is_number() { "--:" } else { "---" }.into();
        let headings = columns.clone().map(|column| column.heading.into());
        markdown_record(&around("Verdict", headings.collect(), "Why"))
            + &markdown_record(&around("---", columns.map(rule).collect(), "---"))
    }

    /// One line, with its line end.
    pub fn line(&self, line: &impl Line) -> String {
        let (row, change) = (line.row(), line.change());
        let mut cells = Vec::from_iter(change.map(|change| change.verdict.id().into()));
        if self.format == TableFormat::Csv {
            for column in &self.columns {
                match change.filter(|_| has_two_cells(column)) {
                    Some(KernelChange { before, after, .. }) => {
                        cells.extend([before, after].map(|side| {
                            side.as_ref()
                                .map_or("".into(), |it| csv_cell(column, &it.1))
                        }))
                    }
                    None => cells.push(csv_cell(column, row)),
                }
            }
            cells.extend(change.map(|change| inert(change.why().into())));
            return csv_record(&cells);
        }
        for column in &self.columns {
            let text = change.map_or_else(|| column.text(row), |change| change.text(column));
            cells.push(match column.is_from_file() {
                true => name_cell(&text).into(),
                false => text.into(),
            });
        }
        cells.extend(change.map(|change| plain(&change.why()).into()));
        markdown_record(&cells)
    }
}

/// Both sides of a change have the same name.
fn has_two_cells(column: &Column) -> bool {
    !["name", "demangled"].contains(&column.id)
}

fn csv_cell<'a>(column: &Column, row: &'a Row) -> Cow<'a, str> {
    match column.value(row) {
        Value::Pending | Value::Unknown => "".into(),
        Value::Number(number) => number.to_string().into(),
        Value::Flag(flag) => flag.to_string().into(),
        Value::List(ids) => ids.join(" ").into(),
        Value::Text(Cow::Borrowed(text)) => inert(printable(text)),
        Value::Text(Cow::Owned(text)) => inert(printable(&text).into_owned().into()),
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. In many
/// countries it starts a cell at each semicolon.
fn inert(text: Cow<str>) -> Cow<str> {
    let is_formula = |cell: &str| cell.trim_start().starts_with(['=', '+', '-', '@']);
    if !text.split(';').any(is_formula) {
        return text;
    }
    let apostrophe = |cell| if is_formula(cell) { "'" } else { "" };
    let cells = text
        .split(';')
        .map(|cell| format!("{}{cell}", apostrophe(cell)));
    Vec::from_iter(cells).join(";").into()
}

fn csv_record(cells: &[Cow<str>]) -> String {
    let mut writer = csv_core::Writer::new();
    // Room for every character to be a quote.
    let mut record = vec![0; cells.iter().map(|cell| cell.len() * 2 + 3).sum::<usize>() + 1];
    let mut end = 0;
    for (place, cell) in cells.iter().enumerate() {
        if place > 0 {
            end += writer.delimiter(&mut record[end..]).1;
        }
        end += writer.field(cell.as_bytes(), &mut record[end..]).2;
    }
    end += writer.terminator(&mut record[end..]).1;
    record.truncate(end);
    String::from_utf8(record).expect("quoting adds only ASCII")
}

/// A code span, in which nothing is a link or a mention. Readers disagree on a backslash before a bar in one.
fn name_cell(text: &str) -> String {
    match text {
        "" => String::new(),
        _ => code(&text.replace("\\|", "\\u{5c}|")).replace('|', "\\|"),
    }
}

fn markdown_record(cells: &[Cow<str>]) -> String {
    format!("| {} |\n", cells.join(" | "))
}
