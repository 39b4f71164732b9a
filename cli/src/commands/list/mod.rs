mod fitted;
mod text;

use std::io::{self, Write};

use anyhow::{Result, ensure};
use kdscope_engine::Depth;
use kdscope_library::{COLUMNS, Column, Filter, Row, Sort};
use kdscope_model::descriptor::Descriptor;
use kdscope_report::{JsonLine, Keys, Table};
use text::TextTable;

use super::{Status, print_each};
use crate::args::{Columns, List, Selection};
use crate::input::{self, Hit, Inputs};
use crate::{Output, say, terminal};

const USUAL: [&str; 7] = [
    "target",
    "wave_size",
    "vgprs",
    "sgprs",
    "lds_bytes",
    "scratch_bytes",
    "occupancy",
];

pub fn run(arguments: &List, selection: &Selection, out: &mut Output) -> Result<Status> {
    let filter = Filter::parse(&arguments.conditions.join(" "))
        .map_err(|error| anyhow::anyhow!("--where: {error}"))?;
    let columns = columns(arguments, &filter)?;
    let sorted = arguments.sort.map(|sort| sort.column);
    let asked = Vec::from_iter(columns.iter().copied().chain(sorted));
    let mut plan = input::plan(Depth::for_table(&asked, &filter), selection);
    plan.reads_arguments = false;
    let mut inputs = Inputs::open(&arguments.inputs, selection, plan)?;
    let needs_rows = !columns.is_empty() || sorted.is_some() || !arguments.conditions.is_empty();
    let shapes = [false, true].map(|has_file| Shape::new(arguments, &columns, has_file));
    let shape_of = |hit: Hit| &shapes[usize::from(hit.file_if_several().is_some())];
    let mut listing = Listing {
        sort: arguments.sort,
        shape: &shapes[0],
        text: TextTable::default(),
        waiting: (Vec::new(), Vec::new()),
        has_heading: false,
        has_rows: false,
    };
    let render = |hit: Hit, descriptor: &Descriptor| {
        let row = needs_rows.then(|| hit.row()).flatten();
        let is_admitted = row.as_ref().is_none_or(|row| filter.admits(row));
        is_admitted.then(|| (shape_of(hit).line(hit, descriptor, row.as_ref()), row))
    };
    let mut upper_bounds = 0;
    print_each(&mut inputs, out, render, |out, hit, line| {
        let Some((line, row)) = line else {
            return Ok(());
        };
        let is_bound = |row: &Row| columns.iter().any(|it| it.is_upper_bound(&row.summary));
        upper_bounds += usize::from(row.as_ref().is_some_and(is_bound));
        listing.shape = shape_of(hit);
        listing.add(out, row, line)
    })?;
    listing.print_waiting(out)?;
    out.flush()?;
    if !listing.has_rows {
        say(format_args!(
            "none of the {} kernels matches --where",
            inputs.build.kernel_count()
        ));
    } else if upper_bounds > 0 {
        say(format_args!(
            "occupancy is an upper bound for the kernels that may take LDS from the launch or lack a count ({upper_bounds}); --dynamic-lds gives the LDS that a launch adds"
        ));
    }
    ensure!(!inputs.has_refused(), "not every input could be read");
    Ok(Status::Fine)
}

/// Those that were asked for, or else the usual ones and any that is filtered or sorted by.
fn columns(arguments: &List, filter: &Filter) -> Result<Vec<&'static Column>> {
    let mut columns = match &arguments.columns {
        Some(Columns::These(columns)) => return Ok(columns.clone()),
        Some(Columns::All) => Vec::from_iter(COLUMNS),
        None if arguments.json => return Ok(Vec::new()),
        None => {
            let mut columns = Vec::new();
            let usual = USUAL.into_iter().chain(["demangled"]).map(Column::named);
            let sorted = arguments.sort.map(|sort| sort.column);
            let used = filter.columns().chain(sorted.filter(|it| it.is_number()));
            for column in usual.chain(used.map(Ok)) {
                columns.extend(Some(column?).filter(|column| !columns.contains(column)));
            }
            columns
        }
    };
    // Names are long, and would push the figures off the screen.
    if arguments.columns.is_none() || (!arguments.json && arguments.format.table().is_none()) {
        columns.sort_by_key(|column| column.is_from_file());
    }
    Ok(columns)
}

