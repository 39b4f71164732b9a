//! Opening and closing builds.

use std::sync::Arc;

use kdscope_library::{Name, grouped};
use kdscope_model::descriptor::printable;
use kdscope_model::limits;

use crate::changes::{Age, Changes};
use crate::effect::Effect;
use crate::examples::{Content, Example};
use crate::handle::DiskFile;
use crate::library::{Build, BuildId, FileId};
use crate::opening::{Arrival, Incoming, Question};
use crate::route::Page;
use crate::shared::Shared;
use crate::state::{State, Visit};
use crate::workspace::PinnedBy;

const DROP_EDITS: &str = "The open file has edits that you have not downloaded. Drop them?";
const NO_FILES: &str = "There is nothing to open: the folder holds no files.";
/// Of each build that has no kernels.
const CAUSES_SHOWN: usize = 4;

impl State {
    pub(super) fn open_files(&mut self, files: Vec<DiskFile>) {
        if files.is_empty() {
            return self.report(NO_FILES.into());
        }
        let files = self.take_sources(files);
        if files.is_empty() {
            return;
        }
        match self.page {
            Page::Changes if self.changes.sides[0].is_none() => self.open_sides(files, Age::Before),
            Page::Changes => self.open_sides(files, Age::After),
            _ => self.enqueue(files, |_| Arrival::Join),
        }
    }

    /// Opens the builds that are new or have changed.
    pub(super) fn take_served(&mut self, files: Vec<DiskFile>) {
        let mut builds = self.take_in(files);
        for build in builds.iter_mut().map(Shared::make_mut) {
            build.served_as = Some(build.title.clone());
        }
        let known = std::mem::replace(&mut self.served.builds, builds.clone());
        builds.retain(|new| !known.iter().any(|old| old.has_same_files(new)));
        for build in builds {
            self.incoming
                .retain(|it| it.build.served_as != build.served_as);
            let is_first = self.page == Page::Start && self.incoming.is_empty();
            let arrival = match self.earlier_version(&build) {
                Some(_) => Arrival::Rebuild,
                None if is_first => Arrival::Show,
                None => Arrival::Join,
            };
            self.incoming.push_back(Incoming { build, arrival });
        }
    }

    pub(super) fn report_refused(&mut self, paths: &[String]) {
        // Kernels may lie behind these, so their folder's build must know of them.
        for path in paths.iter().map(|path| printable(path)) {
            let top = path.split('/').next();
            let mut folders = self.incoming.iter_mut().rev().map(|it| &mut it.build);
            if let Some(build) = folders.find(|it| it.is_folder && Some(&*it.title) == top) {
                let engine = &mut build.make_mut().engine;
                let file = engine.add_file_of_folder(&path);
                engine.fail(file, "it could not be opened".into());
            }
        }
        let shown = Vec::from_iter(paths.iter().take(CAUSES_SHOWN).map(|it| printable(it)));
        let more = if paths.len() > shown.len() {
            " and more"
        } else {
            ""
        };
        self.report(format!(
            "Could not open {}{more}: unreadable, or nested more than {} deep.",
            shown.join(", "),
            limits::FOLDER_DEPTH
        ));
    }

    /// One file or folder becomes this side, and two become both.
    pub(super) fn open_sides(&mut self, files: Vec<DiskFile>, age: Age) {
        let is_empty = files.is_empty();
        let builds = self.take_in(files);
        match &builds[..] {
            [] if is_empty => self.report(NO_FILES.into()),
            [] => {}
            [only] => self.changes.choose(age, only.id),
            [before, after, ..] => self.changes.sides = [Some(before.id), Some(after.id)],
        }
        let arrival = Arrival::Side;
        self.incoming
            .extend(builds.into_iter().map(|build| Incoming { build, arrival }));
    }

