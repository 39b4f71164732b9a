use crate::action::LessonAction;
use crate::document::{LessonStep, Origin};
use crate::state::{State, Visit};

impl State {
    /// Each step starts from its own bytes, so that its text stays true whatever was tried in the
    /// last.
    pub(super) fn show_lesson_step(&mut self, step: LessonStep) {
        if let Some(descriptor) = step.lesson().descriptor_at(step.index) {
            let id = self.add_document(descriptor, Origin::Lesson(step));
            self.show(id, Visit::Same);
            // The target's menus are at the top, where a new view starts.
            match step.changes_target() {
                true => self.select_field(Some(step.step().field)),
                false => self.point_at(Some(step.step().field)),
            }
        }
    }

    pub(super) fn advance_lesson(&mut self, action: LessonAction) {
        let step = self.visible().and_then(|document| document.lesson_step());
        let Some((id, step)) = self.workspace.shown_id().zip(step) else {
            return;
        };
        match action {
            LessonAction::GoTo(index) => self.show_lesson_step(LessonStep { index, ..step }),
            LessonAction::Perform => self.workspace.change(id, |document| {
                document.change(|descriptor| step.step().perform(descriptor));
            }),
            LessonAction::Leave => {
                self.workspace.change(id, |it| it.origin = Origin::Sample);
                self.visit = Visit::New;
            }
        }
    }
}
