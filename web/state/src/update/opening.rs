//! Opening and closing files.

use std::collections::BTreeMap;

use kdscope_core::descriptor::printable;
use kdscope_core::library::grouped;
use kdscope_core::limits;

use crate::changes::{Age, Changes};
use crate::effect::Effect;
use crate::examples::{Content, Example};
use crate::handle::DiskFile;
use crate::library::{BuildId, File, FileId, Folder};
use crate::opening::{Arrival, Incoming, Question};
use crate::route::Page;
use crate::shared::Shared;
use crate::state::{State, Visit};
use crate::workspace::PinnedBy;

const DROP_EDITS: &str = "The open file has edits that you have not downloaded. Drop them?";
/// Of each file that has no kernels.
const CAUSES_SHOWN: usize = 4;

impl State {
    pub(super) fn open_files(&mut self, files: Vec<DiskFile>) {
        match self.page {
            Page::Changes if self.changes.sides[0].is_none() => self.open_sides(files, Age::Before),
            Page::Changes => self.open_sides(files, Age::After),
            _ => self.enqueue(files, |_| Arrival::Join),
        }
    }

    pub(super) fn report_refused(&mut self, paths: &[String]) {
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
        let files = self.take_in(files);
        let mut builds = Vec::from_iter(files.iter().map(|file| file.build));
        builds.dedup();
        match builds[..] {
            [] => {}
            [only] => self.changes.choose(age, only),
            [before, after, ..] => self.changes.choose_both([before, after]),
        }
        let arrival = Arrival::Side;
        self.incoming
            .extend(files.into_iter().map(|file| Incoming { file, arrival }));
    }

