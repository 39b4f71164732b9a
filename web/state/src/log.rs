//! The log or packet that was last on screen, and the kernels that it can be about.

use std::rc::Rc;

use kdscope_model::crash::Crash;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::Processor;
use kdscope_text::RuntimeLog;

use crate::document::DocumentId;
use crate::library::{BuildId, KernelId};
use crate::shared::Shared;
use crate::state::State;

#[derive(Clone, Debug)]
pub(crate) struct OpenLog {
    pub given: Rc<RuntimeLog>,
    /// That of its packet, which may have edits.
    pub document: Option<DocumentId>,
    pub suspects: Suspects,
    /// What those were found among, and for which processor.
    pub searched: Option<(Vec<BuildId>, Option<&'static Processor>)>,
    /// Whether the user waits to be taken to the kernel.
    pub leads: bool,
}

impl OpenLog {
    pub fn new(given: RuntimeLog, document: Option<DocumentId>) -> Self {
        Self {
            given: Rc::new(given),
            document,
            suspects: Suspects::NoFiles,
            searched: None,
            leads: false,
        }
    }
}

/// The kernels of the open files that a log can be about.
#[derive(Clone, Debug, PartialEq)]
pub enum Suspects {
    NoFiles,
    Awaited,
    /// The log has nothing to tell one from another by.
    Any,
    Found(Shared<Vec<KernelId>>),
}

/// A log that is out of sight, and has not been applied to what is on screen.
#[derive(Clone, Debug, PartialEq)]
pub struct LogOffer {
    /// As it was logged; may be empty.
    pub name: String,
    /// With a kernel on screen, whether the log may be about it.
    pub is_about_shown: Option<bool>,
}

/// What a kernel has from a log. The stop is worked out later, and the user may override the sizes.
fn logged(kernel: &Descriptor) -> (Option<&Descriptor>, Option<Crash>) {
    let crash = kernel.facts.crash.as_deref().cloned();
    (
        kernel.facts.launch.packet.as_deref(),
        crash.map(|it| Crash { stop: None, ..it }),
    )
}

impl State {
    /// The log's packet, with its edits.
    pub(crate) fn logged_packet(&self) -> Option<&Descriptor> {
        let open = self.log.as_ref()?;
        let document = open.document.and_then(|id| self.workspace.document(id));
        Some(document.map_or(&open.given.packet, |it| it.current()))
    }

    /// The log with that packet. It may hold a thousand other launches, so it is copied only after an edit.
    pub(crate) fn edited_log(&self) -> Option<Rc<RuntimeLog>> {
        let (mut log, packet) = (self.log.as_ref()?.given.clone(), self.logged_packet()?);
        if log.packet != *packet {
            Rc::make_mut(&mut log).packet.clone_from(packet);
        }
        Some(log)
    }

    pub(crate) fn shows_log(&self) -> bool {
        let own = self.log.as_ref().and_then(|it| it.document);
        self.visible().is_some() && own == self.workspace.shown_id()
    }

    /// Those of the log on screen. No file is asked for where none would tell more.
    pub fn suspects(&self) -> Option<&Suspects> {
        let open = self.log.as_ref().filter(|_| self.shows_log())?;
        Some(&open.suspects).filter(|&it| *it != Suspects::NoFiles || open.given.wants_kernel())
    }

    pub fn log_offer(&self) -> Option<LogOffer> {
        let log = self.edited_log().filter(|_| self.page.takes_input())?;
        let shown = self.visible().map(|it| &**it.current());
        let is_applied = |kernel: &Descriptor| {
            let mut applied = kernel.clone();
            log.apply(&mut applied);
            logged(&applied) == logged(kernel)
        };
        // Applying a log changes only kernels, so any other descriptor counts as having it.
        (!shown.is_some_and(is_applied)).then(|| LogOffer {
            name: log.packet.subject_name().into(),
            is_about_shown: shown.map(|it| log.is_about(it)),
        })
    }
}
