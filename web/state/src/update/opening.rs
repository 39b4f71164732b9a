//! Opening and closing files.

use crate::effect::Effect;
use crate::examples::{Content, Example};
use crate::handle::DiskFile;
use crate::library::{File, FileId, Query};
use crate::opening::{Arrival, Incoming, Question};
use crate::shared::Shared;
use crate::state::{State, Visit};
use crate::workspace::PinnedBy;

const DROP_EDITS: &str = "The open file has edits that you have not downloaded. Drop them?";
/// Of each file that has no kernels.
const CAUSES_SHOWN: usize = 4;

impl State {
    pub(super) fn open_files(&mut self, files: Vec<DiskFile>) {
        self.enqueue(files, |_| Arrival::Join);
    }

    pub(super) fn take_example(&mut self, example: &Example, files: Result<Vec<DiskFile>, &str>) {
        match (files, &example.content) {
            (Ok(files), Content::Pair(_)) => self.enqueue(files, Arrival::CompareWith),
            (Ok(files), _) => self.open_files(files),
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
        for disk in files {
            let file = Shared::new(File::new(FileId(self.next_id()), Some(disk)));
            let arrival = first.map_or(lead, follow);
            first.get_or_insert(file.id);
            self.incoming.push_back(Incoming { file, arrival });
            self.problem = None;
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
        if is_newly_listed {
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
            let has_kernels = file.kernels().next().is_some();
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
        self.list.refresh(&self.workspace.library);
    }

    /// The open files that give way to an incoming one.
    fn closed_by(&self, incoming: &Incoming) -> Vec<FileId> {
        let open = self.workspace.library.files().map(|file| file.id);
        match incoming.arrival {
            Arrival::Replace if self.workspace.pin.is_none() => open.collect(),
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
            Arrival::Join => {}
            Arrival::Replace | Arrival::Show => {
                self.list.query = Query::default();
                if !file.reading.as_ref().is_some_and(|it| it.is_typed) {
                    self.paste_box.hide();
                }
                self.show_kernel(first, Visit::New);
                if !file.is_listing() {
                    self.find_counterpart(id);
                }
            }
            Arrival::CompareWith(other) => {
                let other = self.workspace.library.file(other);
                let before = other.and_then(|other| other.kernels().next());
                if let Some(before) = before.and_then(|it| self.workspace.open_kernel(it)) {
                    self.workspace.pin(before, PinnedBy::Input);
                }
                self.show_kernel(first, Visit::Same);
            }
            Arrival::Succeed(mut kernel) => {
                kernel.file = id;
                let nearest = file.kernels().take_while(|&it| it <= kernel).last();
                self.show_kernel(nearest.unwrap_or(first), Visit::Same);
            }
        }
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
        let causes = file.notices.iter().take(CAUSES_SHOWN);
        let mut lines: Vec<String> = self.problem.iter().map(|it| it.to_string()).collect();
        lines.extend(causes.map(|notice| format!("{}: {}", file.title, notice.text)));
        if let more @ 1.. = file.notices.len().saturating_sub(CAUSES_SHOWN) {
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
        let open: Vec<_> = self.workspace.library.files().map(|it| it.id).collect();
        open.into_iter().for_each(|file| self.workspace.close(file));
        self.list.query = Query::default();
        self.list.refresh(&self.workspace.library);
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
