//! From a log to its kernel and its instruction, and between a kernel and its packet.

use kdscope_engine::{Depth, Search};
use kdscope_model::crash::{Miss, ProgramCounter, Stop};
use kdscope_text::RuntimeLog;

use crate::document::{DocumentId, Origin};
use crate::library::{BuildId, KernelId};
use crate::log::{OpenLog, Suspects};
use crate::route::Page;
use crate::shared::Shared;
use crate::state::{State, Visit};

impl State {
    /// Whether a log that came alone goes straight to the kernel on screen, as no search could find a better one.
    pub(super) fn is_for_shown_kernel(&self, log: &RuntimeLog) -> bool {
        let is_open = self.visible_kernel().is_some() && Search::new(&log.packet).has_clues();
        let shown = self.visible().filter(|it| it.lesson_step().is_none());
        !is_open && shown.is_some_and(|it| log.is_about(it.current()))
    }

    pub(super) fn show_log(&mut self) -> Option<()> {
        let open = self.log.clone()?;
        let own = (open.document).filter(|&id| self.workspace.document(id).is_some());
        let id = own.unwrap_or_else(|| self.add_document(open.given.packet.clone(), Origin::Log));
        self.log = Some(OpenLog {
            document: Some(id),
            ..open
        });
        self.show(id, Visit::New);
        Some(())
    }

    /// The kernel on screen gets the launch, whatever its name.
    pub(super) fn apply_log(&mut self) {
        let visible = self.visible().and(self.workspace.shown_id());
        if let Some((log, id)) = self.edited_log().zip(visible) {
            self.workspace
                .change(id, |document| document.change(|it| log.apply(it)));
        }
    }

    pub(super) fn choose_suspect(&mut self, kernel: KernelId) {
        self.show_kernel(kernel, Visit::New);
        if self.visible_kernel() == Some(kernel) {
            self.apply_log();
        }
    }

    /// Goes to the only kernel that fits, for a user who waits for that.
    pub(super) fn follow_log(&mut self) -> Option<()> {
        self.search_for_log();
        let shows_log = self.shows_log();
        let open = self
            .log
            .as_mut()
            .filter(|it| it.suspects != Suspects::Awaited)?;
        if std::mem::take(&mut open.leads)
            && shows_log
            && let Suspects::Found(found) = &open.suspects
            && let [only] = found[..]
        {
            self.choose_suspect(only);
        }
        Some(())
    }

    /// It waits for the metadata, which has the kernels' addresses.
    fn search_for_log(&mut self) -> Option<()> {
        let (open, packet) = self.log.as_ref().zip(self.logged_packet())?;
        let is_early = |pass: Depth| pass <= Depth::Metadata;
        let builds = self.workspace.library.builds();
        let is_awaited = !self.incoming.is_empty()
            || (builds.clone())
                .any(|it| !it.are_names_indexed() || it.engine.pass().is_some_and(is_early));
        let ids = Vec::from_iter(builds.map(|it| it.id));
        let searched = (!is_awaited).then(|| (ids, packet.stated_processor()));
        let suspects = match &searched {
            None => Suspects::Awaited,
            Some(_) if searched == open.searched => return None,
            Some((ids, _)) => self.suspects_among(ids, Search::new(packet)),
        };
        let open = self.log.as_mut()?;
        (open.searched, open.suspects) = (searched, suspects);
        Some(())
    }

    /// `ids` are those of the open builds.
    fn suspects_among(&self, ids: &[BuildId], search: Search) -> Suspects {
        let builds = self.workspace.library.builds();
        let has_several = builds.clone().flat_map(|it| it.kernels()).nth(1).is_some();
        if ids.is_empty() {
            Suspects::NoFiles
        } else if has_several && !search.has_clues() {
            Suspects::Any
        } else {
            let found = search.among(builds.map(|it| &it.engine)).into_iter();
            let id = |(place, key)| KernelId {
                build: ids[place],
                key,
            };
            Suspects::Found(Shared::new(found.map(id).collect()))
        }
    }

    /// Takes where a counter leads in a kernel's code, and shows that place to a user who is still there.
    pub(super) fn take_stop(
        &mut self,
        kernel: KernelId,
        counter: &ProgramCounter,
        stop: Result<Stop, Miss>,
    ) {
        self.workspace
            .change(DocumentId::Kernel(kernel), |document| {
                document.amend(|version| {
                    if version.awaited_counter() == Some(counter) {
                        version.set_stop(stop.clone());
                    }
                });
            });
        let is_waiting = self.visible_kernel() == Some(kernel)
            && matches!(self.page, Page::Descriptor | Page::Code)
            && self.visible().is_some_and(|it| it.draft().is_none());
        if let (Ok(stop), true) = (stop, is_waiting) {
            self.show_instruction(stop.at);
        }
    }

    pub(super) fn open_packet(&mut self) -> Option<()> {
        let kernel = self.workspace.shown_id()?;
        let packet = self.visible()?.current().launching_packet()?;
        let known = self.workspace.documents().find(|(_, it)| {
            matches!(it.origin, Origin::Packet(own) if own == kernel) && **it.current() == packet
        });
        let known = known.map(|(id, _)| id);
        let id = known.unwrap_or_else(|| self.add_document(packet, Origin::Packet(kernel)));
        self.show(id, Visit::New);
        Some(())
    }
}
