//! The kernels of the open files as a table, which the Library view and the list beside a
//! descriptor share.

use kdscope_engine::{Depth, Gap};
use kdscope_present::Overview;

use super::build::Build;
use super::builds::Library;
use crate::ids::KernelId;
use crate::shared::Shared;
use crate::table::{Lines, Query, Table};

#[rustfmt::skip]
const USUAL_COLUMNS: &[&str] = &[
    "demangled", "target", "vgprs", "used_vgprs", "vgpr_spills", "lds_bytes", "scratch_bytes",
    "occupancy", "advice", "errors", "warnings",
];

/// How the reading of the open files is going.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    /// The earliest pass that any file is in.
    pub pass: Option<Depth>,
    /// How far that pass has come.
    pub percent: u64,
    /// Whether anything may still come, demangled names included.
    pub is_busy: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KernelList {
    pub table: Table,
    /// Of the chosen target.
    pub overview: Shared<Overview>,
    pub builds: Shared<Vec<Shared<Build>>>,
    /// As it was when the rows were made, so that the two agree.
    pub activity: Activity,
    /// Whether the builds may have kernels that are not among the rows.
    pub lacks_kernels: bool,
    /// The kernel of each line, in order.
    kernels: Shared<Vec<KernelId>>,
    /// The kernel on screen, and its last position among those that answer this query.
    vacated: Option<(KernelId, Query, usize)>,
    /// What the rows were made from.
    source: Library,
    /// How many names the labels know.
    labelled: usize,
}

impl KernelList {
    pub fn count(&self) -> usize {
        self.kernels.len()
    }

    /// The kernel of the line at this place.
    pub fn kernel(&self, place: usize) -> KernelId {
        self.kernels[place]
    }

    pub fn matching(&self) -> impl ExactSizeIterator<Item = KernelId> + Clone {
        self.table.matching.iter().map(|&place| self.kernels[place])
    }

    /// Among those that match.
    pub fn position(&self, id: KernelId) -> Option<usize> {
        self.matching().position(|other| other == id)
    }

    /// The position this far from a kernel's, or from where it was until an edit took it out.
    pub(crate) fn position_from(&self, id: KernelId, distance: isize) -> Option<usize> {
        if let Some(position) = self.position(id) {
            return Some(position.saturating_add_signed(distance));
        }
        let (kernel, query, position) = self.vacated.as_ref()?;
        // The next kernel has moved up into its place.
        let distance = distance - isize::from(distance > 0);
        (*kernel == id && *query == self.table.query)
            .then(|| position.saturating_add_signed(distance))
    }

    pub(crate) fn point_at(&mut self, id: KernelId) {
        if let Ok(place) = self.kernels.binary_search(&id) {
            self.table.point_at(place);
        }
    }

    /// For other files.
    pub(crate) fn start_afresh(&mut self) {
        let mut table = std::mem::take(self).table;
        table.start_afresh();
        self.table = table;
    }

    /// Follows a change in the files or in the edits, if there was one.
    pub(crate) fn follow(
        &mut self,
        library: &Library,
        activity: Activity,
        shown: Option<KernelId>,
    ) {
        self.activity = activity;
        if self.source == *library {
            return;
        }
        if let Some((shown, position)) = shown.and_then(|id| Some((id, self.position(id)?))) {
            self.vacated = Some((shown, self.table.query.clone(), position));
        }
        let (kernels, rows) = library.rows();
        let has_several_files = rows.first().map(|it| &it.file) != rows.last().map(|it| &it.file);
        self.table.set_lines(Lines::Kernels(Shared::new(rows)));
        // A laptop's screen has room for the file's name, for long names or for two more figures.
        let more: &[_] = match (has_several_files, self.table.has_long_names) {
            (true, _) => &["file"],
            (false, true) => &[],
            (false, false) => &["used_sgprs", "code_bytes"],
        };
        self.table.usual_columns = [USUAL_COLUMNS, more].concat();
        self.kernels = Shared::new(kernels);
        self.builds = Shared::new(library.builds().cloned().collect());
        let mut gaps = library.builds().flat_map(|build| build.engine.gaps());
        self.lacks_kernels = gaps.any(Gap::hides_kernels);
        self.source = library.clone();
        self.recount();

        // Labels need every name demangled, which must not happen here, all at once.
        let names = library.builds().map(|build| {
            let counts = build.engine.files().map(|file| file.names().len());
            build.are_names_indexed().then(|| counts.sum::<usize>())
        });
        if let Some(names) = names
            .sum::<Option<usize>>()
            .filter(|&it| it != self.labelled)
        {
            (self.table.labels, self.labelled) = (self.table.lines.labels(), names);
        }
    }

    pub(crate) fn recount(&mut self) {
        if let Lines::Kernels(rows) = &self.table.lines {
            // In the order of memory, which is several times faster than that of a sort.
            let is_chosen = |&place: &usize| {
                self.table
                    .query
                    .target
                    .is_none_or(|it| it == rows[place].target)
            };
            let places = Vec::from_iter((0..rows.len()).filter(is_chosen));
            self.overview = Shared::new(Overview::of(rows, &places, self.lacks_kernels));
        }
    }
}
