//! A served build gives way to its next version, and the user stays where they are.

use kdscope_present as present;

use crate::changes::Age;
use crate::document::DocumentId;
use crate::library::{Build, BuildId};
use crate::shared::Shared;
use crate::state::{State, Visit};

impl State {
    /// The open build that this one is a version of.
    pub(super) fn earlier_version(&self, build: &Build) -> Option<BuildId> {
        let mut open = self.workspace.library.builds();
        let earlier = open.find(|it| it.served_as.is_some() && it.served_as == build.served_as);
        Some(earlier?.id)
    }

    /// Edits cannot be saved into a file that is gone, so they stay as documents of their own.
    pub(super) fn take_rebuilt(&mut self, build: Shared<Build>) {
        let earlier = self.earlier_version(&build);
        let is_own = |id: BuildId| Some(id) == earlier;
        let shown = self.workspace.shown_kernel().filter(|it| is_own(it.0.id));
        let before = shown.and(self.workspace.shown()).map(|it| it.unedited());
        let has_edits = self.workspace.unsaved_files().any(|it| is_own(it.build));
        self.workspace.end_row_comparison();
        earlier.into_iter().for_each(|it| self.workspace.close(it));
        self.workspace.library.add(build.clone());
        for age in Age::BOTH {
            if self.changes.sides[age as usize].is_some_and(is_own) {
                self.changes.choose(age, build.id);
            }
        }
        let mut news = format!("{} was rebuilt.", build.title);
        if has_edits {
            news += " Your edits of the old build are under Earlier edits.";
        }
        self.served.awaited = None;
        if let Some(before) = before {
            let is_namesake = |&it: &_| {
                build
                    .name(it)
                    .is_some_and(|it| it.symbol() == before.facts.name)
            };
            match build.counterpart(&before).filter(is_namesake) {
                Some(kernel) => {
                    let (page, visit) = (self.page.clone(), self.visit);
                    self.show_kernel(kernel, Visit::Same);
                    if !page.shows_descriptor() {
                        (self.page, self.visit) = (page, visit);
                    }
                    // A launch that the user gave is about the kernel, whatever its build.
                    let launch =
                        Some(&before.facts.launch).filter(|it| it.is_given() && !it.is_of_build);
                    self.workspace
                        .change(DocumentId::Kernel(kernel), |document| {
                            launch.inspect(|&launch| {
                                document.amend(|it| it.facts.launch = launch.clone())
                            });
                        });
                    self.served.awaited = Some((kernel, before.into()));
                }
                None => news += &format!(" It no longer has {}.", present::titles(&before).name),
            }
        }
        self.served.news = Some(news.into());
        self.follow_files();
    }

    /// Adds what moved to the news, once the new kernel's metadata is there.
    pub(super) fn follow_rebuilt_kernel(&mut self) -> Option<()> {
        let id = DocumentId::Kernel(self.served.awaited.as_ref()?.0);
        let document = self
            .workspace
            .document(id)
            .filter(|it| !it.awaits_details())?;
        let (_, before) = self.served.awaited.take()?;
        let moved = present::moved(&before, &document.unedited());
        let moved = moved.unwrap_or("its figures are the same".into());
        let (news, name) = (self.served.news.take()?, present::titles(&before).name);
        self.served.news = Some(format!("{news}\n{name}: {moved}").into());
        Some(())
    }
}
