//! The Library and Changes views.

use kdscope_report::TableFormat;

use crate::changes::ChangesAction;
use crate::effect::{Contents, Effect};
use crate::library::{BuildId, KernelId};
use crate::route::{Page, View};
use crate::state::{State, Visit};
use crate::table::{Table, TableAction, TableExport, TableItem};
use crate::workspace::PinnedBy;

const NO_PARTNER: &str = "The comparison has no other side for this target.";

impl State {
    pub(super) fn show_view(&mut self, view: View) {
        match view {
            View::Library => self.enter(Page::Library),
            View::Changes => self.enter(Page::Changes),
            View::Descriptor if self.workspace.shown().is_none() && self.list.count() > 0 => {
                self.show_kernel(self.list.kernel(0), Visit::New);
            }
            View::Descriptor => self.return_to_work(),
            View::Code => self.enter_code(),
        }
    }

    /// Goes to the Library or the Changes view, with rows that are up to date.
    pub(super) fn enter(&mut self, page: Page) {
        self.workspace.end_row_comparison();
        self.follow_files();
        if let Some(kernel) = self.visible_kernel() {
            self.list.point_at(kernel);
        }
        self.go_to(page);
    }

    fn table_mut(&mut self) -> &mut Table {
        match self.page {
            Page::Changes => &mut self.changes.table,
            _ => &mut self.list.table,
        }
    }

    /// Moves in whichever list the user is going through.
    pub(super) fn step(&mut self, distance: isize) {
        if self.page.shows_table() {
            self.table_mut().move_cursor(distance);
        } else if !matches!(self.page, Page::Descriptor | Page::Code)
            || !self.workspace.compares_row()
        {
            self.step_kernel(distance);
        } else if let Some(position) = self.changes.pair_at(distance) {
            self.changes.table.cursor = position;
            let place = self.changes.table.entries[position].place();
            place.and_then(|place| self.show_change(place, Visit::Same));
        }
    }

    pub(super) fn act_on_table(&mut self, action: TableAction) {
        let target = self.list.table.query.target;
        let table = self.table_mut();
        match action {
            TableAction::Ask(query) => table.ask(query),
            TableAction::ToggleTerm(term) => table.toggle_term(term),
            TableAction::ToggleColumn(column) => table.toggle_column(column),
            TableAction::ResetColumns => table.chosen_columns = None,
            TableAction::Scroll(pixels) => table.scroll = pixels,
            TableAction::Unfold(is_open) => table.unfold(is_open),
            TableAction::Open(position) => _ = self.open_entry(position),
            TableAction::Export(export) => self.export_table(export),
        }
        if target != self.list.table.query.target {
            self.list.recount();
        }
    }

    fn open_entry(&mut self, position: usize) -> Option<()> {
        let table = self.table_mut();
        let entry = table.entries.get(position)?.clone();
        table.cursor = position;
        let place = match entry {
            TableItem::Group(_, is_open) => {
                table.unfold(!is_open);
                return None;
            }
            TableItem::Line(place) | TableItem::Member(place) => place,
        };
        match self.page {
            Page::Changes => self.show_change(place, Visit::New)?,
            _ => self.show_kernel(self.list.kernel(place), Visit::New),
        }
        Some(())
    }

    fn show_change(&mut self, place: usize, visit: Visit) -> Option<()> {
        let [before, after] = self.changes.kernels(place)?;
        if let Some(before) = after
            .and(before)
            .and_then(|it| self.workspace.open_kernel(it))
        {
            self.workspace.pin(before, PinnedBy::Row);
        }
        self.show_kernel(after.or(before)?, visit);
        Some(())
    }

    /// Shows a kernel. In a pair of the Changes view, the other side moves with it.
    pub(super) fn move_to(&mut self, kernel: KernelId, visit: Visit) {
        if self.workspace.compares_row() {
            let found = self.changes.partner(kernel, &self.workspace.library);
            let place = found.and_then(|(_, place)| place);
            place.inspect(|&place| self.changes.table.point_at(place));
            let partner = found.filter(|&(other, _)| other != kernel);
            match partner.and_then(|(other, _)| self.workspace.open_kernel(other)) {
                Some(other) => self.workspace.pin(other, PinnedBy::Row),
                None => {
                    self.workspace.end_row_comparison();
                    self.say(NO_PARTNER.into());
                }
            }
        }
        self.show_kernel(kernel, visit);
    }

    pub(super) fn step_target(&mut self, distance: isize) {
        let Some((build, own)) = self.visible().and(self.workspace.shown_kernel()) else {
            return;
        };
        let copies = build.copies(own);
        let from = copies.iter().position(|&copy| copy == own);
        if let Some(from) = from.filter(|_| copies.len() > 1) {
            let to = (from as isize + distance).rem_euclid(copies.len() as isize);
            self.move_to(copies[to as usize], Visit::Same);
        }
    }

    fn export_table(&mut self, export: TableExport) {
        let (TableExport::Copy(format) | TableExport::Download(format)) = export;
        let table = self.table_mut();
        let text = table.write(format);
        let stem = if table.lines.are_changes() {
            "changes"
        } else {
            "kernels"
        };
        let extension = if format == TableFormat::Csv {
            "csv"
        } else {
            "md"
        };
        self.emit(match export {
            TableExport::Copy(_) => Effect::Copy(None, text),
            TableExport::Download(_) => {
                Effect::Download(format!("{stem}.{extension}"), Contents::Bytes(text.into()))
            }
        });
    }

    pub(super) fn act_on_changes(&mut self, action: ChangesAction) {
        let changes = &mut self.changes;
        match action {
            ChangesAction::Open(age, files) => self.open_sides(files, age),
            ChangesAction::Choose(age, build) => changes.choose(age, build),
            ChangesAction::Compare(builds) => {
                changes.sides = builds.map(Some);
                self.enter(Page::Changes);
            }
            ChangesAction::Swap => changes.swap(),
            ChangesAction::MatchTarget(age, target) => changes.matched[age as usize] = target,
        }
    }

    /// A comparison is costly, so it is made only while it is on screen.
    pub(super) fn follow_sides(&mut self) {
        if self.page == Page::Changes {
            let (open, library) = (&self.list.builds, &self.workspace.library);
            // The rows may lag behind the files, and until they follow, a build is still coming.
            let is_coming = |id: BuildId| {
                self.incoming.iter().any(|it| it.build.id == id)
                    || (library.build(id).is_some() && open.iter().all(|it| it.id != id))
            };
            self.changes.settle_sides(open, is_coming);
            self.changes.follow(open, is_coming);
        }
    }
}