    /// The files of one folder become one build.
    fn take_in(&mut self, disks: Vec<DiskFile>) -> Vec<Shared<Build>> {
        if disks.len() > limits::FOLDER_FILES {
            let most = grouped(limits::FOLDER_FILES);
            self.report(format!(
                "There are more than {most} files, which is the limit."
            ));
            return Vec::new();
        }
        // Folders keep the order in which they came, as the first of two is the older side.
        let (mut lone, mut folders) = (Vec::new(), Vec::<(String, Vec<DiskFile>)>::new());
        for disk in disks {
            self.problem = None;
            let Some((top, _)) = disk.folder.split_once('/') else {
                lone.push(disk);
                continue;
            };
            match folders.iter_mut().rfind(|(title, _)| title == top) {
                Some((_, own)) => own.push(disk),
                None => folders.push((top.into(), vec![disk])),
            }
        }
        let mut builds = Vec::new();
        for disk in lone {
            builds.push(Build::of_file(BuildId(self.next_id()), Some(disk)));
        }
        for (title, disks) in folders {
            builds.push(Build::of_folder(BuildId(self.next_id()), &title, disks));
        }
        builds.into_iter().map(Shared::new).collect()
    }

    pub(super) fn take_example(&mut self, example: &Example, files: Result<Vec<DiskFile>, &str>) {
        match (files, &example.content) {
            (Ok(files), Content::Pair(_)) => self.enqueue(files, Arrival::CompareWith),
            (Ok(files), _) => self.enqueue(files, |_| Arrival::Accompany),
            (Err(name), _) => self.report(format!(
                "The example {name} could not be fetched from this site."
            )),
        }
    }

    /// `follow` gives the arrival of each build but the first, from the first one's id.
    fn enqueue(&mut self, files: Vec<DiskFile>, follow: fn(BuildId) -> Arrival) {
        // Builds that are still queued are not replaced unseen.
        let lead = match self.incoming.front() {
            None => Arrival::Replace,
            Some(_) => Arrival::Show,
        };
        let mut first = None;
        for build in self.take_in(files) {
            let arrival = first.map_or(lead, follow);
            first.get_or_insert(build.id);
            self.incoming.push_back(Incoming { build, arrival });
        }
    }

    /// A build that is open or on its way.
    pub(super) fn build_mut(&mut self, id: BuildId) -> Option<&mut Build> {
        let incoming = self.incoming.iter_mut().find(|it| it.build.id == id);
        let incoming = incoming.map(|incoming| incoming.build.make_mut());
        incoming.or_else(|| self.workspace.library.build_mut(id))
    }

    pub(super) fn change_build(&mut self, id: BuildId, change: impl FnOnce(&mut Build)) {
        self.build_mut(id).map(change);
    }

    /// Changes what a build knows of one file, and puts on screen what follows from that.
    pub(super) fn change_file(&mut self, id: FileId, change: impl FnOnce(&mut Build)) {
        let Some(build) = self.build_mut(id.build) else {
            return;
        };
        let was_listing = build.engine.file(id.number).is_listing();
        change(build);
        let file = build.engine.file(id.number);
        if was_listing && !file.is_listing() {
            let (names, is_listed) = (file.names().to_vec(), !build.is_listing());
            self.index_names(id.build, names);
            if is_listed && self.workspace.library.build(id.build).is_some() {
                self.find_counterpart(id.build);
            }
        }
        self.admit_builds();
    }

    pub(super) fn fail_file(&mut self, id: FileId, cause: String) {
        self.change_file(id, |build| build.engine.fail(id.number, cause));
    }

    pub(super) fn index_names(&mut self, id: BuildId, names: Vec<Arc<Name>>) {
        if !names.is_empty() {
            self.change_build(id, |build| build.indexing += 1);
            self.emit(Effect::IndexNames(id, names));
        }
    }