/// The columns of a line, and how it is written.
struct Shape {
    columns: Vec<&'static Column>,
    format: LineFormat,
}

enum LineFormat {
    Text,
    /// For a terminal of this width. It waits for all rows, as they decide how each name is shortened.
    Fitted(usize),
    Json,
    Table(Table),
}

impl Shape {
    /// With `has_file`, the usual columns name the file too.
    fn new(arguments: &List, columns: &[&'static Column], has_file: bool) -> Self {
        let mut columns = columns.to_vec();
        if has_file && !arguments.json && arguments.columns.is_none() {
            let before_name = columns.len() - 1;
            columns.splice(
                before_name..before_name,
                COLUMNS.iter().filter(|it| it.id == "file"),
            );
        }
        let format = match arguments.format.table() {
            _ if arguments.json => LineFormat::Json,
            Some(format) => LineFormat::Table(Table::new(format, &columns)),
            None => terminal::width().map_or(LineFormat::Text, LineFormat::Fitted),
        };
        Self { columns, format }
    }

    fn line(&self, hit: Hit, descriptor: &Descriptor, row: Option<&Row>) -> String {
        match (&self.format, row) {
            (LineFormat::Table(table), Some(row)) => table.line(row),
            (LineFormat::Text | LineFormat::Fitted(_), Some(row)) => {
                text::cells(&self.columns, row, descriptor)
            }
            _ => {
                let mut json = JsonLine::new(Keys::List);
                (json.file, json.place) = (hit.file_if_several(), hit.place());
                json.notes = hit.input.notes();
                json.columns = row.map(|row| (row, &self.columns[..]));
                let mut line = String::new();
                json.write(&mut line, descriptor);
                line + "\n"
            }
        }
    }
}

struct Listing<'a> {
    sort: Option<Sort>,
    shape: &'a Shape,
    text: TextTable,
    /// The rows and their lines, while they wait to be sorted or measured.
    waiting: (Vec<Row>, Vec<String>),
    has_heading: bool,
    has_rows: bool,
}

impl Listing<'_> {
    fn add(&mut self, out: &mut Output, row: Option<Row>, line: String) -> io::Result<()> {
        self.has_rows = true;
        let is_measuring = matches!(self.shape.format, LineFormat::Text) && !self.has_heading;
        if is_measuring {
            self.text.measure(&line);
        }
        let waits = matches!(self.shape.format, LineFormat::Fitted(_))
            || is_measuring && self.waiting.0.len() < text::rows_to_measure(&self.shape.columns);
        match row.filter(|_| self.sort.is_some() || waits) {
            Some(row) => {
                self.waiting.0.push(row);
                self.waiting.1.push(line);
                Ok(())
            }
            None => self
                .print_waiting(out)
                .and_then(|()| self.print(out, &line)),
        }
    }

    fn print(&mut self, out: &mut Output, line: &str) -> io::Result<()> {
        match self.shape.format {
            LineFormat::Text => self.text.print(out, &self.shape.columns, line),
            _ => out.write_all(line.as_bytes()),
        }
    }

    fn print_waiting(&mut self, out: &mut Output) -> io::Result<()> {
        match (
            std::mem::replace(&mut self.has_heading, true),
            &self.shape.format,
        ) {
            (false, LineFormat::Table(table)) => out.write_all(table.heading(false).as_bytes())?,
            (false, LineFormat::Text) => self.text.print_heading(out, &self.shape.columns)?,
            _ => {}
        }
        let (rows, lines) = std::mem::take(&mut self.waiting);
        let order = match self.sort {
            Some(sort) => sort.order(&rows),
            None => (0..rows.len()).collect(),
        };
        if let LineFormat::Fitted(width) = self.shape.format {
            let in_order = order.iter().map(|&place| (&rows[place], &*lines[place]));
            let (rows, lines): (Vec<_>, Vec<_>) = in_order.unzip();
            return fitted::print(out, &self.shape.columns, &rows, &lines, width);
        }
        order
            .into_iter()
            .try_for_each(|place| self.print(out, &lines[place]))
    }
}
