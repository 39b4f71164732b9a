//! Carries out effects as the app does. What comes of them waits until a test lets it arrive.

use std::collections::VecDeque;
use std::rc::Rc;

use kdscope_model::descriptor::Descriptor;
use kdscope_protocol::Reply;
use kdscope_state::{
    Action, Address, DiskFile, Document, EXAMPLES, Edit, Effect, Event, Example, Export, Handle,
    Input, JobId, State, View,
};

use crate::worker;

pub const SGPRS: &str = "compute_pgm_rsrc1.granulated_wavefront_sgpr_count";
/// Its SGPR field is 1.
pub const WORDS: &str = "gfx900 rsrc1=0x00af0040";
/// Its SGPR field is 2.
pub const OTHER_WORDS: &str = "gfx900 rsrc1=0x00af0080";

/// A name with slashes is a path in a folder.
pub fn file(name: &str, bytes: Vec<u8>) -> DiskFile {
    let start = name.rfind('/').map_or(0, |slash| slash + 1);
    DiskFile {
        name: name[start..].into(),
        folder: name[..start].into(),
        handle: Handle::new(bytes),
    }
}

/// One of the page's examples, or of the core's fixtures.
pub fn bytes_of(name: &str) -> Vec<u8> {
    let read = |folder| {
        std::fs::read(format!(
            "{}/../../{folder}/{name}",
            env!("CARGO_MANIFEST_DIR")
        ))
    };
    let bytes = read("static/examples").or_else(|_| read("core/tests/fixtures/binaries"));
    bytes.unwrap()
}

pub fn fixture(name: &str) -> DiskFile {
    file(name, bytes_of(name))
}

/// A bundle of two code objects, cut off in the second.
pub fn truncated() -> DiskFile {
    let whole = bytes_of("plain.hipfb");
    file("cut.hipfb", whole[..whole.len() - 100].into())
}

pub fn example(title: &str) -> Action {
    Action::OpenExample(EXAMPLES.iter().find(|it| it.title == title).unwrap())
}

pub struct Browser {
    pub state: State,
    pub history: Vec<Address>,
    pub position: usize,
    /// Entries that were ahead of the present one when another was added.
    pub overwritten: Vec<Address>,
    pub is_asking: bool,
    /// The names of the files that were saved.
    pub downloads: Vec<String>,
    pub views_entered: usize,
    /// Each effect's events keep their order, but not among the effects.
    pub pending: Vec<(Option<JobId>, VecDeque<Event>)>,
}

impl Browser {
    pub fn new() -> Self {
        Self::at(Address::default(), 1)
    }

    fn at(address: Address, session: u32) -> Self {
        let mut browser = Self {
            state: State::new("https://example.org/".into(), session),
            history: vec![address],
            position: 0,
            overwritten: Vec::new(),
            is_asking: false,
            downloads: Vec::new(),
            views_entered: 0,
            pending: Vec::new(),
        };
        browser.go(0);
        browser
    }

    pub fn reloaded(&self) -> Self {
        Self::at(self.address().clone(), 2)
    }

    /// Someone else's page, opened on this one's link.
    pub fn shared(&self) -> Self {
        let (fragment, bookmark) = (self.address().fragment.clone(), None);
        Self::at(Address { fragment, bookmark }, 3)
    }

    pub fn address(&self) -> &Address {
        &self.history[self.position]
    }

    /// Back and Forward.
    pub fn go(&mut self, distance: isize) {
        let position = self.position.saturating_add_signed(distance);
        self.position = position.min(self.history.len() - 1);
        let Address { fragment, bookmark } = self.address().clone();
        self.start(Action::Navigate(fragment, bookmark));
    }

    pub fn follow_link(&mut self, fragment: &str) {
        self.push(Address {
            fragment: fragment.into(),
            bookmark: None,
        });
        self.go(0);
    }

    /// Acts, and waits for all that follows.
    pub fn act(&mut self, action: impl Into<Action>) {
        self.start(action);
        self.settle();
    }

    pub fn start(&mut self, action: impl Into<Action>) {
        let effects = self.state.update(action.into());
        self.run(effects);
    }

    pub fn settle(&mut self) {
        while !self.pending.is_empty() {
            self.deliver(0);
        }
    }