    /// Lets builds into the list in the order in which they were chosen, however fast each is read.
    fn admit_builds(&mut self) {
        while let Some(incoming) = self.incoming.front().filter(|_| self.question.is_none()) {
            let (build, is_listing) = (&incoming.build, incoming.build.is_listing());
            // Whether a second kernel follows decides which view a file opens in.
            let has_kernels = build
                .kernels()
                .nth((is_listing && !build.is_folder).into())
                .is_some();
            let closed = self.closed_by(incoming);
            let mut unsaved = self.workspace.unsaved_files();
            let drops_edits = unsaved.any(|it| closed.contains(&it.build));
            drop(unsaved);
            match (has_kernels, drops_edits) {
                (false, _) if is_listing => break,
                // The kernel on screen may be the last that is listed.
                _ if is_listing && incoming.arrival == Arrival::Rebuild => break,
                (false, _) => self.refuse_next(),
                (true, false) => self.admit(build.id, closed),
                // Edits are given up only for a build that is known to be sound.
                (true, true) if is_listing => break,
                (true, true) if build.engine.files().any(|it| it.has_problems()) => {
                    self.admit(build.id, Vec::new())
                }
                (true, true) => self.ask(Question::Admit(build.id)),
            }
        }
    }

    /// The open builds that give way to an incoming one.
    fn closed_by(&self, incoming: &Incoming) -> Vec<BuildId> {
        let open = self.workspace.library.builds().map(|build| build.id);
        let pin = self.workspace.pin.as_ref();
        let is_comparing = pin.is_some_and(|it| it.by != PinnedBy::Row || it.covered.is_some());
        match incoming.arrival {
            Arrival::Replace if !is_comparing => open.collect(),
            Arrival::Succeed(kernel) => vec![kernel.build],
            _ => Vec::new(),
        }
    }

    fn admit(&mut self, id: BuildId, closed: Vec<BuildId>) {
        let place = self.incoming.iter().position(|it| it.build.id == id);
        let Some(Incoming { build, arrival }) = place.and_then(|it| self.incoming.remove(it))
        else {
            return;
        };
        if arrival == Arrival::Rebuild {
            return self.take_rebuilt(build);
        }
        closed.into_iter().for_each(|it| self.workspace.close(it));
        self.workspace.library.add(build.clone());
        let Some(first) = build.kernels().next() else {
            return;
        };
        // A file that is given to a log on screen is searched for its kernel.
        let answers_log =
            self.shows_log() && build.disk(build.file(0)).is_some() && self.workspace.pin.is_none();
        match arrival {
            Arrival::Join | Arrival::Accompany | Arrival::Side | Arrival::Rebuild => return,
            Arrival::Replace | Arrival::Show if answers_log => {
                self.list.start_afresh();
                self.paste_box.hide();
                self.log.iter_mut().for_each(|it| it.leads = true);
            }
            Arrival::Replace | Arrival::Show => {
                self.workspace.end_row_comparison();
                self.list.start_afresh();
                if !build.reading.as_ref().is_some_and(|it| it.is_typed) {
                    self.paste_box.hide();
                }
                self.show_kernel(first, Visit::New);
                if !build.is_listing() {
                    self.find_counterpart(id);
                }
                if self.opens_in_library(&build) {
                    self.go_to(Page::Library);
                }
            }
            Arrival::CompareWith(other) => {
                let other = self.workspace.library.build(other);
                let before = other.and_then(|other| other.kernels().next());
                if let Some(before) = before.and_then(|it| self.workspace.open_kernel(it)) {
                    self.bring_comparison(before);
                }
                self.show_kernel(first, Visit::Same);
            }
            Arrival::Succeed(mut kernel) => {
                kernel.build = id;
                let nearest = build.kernels().take_while(|&it| it <= kernel).last();
                self.show_kernel(nearest.unwrap_or(first), Visit::Same);
            }
        }
        self.follow_files();
    }

