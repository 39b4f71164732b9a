use std::collections::VecDeque;
use std::rc::Rc;

use kdscope_engine::Depth;
use kdscope_link::{self as link, Panel, View};
use kdscope_model::descriptor::Descriptor;
use kdscope_present as present;

use crate::changes::Changes;
use crate::code::{CodeView, Fetched};
use crate::document::{Document, DocumentId};
use crate::effect::{Address, Effect};
use crate::jobs::{Jobs, Task};
use crate::library::{Activity, Build, KernelId, KernelList};
use crate::log::OpenLog;
use crate::opening::{Incoming, Question};
use crate::paste::PasteBox;
use crate::route::{Page, Scene};
use crate::saving::Saving;
use crate::served::Served;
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
    pub changes: Changes,
    pub code: CodeView,
    pub paste_box: PasteBox,
    pub reference_search: String,
    pub served: Served,
    pub saving: Option<Saving>,
    /// Why the last input was refused.
    pub problem: Option<Rc<str>>,
    pub toast: Option<Shared<String>>,

    /// In the order in which they will join the list.
    pub(crate) incoming: VecDeque<Incoming>,
    pub(crate) log: Option<OpenLog>,
    pub(crate) question: Option<Question>,
    pub(crate) jobs: Jobs,
    pub(crate) fetched: Fetched,
    pub(crate) pause: Option<Pause>,
    /// The address that links get, without a fragment.
    pub(crate) site: String,
    /// What the address bar holds.
    pub(crate) address: Address,
    /// The fragment of the link to the shown document, as it was last made.
    pub(crate) link: String,
    /// The link of the Code view that was opened, and its document. It stays the address, so that a reload finds the code.
    pub(crate) code_link: Option<(DocumentId, String)>,
    pub(crate) session: u32,
    pub(crate) last_id: u32,
    /// What the update under way has led to; empty between updates.
    pub(crate) effects: Vec<Effect>,
    pub(crate) visit: Visit,
    /// `None` until the first update.
    pub(crate) scene: Option<Scene>,
}

/// Whether Back should return to where the user was before an update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visit {
    #[default]
    Same,
    New,
}

/// A short wait, during which the rows do not follow the files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pause {
    Running,
    /// The user is still typing, so another follows.
    Prolonged,
}

/// An input that has shown nothing yet.
#[derive(Clone, Debug, PartialEq)]
pub enum Waiting {
    File { title: String, percent: u64 },
    Text,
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

    /// The link to the shown document, outside any embed.
    pub fn link(&self) -> String {
        let (fragment, _) = self.link.split_once('&').unwrap_or((&self.link, ""));
        format!("{}#{fragment}", self.site)
    }

    /// What a link to the shown document holds.
    pub fn view(&self) -> Option<View> {
        let document = self.workspace.shown()?;
        let mut view = View::new(Descriptor::clone(document.current()));
        view.shown.original = document.is_edited().then(|| document.unedited());
        view.selected_bit = self.selected_bit;
        view.panel = self.panel;
        view.shown.given_target = document.given_target();
        if let Some([pinned, _]) = self.workspace.sides() {
            view.compared = Some(link::Side {
                descriptor: Descriptor::clone(&pinned.descriptor),
                original: pinned.unedited,
                given_target: pinned.given_target,
            });
        }
        if let Page::Embed(embed) = &self.page {
            view.embed = Some(embed.clone());
        }
        Some(view)
    }

    /// The name of the pinned descriptor, on a page that takes input and shows neither side.
    pub fn pinned_out_of_sight(&self) -> Option<String> {
        let pin = self.workspace.pin.as_ref()?;
        (self.page.takes_input() && self.visible().is_none())
            .then(|| present::titles(&pin.snapshot).name)
    }

    /// Whether there are edits that neither a download nor the address holds.
    pub fn has_unsaved_work(&self) -> bool {
        let is_linked = matches!(self.page, Page::Descriptor | Page::Embed(_))
            && self.visible().is_some_and(|it| it.lesson_step().is_none());
        let pinned = self.workspace.pin.as_ref().map(|pin| pin.document);
        let linked = [self.workspace.shown_id(), pinned].map(|id| id.filter(|_| is_linked));
        self.workspace.documents().any(|(id, document)| {
            let is_kept = linked.contains(&Some(id)) && self.workspace.kernel(id).is_none();
            document.lesson_step().is_none()
                && (document.has_unapplied_assembly() || (document.has_unsaved_edits() && !is_kept))
        })
    }

    /// The open builds and those on their way.
    pub(crate) fn builds(&self) -> impl Iterator<Item = &Shared<Build>> {
        let incoming = self.incoming.iter().map(|incoming| &incoming.build);
        self.workspace.library.builds().chain(incoming)
    }

    /// Whether more kernels may come.
    pub fn is_listing(&self) -> bool {
        [self.list.activity, self.activity()]
            .iter()
            .any(|it| it.pass == Some(Depth::Descriptors))
    }

    /// Whether findings, occupancies or demangled names may still come.
    pub fn is_checking(&self) -> bool {
        self.list.activity.is_busy || self.activity().is_busy
    }

    /// Whether the screen can do without news of the reading, as the rows are not following it.
    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub(crate) fn activity(&self) -> Activity {
        let open = self.workspace.library.builds();
        let pass = match self.incoming.is_empty() {
            true => open.filter_map(|build| build.engine.pass()).min(),
            false => Some(Depth::Descriptors),
        };
        let percents = self
            .builds()
            .map(|build| u64::from(build.engine.percent_of(pass)));
        Activity {
            pass,
            percent: percents.sum::<u64>() / self.builds().count().max(1) as u64,
            is_busy: pass.is_some() || self.builds().any(|build| build.indexing > 0),
        }
    }

    /// Whether the worker has nothing to do.
    pub fn is_idle(&self) -> bool {
        self.jobs.running.is_empty()
    }

    pub fn waiting(&self) -> Option<Waiting> {
        let is_long = |task: &Task| matches!(task, Task::ReadText(it) if it.text.is_long());
        match self.incoming.front() {
            Some(Incoming { build, .. }) => Some(Waiting::File {
                title: build.title.clone(),
                percent: build.engine.percent_of(Some(Depth::Descriptors)).into(),
            }),
            None => (self.jobs.count(is_long) > 0).then_some(Waiting::Text),
        }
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