    /// The files of one folder become one build.
    fn take_in(&mut self, disks: Vec<DiskFile>) -> Vec<Shared<File>> {
        if disks.len() > limits::FOLDER_FILES {
            let most = grouped(limits::FOLDER_FILES);
            self.report(format!(
                "There are more than {most} files, which is the limit."
            ));
            return Vec::new();
        }
        let mut folders = BTreeMap::<String, (BuildId, usize)>::new();
        let take_in = |disk: DiskFile| {
            let folder = disk
                .folder
                .split_once('/')
                .map(|(top, _)| printable(top).into());
            let mut file = File::new(FileId(self.next_id()), Some(disk));
            if let Some(folder) = folder {
                let (build, files) = folders.entry(folder).or_insert((file.build, 0));
                (file.build, *files) = (*build, *files + 1);
            }
            self.problem = None;
            Shared::new(file)
        };
        let taken = disks.into_iter().map(take_in).collect();
        for (title, (build, files)) in folders {
            let mut folder = Folder {
                title,
                ..Folder::default()
            };
            folder.census.files = files;
            self.workspace.library.add_folder(build, folder);
        }
        taken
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

    /// `follow` gives the arrival of each file but the first, from the first one's id.
    fn enqueue(&mut self, files: Vec<DiskFile>, follow: fn(FileId) -> Arrival) {
        // Files that are still queued are not replaced unseen.
        let lead = match self.incoming.front() {
            None => Arrival::Replace,
            Some(_) => Arrival::Show,
        };
        let mut first = None;
        for file in self.take_in(files) {
            let arrival = first.map_or(lead, follow);
            first.get_or_insert(file.id);
            self.incoming.push_back(Incoming { file, arrival });
        }
    }

    /// Changes a file, open or on its way, and puts on screen what follows from that.
    pub(super) fn change_file(&mut self, id: FileId, change: impl FnOnce(&mut File)) {
        let incoming = self.incoming.iter_mut().find(|it| it.file.id == id);
        let incoming = incoming.map(|incoming| incoming.file.make_mut());
        let Some(file) = incoming.or_else(|| self.workspace.library.file_mut(id)) else {
            return;
        };
        let was_listing = file.is_listing();
        change(file);
        let is_newly_listed = was_listing && !file.is_listing();
        if is_newly_listed && file.names.is_empty() {
            file.are_names_indexed = true;
        } else if is_newly_listed {
            self.effects
                .push(Effect::IndexNames(id, file.names.clone()));
        }
        let was_open = self.workspace.library.file(id).is_some();
        if was_open && is_newly_listed {
            self.find_counterpart(id);
        }
        self.admit_files();
    }

    /// Lets files into the list in the order in which they were chosen, however fast each is read.
    pub(super) fn admit_files(&mut self) {
        while let Some(incoming) = self.incoming.front().filter(|_| self.question.is_none()) {
            let file = &incoming.file;
            // Whether a second kernel follows decides which view a file opens in.
            let has_kernels = file.kernels().nth(file.is_listing().into()).is_some();
            let closed = self.closed_by(incoming);
            let drops_edits = self
                .workspace
                .unsaved_files()
                .any(|it| closed.contains(&it));
            match (has_kernels, drops_edits) {
                (false, _) if file.is_reading() => break,
                (false, _) => self.refuse_next(),
                (true, false) => self.admit(file.id, closed),
                // Edits are given up only for a file that is known to be sound.
                (true, true) if file.is_listing() => break,
                (true, true) if file.is_damaged() => self.admit(file.id, Vec::new()),
                (true, true) => self.ask(Question::Admit(file.id)),
            }
        }
    }

    /// The open files that give way to an incoming one.
    fn closed_by(&self, incoming: &Incoming) -> Vec<FileId> {
        let open = self.workspace.library.files().map(|file| file.id);
        let pin = self.workspace.pin.as_ref();
        let is_comparing = pin.is_some_and(|it| it.by != PinnedBy::Row || it.covered.is_some());
        match incoming.arrival {
            Arrival::Replace if !is_comparing => open.collect(),
            Arrival::Succeed(kernel) => vec![kernel.file],
            _ => Vec::new(),
        }
    }

    fn admit(&mut self, id: FileId, closed: Vec<FileId>) {
        let place = self.incoming.iter().position(|it| it.file.id == id);
        let Some(Incoming { file, arrival }) = place.and_then(|it| self.incoming.remove(it)) else {
            return;
        };
        closed.into_iter().for_each(|it| self.workspace.close(it));
        self.workspace.library.add(file.clone());
        let Some(first) = file.kernels().next() else {
            return;
        };
        match arrival {
            Arrival::Join | Arrival::Accompany | Arrival::Side => return,
            Arrival::Replace | Arrival::Show => {
                self.workspace.end_row_comparison();
                self.list.start_afresh();
                if !file.reading.as_ref().is_some_and(|it| it.is_typed) {
                    self.paste_box.hide();
                }
                self.show_kernel(first, Visit::New);
                if !file.is_listing() {
                    self.find_counterpart(id);
                }
                if self.opens_in_library(&file) {
                    self.go_to(Page::Library);
                }
            }
            Arrival::CompareWith(other) => {
                let other = self.workspace.library.file(other);
                let before = other.and_then(|other| other.kernels().next());
                if let Some(before) = before.and_then(|it| self.workspace.open_kernel(it)) {
                    self.bring_comparison(before);
                }
                self.show_kernel(first, Visit::Same);
            }
            Arrival::Succeed(mut kernel) => {
                kernel.file = id;
                let nearest = file.kernels().take_while(|&it| it <= kernel).last();
                self.show_kernel(nearest.unwrap_or(first), Visit::Same);
            }
        }
        self.follow_files();
    }

    /// A paste that has bytes is about those, and so is a file that is opened to be compared with a
    /// descriptor.
    fn opens_in_library(&self, file: &File) -> bool {
        let has_company = self
            .incoming
            .front()
            .is_some_and(|it| it.arrival == Arrival::Join);
        let is_of_folder = self.workspace.library.folder(file.build).is_some();
        let are_several = file.kernel_count() > 1 || has_company || is_of_folder;
        let is_of_counts = self
            .visible()
            .is_some_and(|it| it.current().is_counts_only());
        let is_typed = file.reading.as_ref().is_some_and(|it| it.is_typed);
        let is_table = file.disk.is_some() || (is_of_counts && !is_typed);
        are_several && is_table && self.workspace.pin.is_none()
    }

    /// Moves on from a new file's first kernel to the pinned one's namesake, unless the user has
    /// begun.
    fn find_counterpart(&mut self, id: FileId) {
        let file = self.workspace.library.file(id);
        let is_at_first = self.visible_kernel() == file.and_then(|file| file.kernels().next());
        let pinned = self.workspace.pin.as_ref().map(|pin| pin.document);
        let pinned_file = pinned.and_then(|it| Some(self.workspace.kernel(it)?.0.id));
        if is_at_first && pinned_file != Some(id) && self.visible().is_some_and(|it| !it.can_undo())
        {
            self.show_counterpart(id, Visit::Same);
        }
    }

    /// Says why the next file has no kernels. The one that came with it takes its part.
    fn refuse_next(&mut self) {
        let Some(Incoming { file, arrival }) = self.incoming.pop_front() else {
            return;
        };
        if let Some(next) = self.incoming.front_mut()
            && next.arrival.follows_another()
        {
            next.arrival = arrival;
        }
        if self.workspace.library.folder(file.build).is_some() {
            return self.pass_over(&file);
        }
        let causes = file.notices.iter().take(CAUSES_SHOWN);
        let mut lines: Vec<String> = self.problem.iter().map(|it| it.to_string()).collect();
        lines.extend(causes.map(|notice| format!("{}: {}", file.title, notice.text)));
        if let more @ 1.. = file.notices.len().saturating_sub(CAUSES_SHOWN) {
            lines.push(format!("and {more} more entries without descriptors"));
        }
        self.problem = (!lines.is_empty()).then(|| lines.join("\n").into());
    }

    /// Counts a folder's file that has no kernels, and says so if the whole folder has none.
    fn pass_over(&mut self, file: &File) {
        let library = &mut self.workspace.library;
        let is_last = self
            .incoming
            .front()
            .is_none_or(|next| next.file.build != file.build);
        let is_barren = is_last && !library.has_build(file.build);
        let Some(folder) = library.folder_mut(file.build) else {
            return;
        };
        let damage = file.notices.iter().filter(|notice| notice.is_damage);
        folder
            .damage
            .extend(damage.map(|notice| format!("{}: {}", file.title, notice.text)));
        folder.census.without_code += usize::from(!file.is_damaged());
        if is_barren {
            let mut lines = vec![format!("{}: {}.", folder.title, folder.census)];
            lines.extend(folder.damage.iter().take(CAUSES_SHOWN).cloned());
            self.report(lines.join("\n"));
        }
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
        let open: Vec<_> = self.workspace.library.files().map(|it| it.id).collect();
        open.into_iter().for_each(|file| self.workspace.close(file));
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
                match self.incoming.iter().position(|it| it.file.id == id) {
                    Some(place) if agrees => self.admit(id, self.closed_by(&self.incoming[place])),
                    Some(place) => self.turn_away(place),
                    None => {}
                }
            }
            _ => {}
        }
        self.admit_files();
    }

    /// Drops an incoming file, and those that came with it.
    fn turn_away(&mut self, place: usize) {
        let later = self.incoming.iter().skip(place + 1);
        let companions = later.take_while(|it| it.arrival.follows_another()).count();
        self.incoming.drain(place..=place + companions);
    }
}
