//! Where the reader is in a lesson.

use std::rc::Rc;

use kdscope_core::descriptor::Descriptor;
use kdscope_core::teach::{Lesson, Step, lessons};

use super::{Edit, Sheet, State};

#[derive(Clone, Copy)]
pub struct Progress {
    pub lesson: &'static Lesson,
    pub index: usize,
}

impl Progress {
    pub fn step(&self) -> &'static Step {
        &self.lesson.steps[self.index]
    }
}

#[derive(Clone)]
pub enum LessonAction {
    GoTo(usize),
    Perform,
    Leave,
}

impl State {
    /// Whether there is such a lesson.
    pub(super) fn start_lesson(&mut self, id: &str) -> bool {
        let Some(lesson) = lessons().iter().find(|lesson| lesson.id == id) else {
            return false;
        };
        let index = self
            .lesson
            .filter(|progress| progress.lesson.id == id)
            .map_or(0, |progress| progress.index);
        self.pinned = None;
        self.show_step(Progress { lesson, index });
        true
    }

    pub(super) fn advance_lesson(&mut self, action: LessonAction) {
        let (Some(progress), Some(sheet)) = (self.lesson, self.sheet()) else {
            return;
        };
        match action {
            LessonAction::GoTo(index) => self.show_step(Progress { index, ..progress }),
            LessonAction::Perform => {
                let mut descriptor = Descriptor::clone(&sheet.current);
                progress.step().perform(&mut descriptor);
                self.edit(Edit::Replace(Rc::new(descriptor)));
            }
            LessonAction::Leave => (self.lesson, self.has_moved) = (None, true),
        }
    }

    /// Each step starts from its own bytes, so that its text stays true whatever the reader tried in the last.
    fn show_step(&mut self, progress: Progress) {
        let Some(descriptor) = progress.lesson.descriptor_at(progress.index) else {
            return;
        };
        let field = descriptor.slot(progress.step().field);
        self.show_loose(Sheet::new(descriptor), None);
        self.point_at(field.map(|slot| slot.bits().start));
        self.lesson = Some(progress);
    }
}