    /// Lets the next event of one pending effect arrive.
    pub fn deliver(&mut self, index: usize) {
        let event = self.pending[index].1.pop_front().unwrap();
        self.pending.retain(|(_, events)| !events.is_empty());
        self.notify(event);
    }

    /// Ends a pending job as a dead worker or a rebuilt file does.
    pub fn fail(&mut self, index: usize) {
        if let Some(job) = self.pending[index].0 {
            let reply = Box::new(Reply::Failed("the file changed".into()));
            self.notify(Event::Replied(job, reply, None));
        }
    }

    pub fn answer(&mut self, agrees: bool) {
        assert!(std::mem::take(&mut self.is_asking), "nothing was asked");
        self.notify(Event::Answered(agrees));
    }

    pub fn serve(&mut self, files: &[DiskFile]) {
        self.notify(Event::Served(files.into()));
        self.settle();
    }

    pub fn paste(&mut self, text: &str) {
        self.act(Action::Paste(text.into()));
    }

    pub fn open(&mut self, name: &str) {
        self.act(Action::OpenFiles(vec![fixture(name)]));
    }

    /// Opens a file of several kernels, and goes on to the first.
    pub fn open_first_of(&mut self, name: &str) {
        self.open(name);
        self.act(Action::ShowView(View::Descriptor));
    }

    /// Types over a field's raw value, key by key, and stays in its input.
    pub fn type_in(&mut self, field: &str, text: &str) {
        let input = Input::Raw(self.descriptor().slot(field).unwrap());
        for end in 1..=text.len() {
            self.start(Edit::Type {
                input: input.clone(),
                text: text[..end].into(),
                continues: end > 1,
            });
        }
    }

    /// What an export puts on the clipboard.
    pub fn copied(&mut self, export: Export) -> String {
        let mut effects = self.state.update(Action::Copy(export)).into_iter();
        let text = effects.find_map(|effect| match effect {
            Effect::Copy(_, text) => Some(text),
            _ => None,
        });
        text.expect("something was copied")
    }

    pub fn document(&self) -> &Document {
        self.state.visible().expect("a descriptor is on screen")
    }

    pub fn descriptor(&self) -> &Rc<Descriptor> {
        self.document().current()
    }

    pub fn sgprs(&self) -> u64 {
        self.descriptor().get(SGPRS).unwrap()
    }

    pub fn titles(&self) -> Vec<&str> {
        let builds = self.state.workspace.library.builds();
        let files = builds.flat_map(|build| build.engine.files());
        files
            .filter(|file| file.has_descriptors())
            .map(|file| file.name())
            .collect()
    }

    fn notify(&mut self, event: Event) {
        let effects = self.state.notify(event);
        self.run(effects);
    }

    fn push(&mut self, address: Address) {
        self.position += 1;
        self.overwritten.extend(self.history.drain(self.position..));
        self.history.push(address);
    }

    fn later(&mut self, event: Event) {
        self.pending.push((None, [event].into()));
    }

    fn run(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::StartJob { id, job, input } => {
                    let events = worker::replies(job, &input).into_iter().map(|reply| {
                        let blob = matches!(reply, Reply::Blob).then(|| Handle::new(()));
                        Event::Replied(id, Box::new(reply), blob)
                    });
                    self.pending.push((Some(id), events.collect()));
                }
                Effect::EndJob(id) => self.pending.retain(|(job, _)| *job != Some(id)),
                Effect::FetchExample(example) => {
                    self.later(Event::ExampleFetched(example, Ok(files_of(example))));
                }
                Effect::IndexNames(file, names) => {
                    names.iter().for_each(|name| name.prepare());
                    self.later(Event::NamesIndexed(file));
                }
                Effect::Pause => self.later(Event::Paused),
                Effect::PushAddress(address) => self.push(address),
                Effect::ReplaceAddress(address) => self.history[self.position] = address,
                Effect::Download(name, _) => self.downloads.push(name),
                Effect::EnterView => self.views_entered += 1,
                Effect::Ask(_) => {
                    assert!(!self.is_asking, "one question at a time");
                    self.is_asking = true;
                }
                _ => {}
            }
        }
    }
}

fn files_of(example: &Example) -> Vec<DiskFile> {
    example.files().iter().map(|name| fixture(name)).collect()
}