    /// A paste that has bytes is about those, and so is a file that is opened to be compared with a
    /// descriptor.
    fn opens_in_library(&self, build: &Build) -> bool {
        let has_company = self
            .incoming
            .front()
            .is_some_and(|it| it.arrival == Arrival::Join);
        let are_several = build.engine.kernel_count() > 1 || has_company || build.is_folder;
        let is_of_counts = self
            .visible()
            .is_some_and(|it| !it.current().contents().has_bits());
        let is_typed = build.reading.as_ref().is_some_and(|it| it.is_typed);
        let is_table = build.disk(build.file(0)).is_some() || (is_of_counts && !is_typed);
        are_several && is_table && self.workspace.pin.is_none()
    }

    /// Moves on from a new build's first kernel to the pinned one's namesake, unless the user has
    /// begun.
    fn find_counterpart(&mut self, id: BuildId) {
        let build = self.workspace.library.build(id);
        let is_at_first = self.visible_kernel() == build.and_then(|it| it.kernels().next());
        let pinned = self.workspace.pin.as_ref().map(|pin| pin.document);
        let pinned_build = pinned.and_then(|it| Some(self.workspace.kernel(it)?.0.id));
        if is_at_first
            && pinned_build != Some(id)
            && self.visible().is_some_and(|it| !it.can_undo())
        {
            self.show_counterpart(id, Visit::Same);
        }
    }

    /// Says why the next build has no kernels. The one that came with it takes its part.
    fn refuse_next(&mut self) {
        let Some(Incoming { build, arrival }) = self.incoming.pop_front() else {
            return;
        };
        if let Some(next) = self.incoming.front_mut()
            && next.arrival.follows_another()
        {
            next.arrival = arrival;
        }
        let mut lines: Vec<String> = self.problem.iter().map(|it| it.to_string()).collect();
        lines.extend(
            build
                .is_folder
                .then(|| format!("{}: {}.", build.title, build.engine.census())),
        );
        let causes = Vec::from_iter(
            build
                .notices()
                .map(|(file, text, _)| format!("{file}: {text}")),
        );
        lines.extend(causes.iter().take(CAUSES_SHOWN).cloned());
        if let more @ 1.. = causes.len().saturating_sub(CAUSES_SHOWN) {
            lines.push(format!("and {more} more entries without descriptors"));
        }
        self.problem = (!lines.is_empty()).then(|| lines.join("\n").into());
    }

    pub(super) fn ask_to_close_files(&mut self) {
        let drops_edits = self.workspace.unsaved_files().next().is_some();
        match self.question {
            Some(_) => {}
            None if drops_edits => self.ask(Question::CloseFiles),
            None => self.close_files(),
        }
    }

    /// The descriptor on screen stays, as a link to it would show it.
    fn close_files(&mut self) {
        let open: Vec<_> = self.workspace.library.builds().map(|it| it.id).collect();
        open.into_iter()
            .for_each(|build| self.workspace.close(build));
        self.list.start_afresh();
        self.follow_files();
        self.changes = Changes::default();
    }

    fn ask(&mut self, question: Question) {
        self.question = Some(question);
        self.emit(Effect::Ask(DROP_EDITS));
    }

    pub(super) fn take_answer(&mut self, agrees: bool) {
        match self.question.take() {
            Some(Question::CloseFiles) if agrees => self.close_files(),
            Some(Question::Admit(id)) => {
                match self.incoming.iter().position(|it| it.build.id == id) {
                    Some(place) if agrees => self.admit(id, self.closed_by(&self.incoming[place])),
                    Some(place) => self.turn_away(place),
                    None => {}
                }
            }
            _ => {}
        }
        self.admit_builds();
    }

    /// Drops an incoming build, and those that came with it.
    fn turn_away(&mut self, place: usize) {
        let later = self.incoming.iter().skip(place + 1);
        let companions = later.take_while(|it| it.arrival.follows_another()).count();
        self.incoming.drain(place..=place + companions);
    }
}
