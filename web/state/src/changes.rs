//! Two builds, kernel by kernel, as they were read: edits are left out.

use kdscope_engine::{Compared, Depth};
use kdscope_library::{Comparison, KernelChange, Matching, Row};
use kdscope_model::target::Target;

use crate::handle::DiskFile;
use crate::library::{Build, BuildId, KernelId, Library};
use crate::shared::Shared;
use crate::table::{Lines, Table};
use crate::workspace::Workspace;

/// A column that decides verdicts is shown too, where it moved.
const USUAL_COLUMNS: [&str; 4] = ["demangled", "target", "vgprs", "occupancy"];
/// These give way to long names, unless they moved.
const SIZE_COLUMNS: [&str; 2] = ["lds_bytes", "scratch_bytes"];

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

/// What the comparison says of the two kernels on screen.
#[derive(Clone, Debug, PartialEq)]
pub enum PairVerdict {
    Changed(Box<KernelChange>),
    Unchanged,
    /// They are no pair of it.
    Unrelated,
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
    /// The last sides that were open, which return if a new one is refused.
    last_sides: [Option<BuildId>; 2],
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

    pub(crate) fn swap(&mut self) {
        self.sides.reverse();
        self.last_sides.reverse();
        self.matched.reverse();
    }

    /// Each side's kernel of the change at this place.
    pub(crate) fn kernels(&self, place: usize) -> Option<[Option<KernelId>; 2]> {
        let change = self.comparison()?.changes.get(place)?;
        let kernel =
            |side: usize, at: &Option<(usize, Row)>| Some(self.kernels[side][at.as_ref()?.0]);
        Some([kernel(0, &change.before), kernel(1, &change.after)])
    }

    /// The place of the change whose kernels meet a test.
    fn find(&self, is_wanted: impl Fn([Option<KernelId>; 2]) -> bool) -> Option<usize> {
        let mut places = 0..self.comparison()?.changes.len();
        places.find(|&place| self.kernels(place).is_some_and(&is_wanted))
    }

    /// The kernel that the comparison holds this one against, and the place of their change if they differ.
    pub(crate) fn partner(
        &self,
        kernel: KernelId,
        library: &Library,
    ) -> Option<(KernelId, Option<usize>)> {
        let side = (0..2).rfind(|&side| self.kernels[side].contains(&kernel))?;
        if let Some(place) = self.find(|pair| pair[side] == Some(kernel)) {
            return Some((self.kernels(place)?[1 - side]?, Some(place)));
        }
        // The comparison keeps no pair that is the same, and those have one name.
        let (own, other) = (
            library.build(kernel.build)?,
            library.build(self.sides[1 - side]?)?,
        );
        let (name, target) = (own.name(kernel)?, own.target(kernel));
        let wanted = self.matched[side].and(self.matched[1 - side]).or(target);
        let chip = |target: Option<Target>| target.map(|it| it.processor);
        let namesakes = self.kernels[1 - side].iter().copied().filter(|&id| {
            other
                .name(id)
                .is_some_and(|it| it.symbol() == name.symbol())
                && chip(other.target(id)) == chip(wanted)
        });
        let nearest =
            namesakes.min_by_key(|&id| (other.target(id) != wanted, id.key != kernel.key))?;
        let is_free = self.find(|pair| pair[1 - side] == Some(nearest)).is_none();
        is_free.then_some((nearest, None))
    }

    pub fn verdict(&self, workspace: &Workspace) -> PairVerdict {
        let kernel = |id| Some(workspace.kernel(id?)?.1);
        let pinned = kernel(workspace.pin.as_ref().map(|pin| pin.document));
        let found =
            kernel(workspace.shown_id()).and_then(|it| self.partner(it, &workspace.library));
        let swapped = || {
            let (shown, place) = self.partner(pinned?, &workspace.library)?;
            (Some(shown) == kernel(workspace.shown_id())).then_some(place)
        };
        let place = found.filter(|it| Some(it.0) == pinned).map(|it| it.1);
        match (place.or_else(swapped), self.comparison()) {
            (Some(Some(place)), Some(all)) => {
                PairVerdict::Changed(all.changes[place].clone().into())
            }
            (Some(None), Some(_)) => PairVerdict::Unchanged,
            _ => PairVerdict::Unrelated,
        }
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
        self.sides[age as usize] = Some(build);
    }

    /// Replaces a side that is gone with the one before it, and fills an empty one where only one build can be meant.
    pub(crate) fn settle_sides(
        &mut self,
        open: &[Shared<Build>],
        is_coming: impl Fn(BuildId) -> bool,
    ) {
        let is_open = |id: &BuildId| open.iter().any(|it| it.id == *id);
        for (side, last) in self.sides.iter_mut().zip(&mut self.last_sides) {
            match *side {
                Some(id) if is_open(&id) => *last = *side,
                Some(id) if !is_coming(id) => *side = last.filter(is_open),
                Some(_) => {}
                None => *last = None,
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
            _ if self.basis.take().is_some() => self.table.clear(),
            _ => {}
        }
    }

    fn compare(&mut self, builds: [&Build; 2]) {
        let sides = builds.map(|build| build.id);
        if self.basis.as_ref().is_none_or(|old| old.sides != sides) {
            self.targets = builds.map(targets_of);
            for (matched, targets) in self.matched.iter_mut().zip(&self.targets) {
                matched.take_if(|it| !targets.contains(it));
            }
        }
        let basis = Basis {
            sides,
            pair: self.matched[0].zip(self.matched[1]),
            has_errors: self.status == ChangesStatus::Complete,
        };
        match &self.basis {
            Some(old) if *old == basis => return,
            Some(old) if (old.sides, old.pair) != (sides, basis.pair) => self.table.clear(),
            _ => {}
        }
        let mut matching = Matching::default();
        matching.targets.extend(basis.pair);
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
        let comparison = Shared::new(comparison);
        self.table.set_lines(Lines::Changes(comparison.clone()));
        let has_moved = |id: &&str| {
            let mut shifts = comparison.changes.iter().flat_map(KernelChange::shifts);
            !self.table.has_long_names || shifts.any(|it| it.column.id == *id)
        };
        let sizes = SIZE_COLUMNS.into_iter().filter(has_moved);
        let deciding = comparison.headline.deciding_trends().map(|it| it.column.id);
        let has_files = new.iter().any(|(row, _)| row.file != new[0].0.file);
        self.table.usual_columns = (USUAL_COLUMNS.into_iter().chain(sizes).chain(deciding))
            .chain(has_files.then_some("file"))
            .collect();
        self.table.labels = self.table.lines.labels();
        (self.kernels, self.basis) = (Shared::new(ids), Some(basis));
    }
}

/// The oldest generation first.
fn targets_of(build: &Build) -> Vec<Target> {
    let mut targets = Vec::from_iter(build.engine.kernels().filter_map(|it| it.target().known()));
    targets.dedup();
    targets.sort_by_cached_key(|it| (it.processor.family as u8, it.to_string()));
    targets.dedup();
    targets
}
