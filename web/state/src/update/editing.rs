//! Changes to the document on screen.

use crate::document::Edit;
use crate::state::{State, Visit};

impl State {
    pub(super) fn edit(&mut self, edit: Edit) {
        // Shortcuts must not act on a descriptor that is out of sight.
        let Some(id) = self.visible().and(self.workspace.shown_id()) else {
            return;
        };
        if let Edit::Retarget(target) = edit {
            self.read_for(target);
            // The build's other kernels for an unknown processor are read as this one too.
            if let Some((build, kernel)) = self.workspace.kernel(id)
                && build.target(kernel).is_none()
                && let Some(build) = self.workspace.library.build_mut(kernel.build)
            {
                build.read_as = Some(target);
            }
        }
        self.workspace.change(id, |document| document.apply(edit));
        self.give_way_to_user();
    }

    /// Goes to the kernel that the log names, and gives it the logged launch.
    pub(super) fn follow_log(&mut self) {
        self.show_logged_kernel();
        let shown = self.log.as_ref().zip(self.visible());
        if shown.is_some_and(|(log, document)| log.primary.is_about(document.current())) {
            self.apply_log();
        }
    }

    /// The same, but the kernel on screen gets the launch whatever its name.
    pub(super) fn apply_log(&mut self) {
        self.show_logged_kernel();
        let visible = self.visible().and(self.workspace.shown_id());
        if let Some((log, id)) = self.log.clone().zip(visible) {
            self.workspace
                .change(id, |document| document.change(|it| log.apply(it)));
        }
    }

    fn show_logged_kernel(&mut self) {
        let shown = self.log.as_ref().zip(self.visible());
        let is_on_screen =
            shown.is_some_and(|(log, it)| log.primary.names(&it.current().facts.name));
        if let Some(kernel) = self.logged_kernel().filter(|_| !is_on_screen) {
            self.show_kernel(kernel, Visit::New);
        }
    }
}
