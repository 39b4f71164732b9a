mod text;

use std::io::{self, Write};

use anyhow::{Result, ensure};
use kdscope_core::binary::Detail;
use kdscope_core::descriptor::Descriptor;
use kdscope_core::library::{COLUMNS, Column, Filter, Row, Stage, Summary};
use kdscope_core::report::{JsonLine, Keys, Table};

use super::{Status, print_each};
use crate::args::{Columns, List, Selection};
use crate::input::{Found, Input, Inputs, Rows};
use crate::{Output, say};
use text::TextTable;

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
    let stages = columns.iter().copied().chain(sorted).map(|it| it.stage);
    let stage = stages.fold(filter.stage(), Stage::max);
    let mut inputs = Inputs::open(&arguments.inputs, selection)?.abridged();
    if stage == Stage::Complete {
        inputs = inputs.with_code();
    }
    let (detail, summarise): (_, fn(&Descriptor) -> Summary) = match stage {
        Stage::Descriptor => (Detail::Names, Summary::before_metadata),
        Stage::Metadata => (Detail::Full, Summary::unchecked),
        _ => (Detail::Full, Summary::of),
    };
    let mut listing = Listing {
        arguments,
        columns,
        text: TextTable::default(),
        waiting: (Vec::new(), Vec::new()),
        has_heading: false,
        has_rows: false,
    };
    let needs_rows =
        !listing.columns.is_empty() || sorted.is_some() || !arguments.conditions.is_empty();
    let (mut rows, mut upper_bounds) = (Rows::default(), 0);
    let tally = print_each(&inputs, detail, out, |out, input, found, descriptor| {
        let row = needs_rows.then(|| rows.of(input, found, descriptor, summarise(descriptor)));
        if row.as_ref().is_some_and(|row| !filter.admits(row)) {
            return Ok(());
        }
        let is_bound = |row: &Row| {
            listing
                .columns
                .iter()
                .any(|it| it.is_upper_bound(&row.summary))
        };
        upper_bounds += usize::from(row.as_ref().is_some_and(is_bound));
        let file = inputs.file_of(input, found);
        listing.add(out, row, (input, found, descriptor), file.as_deref())
    })?;
    listing.print_waiting(out)?;
    out.flush()?;
    if !listing.has_rows {
        say(format_args!(
            "none of the {} kernels matches --where",
            tally.descriptors
        ));
    } else if upper_bounds > 0 {
        say(format_args!(
            "occupancy is an upper bound for the kernels that take dynamic LDS or lack a count ({upper_bounds}); --dynamic-lds gives the LDS that a launch adds"
        ));
    }
    ensure!(tally.refused == 0, "not every input could be read");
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

struct Listing<'a> {
    arguments: &'a List,
    columns: Vec<&'static Column>,
    text: TextTable,
    /// The rows and their lines, while they wait to be sorted or measured.
    waiting: (Vec<Row>, Vec<String>),
    has_heading: bool,
    has_rows: bool,
}

impl Listing<'_> {
    fn table(&self) -> Option<Table<'_>> {
        Some(Table::new(self.arguments.format.table()?, &self.columns))
    }

    fn is_text(&self) -> bool {
        !self.arguments.json && self.table().is_none()
    }

    fn add(
        &mut self,
        out: &mut Output,
        row: Option<Row>,
        (input, found, descriptor): (&Input, Found, &Descriptor),
        file: Option<&str>,
    ) -> io::Result<()> {
        let is_first = !std::mem::replace(&mut self.has_rows, true);
        if is_first && file.is_some() && !self.arguments.json && self.arguments.columns.is_none() {
            let column = COLUMNS.iter().filter(|column| column.id == "file");
            let before_name = self.columns.len() - 1;
            self.columns.splice(before_name..before_name, column);
        }
        let line = match (&row, self.table()) {
            (Some(row), Some(table)) => table.line(row),
            (Some(row), None) if self.is_text() => self.text.cells(&self.columns, row, descriptor),
            _ => {
                let mut json = JsonLine::new(Keys::List);
                (json.file, json.place, json.notes) = (file, found.place(), &input.notes);
                json.columns = row.as_ref().map(|row| (row, &self.columns[..]));
                let mut line = String::new();
                json.write(&mut line, descriptor);
                line + "\n"
            }
        };
        let is_measuring = self.is_text()
            && !self.has_heading
            && self.waiting.0.len() < text::rows_to_measure(&self.columns);
        match row.filter(|_| self.arguments.sort.is_some() || is_measuring) {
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

    fn print_heading(&mut self, out: &mut Output) -> io::Result<()> {
        match (std::mem::replace(&mut self.has_heading, true), self.table()) {
            (false, Some(table)) => out.write_all(table.heading(false).as_bytes()),
            (false, None) if self.is_text() => self.text.print_heading(out, &self.columns),
            _ => Ok(()),
        }
    }

    fn print(&mut self, out: &mut Output, line: &str) -> io::Result<()> {
        match self.is_text() {
            true => self.text.print(out, &self.columns, line),
            false => out.write_all(line.as_bytes()),
        }
    }

    fn print_waiting(&mut self, out: &mut Output) -> io::Result<()> {
        self.print_heading(out)?;
        let (rows, lines) = std::mem::take(&mut self.waiting);
        let order = match self.arguments.sort {
            Some(sort) => sort.order(&rows),
            None => (0..rows.len()).collect(),
        };
        order
            .into_iter()
            .try_for_each(|place| self.print(out, &lines[place]))
    }
}
