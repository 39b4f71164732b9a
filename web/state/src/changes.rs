//! Two builds, kernel by kernel, as they were read: edits are left out.

use kdscope_engine::{Compared, Depth};
use kdscope_library::{Comparison, KernelChange, Matching, Row};
use kdscope_model::target::Target;

use crate::handle::DiskFile;
use crate::library::{Build, BuildId, KernelId};
use crate::shared::Shared;
use crate::table::{Lines, Table};
use crate::workspace::Workspace;

/// A column that decides verdicts is shown too, where it moved.
#[rustfmt::skip]
const USUAL_COLUMNS: &[&str] = &["demangled", "target", "vgprs", "lds_bytes", "scratch_bytes", "occupancy"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Age {
    Before,
    After,
}

impl Age {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];
}

#[derive(Clone, Debug, PartialEq)]
pub enum ChangesAction {
    /// Opens a file or a folder as one side.
    Open(Age, Vec<DiskFile>),
    Choose(Age, BuildId),
    /// Goes to the view, with these sides.
    Compare([BuildId; 2]),
    Swap,
    /// With one on each side, only these two targets are compared, with one another.
    MatchTarget(Age, Option<Target>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ChangesStatus {
    #[default]
    LacksSide,
    Reading,
    Cancelled,
    /// The errors are not compared, as the code of a side is unread.
    WithoutErrors,
    Complete,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// By [`Age`]. A side may be on its way, and not yet among the open builds.
    pub sides: [Option<BuildId>; 2],
    pub matched: [Option<Target>; 2],
    pub status: ChangesStatus,
    pub table: Table,
    /// The targets of each side.
    pub targets: [Vec<Target>; 2],
    /// The kernel at each place of each side.
    kernels: Shared<[Vec<KernelId>; 2]>,
    /// What the table was made from.
    basis: Option<Basis>,
}

#[derive(Clone, Debug, PartialEq)]
struct Basis {
    sides: [BuildId; 2],
    pair: Option<(Target, Target)>,
    has_errors: bool,
}

impl Changes {
    pub fn comparison(&self) -> Option<&Shared<Comparison>> {
        match &self.table.lines {
            Lines::Changes(comparison) => Some(comparison),
            Lines::Kernels(_) => None,
        }
    }

    /// Each side's kernel of the change at this place.
    pub(crate) fn kernels(&self, place: usize) -> Option<[Option<KernelId>; 2]> {
        let change = self.comparison()?.changes.get(place)?;
        let kernel =
            |side: usize, at: &Option<(usize, Row)>| Some(self.kernels[side][at.as_ref()?.0]);
        Some([kernel(0, &change.before), kernel(1, &change.after)])
    }

    /// The change at the cursor, if its two kernels are what the workspace compares.
    pub fn shown(&self, workspace: &Workspace) -> Option<&KernelChange> {
        let place = self.table.entries.get(self.table.cursor)?.place()?;
        let sides = [workspace.pin.as_ref()?.document, workspace.shown_id()?];
        let kernels = sides.map(|id| workspace.kernel(id).map(|(_, kernel)| kernel));
        let change = self.comparison()?.changes.get(place);
        change.filter(|_| self.kernels(place) == Some(kernels))
    }

    /// The position of the pair this far from the cursor, or of the last in that direction.
    pub(crate) fn pair_at(&self, distance: isize) -> Option<usize> {
        let (table, steps) = (&self.table, distance.unsigned_abs());
        let is_pair = |&position: &usize| {
            let kernels = table.entries[position]
                .place()
                .and_then(|it| self.kernels(it));
            matches!(kernels, Some([Some(_), Some(_)]))
        };
        match distance < 0 {
            true => (0..table.cursor).rev().filter(is_pair).take(steps).last(),
            false => (table.cursor + 1..table.entries.len())
                .filter(is_pair)
                .take(steps)
                .last(),
        }
    }

    pub(crate) fn choose(&mut self, age: Age, build: BuildId) {
        (self.sides[age as usize], self.matched) = (Some(build), [None; 2]);
    }

    pub(crate) fn choose_both(&mut self, builds: [BuildId; 2]) {
        if self.sides != builds.map(Some) {
            (self.sides, self.matched) = (builds.map(Some), [None; 2]);
        }
    }

    /// Lets go of a side that is gone, and fills an empty one where only one build can be meant.
    pub(crate) fn settle_sides(
        &mut self,
        open: &[Shared<Build>],
        is_coming: impl Fn(BuildId) -> bool,
    ) {
        for side in &mut self.sides {
            if side
                .take_if(|id| open.iter().all(|it| it.id != *id) && !is_coming(*id))
                .is_some()
            {
                self.matched = [None; 2];
            }
        }
        let unused = open
            .iter()
            .map(|it| it.id)
            .filter(|&id| !self.sides.contains(&Some(id)));
        let unused = Vec::from_iter(unused);
        let empty = Vec::from_iter(self.sides.iter_mut().filter(|side| side.is_none()));
        if unused.len() <= empty.len() {
            empty
                .into_iter()
                .zip(unused)
                .for_each(|(side, id)| *side = Some(id));
        }
    }

    /// Compares the sides, unless the table serves already.
    pub(crate) fn follow(&mut self, open: &[Shared<Build>], is_coming: impl Fn(BuildId) -> bool) {
        let builds = self
            .sides
            .map(|id| open.iter().find(|it| Some(it.id) == id));
        let engines = || builds.into_iter().flatten().map(|build| &build.engine);
        let pass = engines().filter_map(|it| it.pass()).min();
        let cancelled = engines().filter_map(|it| it.cancelled_pass()).min();
        let is_before_code = |pass: Option<Depth>| pass.is_some_and(|it| it < Depth::Checks);
        self.status = if self.sides.contains(&None) {
            ChangesStatus::LacksSide
        } else if self.sides.into_iter().flatten().any(is_coming) || is_before_code(pass) {
            ChangesStatus::Reading
        } else if is_before_code(cancelled) {
            ChangesStatus::Cancelled
        } else if pass.or(cancelled).is_some() {
            ChangesStatus::WithoutErrors
        } else {
            ChangesStatus::Complete
        };
        match (builds, self.status) {
            (
                [Some(before), Some(after)],
                ChangesStatus::WithoutErrors | ChangesStatus::Complete,
            ) => {
                self.compare([before, after]);
            }
            _ if self.basis.take().is_some() => self.table.start_afresh(),
            _ => {}
        }
    }

    fn compare(&mut self, builds: [&Build; 2]) {
        let basis = Basis {
            sides: builds.map(|build| build.id),
            pair: self.matched[0].zip(self.matched[1]),
            has_errors: self.status == ChangesStatus::Complete,
        };
        if self.basis.as_ref() == Some(&basis) {
            return;
        }
        if (self.basis.as_ref())
            .is_some_and(|old| (old.sides, old.pair) != (basis.sides, basis.pair))
        {
            self.table.start_afresh();
        }
        let mut matching = Matching::default();
        matching.targets.extend(basis.pair);
        self.targets = builds.map(|build| {
            let mut targets =
                Vec::from_iter(build.engine.kernels().filter_map(|it| it.target().known()));
            targets.dedup();
            targets.sort_by_cached_key(|it| (it.processor.family as u8, it.to_string()));
            targets.dedup();
            targets
        });
        let Compared {
            comparison,
            keys,
            sides: [_, new],
            ..
        } = builds[0].engine.compare(&builds[1].engine, &matching);
        let ids = [0, 1].map(|side| {
            let build = builds[side].id;
            Vec::from_iter(keys[side].iter().map(|&key| KernelId { build, key }))
        });
        let moved = comparison
            .headline
            .deciding_trends()
            .map(|trend| trend.column.id);
        self.table.usual_columns = USUAL_COLUMNS.iter().copied().chain(moved).collect();
        if new.iter().any(|(row, _)| row.file != new[0].0.file) {
            self.table.usual_columns.push("file");
        }
        self.table
            .set_lines(Lines::Changes(Shared::new(comparison)));
        self.table.labels = self.table.lines.labels();
        (self.kernels, self.basis) = (Shared::new(ids), Some(basis));
    }
}
