use std::collections::VecDeque;
use std::rc::Rc;

use kdscope_core::descriptor::Descriptor;
use kdscope_core::link::View;
use kdscope_core::text::RuntimeLog;

use crate::code::{Code, LastCode};
use crate::comparison::FileComparison;
use crate::document::Document;
use crate::effect::{Address, Effect};
use crate::jobs::{Jobs, Task};
use crate::library::{File, KernelId, KernelList};
use crate::opening::{Incoming, Question};
use crate::paste::PasteBox;
use crate::route::{Page, Panel};
use crate::saving::Saving;
use crate::shared::Shared;
use crate::workspace::Workspace;

#[derive(Clone, Debug, Default)]
pub struct State {
    pub workspace: Workspace,
    pub page: Page,
    pub panel: Panel,
    /// A bit of the selected field.
    pub selected_bit: Option<usize>,
    pub list: KernelList,
    pub file_comparison: FileComparison,
    pub paste_box: PasteBox,
    pub log: Option<Rc<RuntimeLog>>,
    pub reference_search: String,
    pub saving: Option<Saving>,
    /// Why the last input was refused.
    pub problem: Option<Rc<str>>,
    pub toast: Option<Shared<String>>,

    /// In the order in which they will join the list.
    pub(crate) incoming: VecDeque<Incoming>,
    pub(crate) question: Option<Question>,
    pub(crate) jobs: Jobs,
    pub(crate) last_code: LastCode,
    /// The address that links get, without a fragment.
    pub(crate) site: String,
    /// What the address bar holds.
    pub(crate) address: Address,
    /// The fragment of the link to the shown document, as it was last made.
    pub(crate) link: String,
    pub(crate) session: u32,
    pub(crate) last_id: u32,
    /// What the update under way has led to; empty between updates.
    pub(crate) effects: Vec<Effect>,
    pub(crate) visit: Visit,
}

/// Whether Back should return to where the user was before an update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visit {
    #[default]
    Same,
    New,
}

/// An input that has shown nothing yet.
#[derive(Clone, Debug, PartialEq)]
pub enum Waiting {
    File { title: String, percent: u64 },
    Text,
}

/// What a runtime log has to do with the descriptor on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LogStatus {
    NoDescriptor,
    Applied,
    Applicable,
    /// It names another kernel of the open files.
    ForListedKernel,
    ForUnknownKernel,
}

impl State {
    /// `site` is the address that links get. `session` must differ after a reload.
    pub fn new(site: String, session: u32) -> Self {
        Self {
            site,
            session,
            ..Self::default()
        }
    }

    /// The document on screen.
    pub fn visible(&self) -> Option<&Shared<Document>> {
        let shown = self.workspace.shown();
        shown.filter(|_| self.page.shows_descriptor())
    }

    /// The kernel on screen, if it is in the list.
    pub fn visible_kernel(&self) -> Option<KernelId> {
        self.visible()?;
        Some(self.workspace.shown_kernel()?.1)
    }

    pub fn code(&self) -> Code {
        self.last_code.of_shown(&self.workspace)
    }

    /// The link to the shown document, outside any embed.
    pub fn link(&self) -> String {
        let (fragment, _) = self.link.split_once('&').unwrap_or((&self.link, ""));
        format!("{}#{fragment}", self.site)
    }

    /// What a link to the shown document holds.
    pub fn view(&self) -> Option<View> {
        let document = self.workspace.shown()?;
        let mut view = View::new(Descriptor::clone(document.current()));
        view.original = document.is_edited().then(|| document.unedited());
        view.selected_bit = self.selected_bit;
        view.compared = (self.workspace.sides()).map(|[pinned, _]| (*pinned.descriptor).clone());
        if let Page::Embed(embed) = &self.page {
            view.embed = Some(embed.clone());
        }
        Some(view)
    }

    /// The open files and those on their way.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Shared<File>> {
        let incoming = self.incoming.iter().map(|incoming| &incoming.file);
        self.workspace.library.files().chain(incoming)
    }

    /// Whether more kernels may come.
    pub fn is_listing(&self) -> bool {
        !self.incoming.is_empty() || self.files().any(|file| file.is_listing())
    }

    /// Whether findings, occupancies or demangled names may still come.
    pub fn is_checking(&self) -> bool {
        self.files()
            .any(|it| it.is_reading() || !it.are_names_indexed)
    }

    /// Whether the worker has nothing to do.
    pub fn is_idle(&self) -> bool {
        self.jobs.running.is_empty()
    }

    pub fn waiting(&self) -> Option<Waiting> {
        let is_long = |task: &Task| matches!(task, Task::ReadText(it) if it.text.is_long());
        match self.incoming.front() {
            Some(Incoming { file, .. }) => Some(Waiting::File {
                title: file.title.clone(),
                percent: file.percent(),
            }),
            None => (self.jobs.count(is_long) > 0).then_some(Waiting::Text),
        }
    }

    pub fn log_status(&self) -> Option<LogStatus> {
        let log = self.log.as_ref()?;
        let Some(descriptor) = self.visible().map(|document| document.current()) else {
            return Some(LogStatus::NoDescriptor);
        };
        let is_about = log.is_about(descriptor);
        Some(if !is_about && self.logged_kernel().is_some() {
            LogStatus::ForListedKernel
        } else if descriptor.facts.launch == log.launch(descriptor) {
            LogStatus::Applied
        } else if is_about {
            LogStatus::Applicable
        } else {
            LogStatus::ForUnknownKernel
        })
    }

    /// The first listed kernel of the name that the log gives.
    pub(crate) fn logged_kernel(&self) -> Option<KernelId> {
        let log = self.log.as_ref()?;
        let logged = log.kernel.as_ref()?.to_ascii_lowercase();
        let library = &self.workspace.library;
        let mut names = library.files().flat_map(|file| &file.names);
        // Names are far fewer than kernels, and their index spares demangling them all.
        let found = names.find(|name| name.is_spelled(&logged) && log.names(&name.symbol))?;
        self.list.kernels().find(|&id| {
            let name = library.file(id.file).and_then(|file| file.name(id));
            name.is_some_and(|name| name.symbol == found.symbol)
        })
    }

    pub(crate) fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub(crate) fn emit(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub(crate) fn report(&mut self, problem: String) {
        self.problem = Some(problem.into());
    }

    pub(crate) fn say(&mut self, toast: String) {
        self.toast = Some(Shared::new(toast));
    }
}
