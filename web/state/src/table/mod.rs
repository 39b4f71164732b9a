//! A table of kernels or of changes: what the user asks of it, and which lines answer.

mod lines;
mod query;

use std::collections::BTreeSet;
use std::rc::Rc;

use kdscope_library::{COLUMNS, Column, Filter, Group, KernelChange, RowTarget, Stage};
use kdscope_present::Labels;
use kdscope_report::{self as report, TableFormat};
pub use lines::Lines;
pub use query::{Query, TableAction, TableExport};

use crate::shared::Shared;

/// One row on screen.
#[derive(Clone, Debug, PartialEq)]
pub enum TableItem {
    /// The line at this place.
    Line(usize),
    /// The instances of a template, and whether they follow it.
    Group(Shared<Group>, bool),
    /// The line at this place, under its group.
    Member(usize),
}

impl TableItem {
    pub fn place(&self) -> Option<usize> {
        match *self {
            Self::Line(place) | Self::Member(place) => Some(place),
            Self::Group(..) => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub query: Query,
    pub lines: Lines,
    pub labels: Shared<Labels>,
    /// Whether the names need much of the table's width.
    pub has_long_names: bool,
    /// Whether a line has two targets to show.
    pub has_changed_targets: bool,
    /// How many lines each target has, the oldest generation first.
    pub targets: Shared<Vec<(RowTarget, usize)>>,
    /// The places of the lines that match, in their order on screen.
    pub matching: Shared<Vec<usize>>,
    /// How many others may match once their columns are read.
    pub undecided: usize,
    /// What is wrong with the filter. The terms at fault are left out.
    pub mistake: Option<Rc<str>>,
    pub entries: Shared<Vec<TableItem>>,
    /// The position among the entries that the keys act on.
    pub cursor: usize,
    /// In pixels. Kept here so that Back returns to the same place.
    pub scroll: u32,
    /// `None` until the user chooses.
    pub chosen_columns: Option<Vec<&'static Column>>,
    /// The ids of the columns that suit these lines.
    pub(crate) usual_columns: Vec<&'static str>,
    /// Those that the filter and the order are about.
    asked_columns: Vec<&'static Column>,
    /// The places of the chosen target's lines, in order. Kept so that filtering never sorts.
    scope: Shared<Vec<usize>>,
    /// How far the last of the lines has been read.
    stage: Option<Stage>,
    unfolded: Shared<BTreeSet<String>>,
    /// The term of the count that was last clicked.
    clicked: Option<String>,
}

impl Table {
    /// The name comes first. Unless the user has chosen, a column that the query names is shown.
    pub fn columns(&self) -> Vec<&'static Column> {
        let is_shown = |column: &&Column| match &self.chosen_columns {
            Some(chosen) => chosen.contains(column),
            None => self.usual_columns.contains(&column.id) || self.asked_columns.contains(column),
        };
        let mut columns = Vec::from_iter(COLUMNS.iter().filter(is_shown));
        columns.sort_by_key(|column| column.id != "demangled");
        columns
    }

    /// Whether a column on screen has cells that are yet to be read.
    pub fn is_partial(&self) -> bool {
        let stage = self.columns().iter().map(|column| column.stage).max();
        stage > self.stage && self.stage.is_some()
    }

    /// Whether it shows, sorts or filters by a column that is worked out only on request.
    pub(crate) fn needs_listings(&self) -> bool {
        let mut columns = self
            .chosen_columns
            .iter()
            .flatten()
            .chain(&self.asked_columns);
        columns.any(|column| column.stage == Stage::Listing)
    }

    pub(crate) fn set_lines(&mut self, lines: Lines) {
        self.targets = Shared::new(lines.targets());
        self.stage = (0..lines.count())
            .map(|it| lines.get(it).row().summary.stage)
            .min();
        self.has_long_names = lines.has_long_names();
        self.has_changed_targets = lines.has_changed_targets();
        self.lines = lines;
        let is_gone = |target: &mut RowTarget| self.targets.iter().all(|(it, _)| it != target);
        self.query.target.take_if(is_gone);
        self.sort();
    }

    /// For other files. The choice of columns stays.
    pub(crate) fn start_afresh(&mut self) {
        *self = Self {
            chosen_columns: self.chosen_columns.take(),
            ..Self::default()
        };
    }

    /// For other lines, of which the user asks the same.
    pub(crate) fn clear(&mut self) {
        let (query, clicked) = (self.query.clone(), self.clicked.take());
        self.start_afresh();
        (self.query, self.clicked) = (query, clicked);
    }

    /// Every line that matches, with the columns on screen.
    pub(crate) fn write(&self, format: TableFormat) -> String {
        let columns = self.columns();
        let table = report::Table::new(format, &columns);
        let mut text = table.heading(self.lines.are_changes());
        text += &self.lines.write(&table, &self.matching);
        text.extend(self.unlisted().map(|change| table.line(change)));
        text
    }

    /// The kernels that match, of the targets that only one side has. They have no rows on screen.
    pub fn unlisted(&self) -> impl Iterator<Item = &KernelChange> {
        let (filter, _) = self.lines.parse(&self.query.text);
        let targets = match &self.lines {
            Lines::Changes(comparison) => &comparison.one_sided[..],
            Lines::Kernels(_) => &[],
        };
        let targets =
            (targets.iter()).filter(|it| self.query.target.is_none_or(|own| own == it.target));
        let changes = targets.flat_map(|target| &target.changes);
        changes.filter(move |&change| filter.admits(change))
    }

    pub(crate) fn ask(&mut self, query: Query) {
        let old = std::mem::replace(&mut self.query, query);
        (self.cursor, self.scroll) = (0, 0);
        match (old.sort, old.target) == (self.query.sort, self.query.target) {
            true => self.filter(),
            false => self.sort(),
        }
    }

    /// A count's term takes the place of the last count's, so that the rows are what it counts.
    pub(crate) fn toggle_term(&mut self, term: String) {
        let mut query = self.query.clone();
        let last = self.clicked.take().filter(|last| *last != term);
        if let Some(last) = last.filter(|last| Filter::has_term(&query.text, last)) {
            query.text = Filter::toggle_term(&query.text, &last);
        }
        query.text = Filter::toggle_term(&query.text, &term);
        if Filter::has_term(&query.text, &term) {
            query.sort = query::worst_first(&term).or(query.sort);
        }
        self.clicked = Some(term);
        self.ask(query);
    }

    pub(crate) fn toggle_column(&mut self, column: &'static Column) {
        let mut columns = self.columns();
        match columns.contains(&column) {
            true => columns.retain(|&other| other != column),
            false => columns.push(column),
        }
        self.chosen_columns = Some(columns);
    }

    pub(crate) fn move_cursor(&mut self, distance: isize) {
        let last = self.entries.len().saturating_sub(1);
        self.cursor = self.cursor.saturating_add_signed(distance).min(last);
    }

    /// Puts the cursor on the line at this place, if that is on screen.
    pub(crate) fn point_at(&mut self, place: usize) {
        let position = self.entries.iter().position(|it| it.place() == Some(place));
        self.cursor = position.unwrap_or(self.cursor);
    }

    /// Opens or closes the group that the cursor is on or in.
    pub(crate) fn unfold(&mut self, is_open: bool) {
        let is_outer = |entry: &TableItem| !matches!(entry, TableItem::Member(_));
        let so_far = self.entries.get(..=self.cursor).unwrap_or_default();
        if let Some(position) = so_far.iter().rposition(is_outer)
            && let TableItem::Group(group, was_open) = &so_far[position]
            && *was_open != is_open
        {
            let (unfolded, template) = (self.unfolded.make_mut(), group.template());
            match is_open {
                true => unfolded.insert(template.into()),
                false => unfolded.remove(template),
            };
            self.cursor = position;
            self.filter();
        }
    }

    fn sort(&mut self) {
        let mut scope = self.lines.order(self.query.sort);
        if let Some(target) = self.query.target {
            scope.retain(|&place| self.lines.get(place).row().target == target);
        }
        self.scope = Shared::new(scope);
        self.filter();
    }

    fn filter(&mut self) {
        let (filter, mistake) = self.lines.parse(&self.query.text);
        let sorted = self.query.sort.map(|sort| sort.column);
        self.asked_columns = filter.columns().chain(sorted).collect();
        let selection = self.lines.select(&filter, &self.scope);
        let (mut matching, mut entries) = (selection.places, Vec::new());
        if self.query.is_grouped {
            let groups = self.lines.group(&std::mem::take(&mut matching));
            for group in groups {
                matching.extend(&group.places);
                self.add_entries(group, &mut entries);
            }
        } else {
            entries.extend(matching.iter().copied().map(TableItem::Line));
        }
        (self.matching, self.entries) = (Shared::new(matching), Shared::new(entries));
        (self.undecided, self.mistake) = (selection.undecided, mistake);
        self.move_cursor(0);
    }

    fn add_entries(&self, group: Group, entries: &mut Vec<TableItem>) {
        if let [only] = group.places[..] {
            return entries.push(TableItem::Line(only));
        }
        let (is_open, group) = (self.unfolded.contains(group.template()), Shared::new(group));
        entries.push(TableItem::Group(group.clone(), is_open));
        if is_open {
            entries.extend(group.places.iter().copied().map(TableItem::Member));
        }
    }
}
