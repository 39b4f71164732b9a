//! When files are read, and the rows follow them and the edits. That goes over every kernel, so it
//! must not come between two keystrokes, or after each of a folder's thousands of replies.

use crate::effect::Effect;
use crate::route::Page;
use crate::state::{Pause, State};

/// Up to these sizes, following is too quick to notice.
const FEW_KERNELS: usize = 2000;
const FEW_FILES: usize = 16;

impl State {
    /// For an edit, or a kernel that is being opened.
    pub(super) fn give_way_to_user(&mut self) {
        if self.list.count() > FEW_KERNELS && self.page.shows_descriptor() {
            self.start_pause();
            self.pause = Some(Pause::Prolonged);
            let running = self.jobs.running.iter();
            let long = running.filter(|(_, task)| task.goes_through_file());
            self.effects
                .extend(long.map(|(&id, _)| Effect::RestJob(id)));
        }
    }

    pub(super) fn end_pause(&mut self) {
        if self.pause.take() == Some(Pause::Prolonged) {
            self.start_pause();
        }
    }

    pub(super) fn pace_tables(&mut self) {
        if self.pause.is_none() {
            self.follow_files();
            let files = self
                .builds()
                .map(|it| it.engine.files().len())
                .sum::<usize>();
            if files > FEW_FILES && !self.is_idle() {
                self.start_pause();
            }
        }
        if self.page == Page::Library && self.workspace.library.is_empty() {
            self.return_to_work();
        }
        self.follow_sides();
    }

    fn start_pause(&mut self) {
        if self.pause.replace(Pause::Running).is_none() {
            self.emit(Effect::Pause);
        }
    }
}
