//! Changes to the document on screen.

use crate::document::Edit;
use crate::state::State;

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
}
