//! Holds the state, and carries out its effects.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use js_sys::{Date, Math};
use kdscope_engine::Depth;
use kdscope_library::Name;
use kdscope_protocol::Job;
use kdscope_state::{Action, Contents, Effect, Event, Handle, JobId, JobInput, Shared, State};
use kdscope_worker::{JobFile, Running, Source};
use wasm_bindgen_futures::spawn_local;

use crate::browser::address::{self, AddressBar};
use crate::browser::{clipboard, crash, dom, download, files, server, site};
use crate::components;

/// Short enough to leave room for a keystroke in the same frame.
const INDEXING_MS: f64 = 6.0;
const PAUSE_MS: u32 = 300;
/// Reading the code of a file of this size keeps its worker for long.
const LARGE_FILE: u64 = 16_000_000;

#[derive(Clone)]
pub struct Runtime(Rc<Parts>);

struct Parts {
    state: RefCell<Shared<State>>,
    redraw: Box<dyn Fn()>,
    jobs: RefCell<BTreeMap<JobId, Running>>,
    address_bar: RefCell<AddressBar>,
    /// Work on elements that the next render may have to make first.
    after_render: RefCell<Vec<Box<dyn FnOnce()>>>,
}

impl Runtime {
    pub fn start(redraw: impl Fn() + 'static) -> Self {
        let session = (Math::random() * f64::from(u32::MAX)) as u32;
        let runtime = Self(Rc::new(Parts {
            state: RefCell::new(Shared::new(State::new(site::public_address(), session))),
            redraw: Box::new(redraw),
            jobs: RefCell::default(),
            address_bar: RefCell::default(),
            after_render: RefCell::default(),
        }));
        if let Some(token) = server::take_token() {
            // For static/start.js.
            dom::publish("served", "");
            let this = runtime.clone();
            spawn_local(server::watch(token, move |event| this.notify(event)));
        }
        address::catch_up();
        if let Some((link, listing)) = site::saved_listing() {
            runtime.apply(|state| state.update(Action::TakeSavedListing(link, listing)));
        }
        runtime.follow_address();
        // A link is shown without the worker, so it is fetched early only where input is expected.
        if runtime.state().visible().is_none() {
            kdscope_worker::warm_up(&worker_url());
        }
        runtime
    }

    pub fn state(&self) -> Shared<State> {
        self.0.state.borrow().clone()
    }

    pub fn update(&self, action: Action) {
        self.change(|state| state.update(action));
    }

    pub fn follow_address(&self) {
        self.0.address_bar.borrow_mut().forget_delayed();
        self.update(Action::Navigate(address::fragment(), address::bookmark()));
    }

    /// To be called before the present history entry is left.
    pub fn flush_address(&self) {
        self.0.address_bar.borrow_mut().flush();
    }

    pub fn rendered(&self) {
        self.0.after_render.take().into_iter().for_each(|it| it());
    }

    fn notify(&self, event: Event) {
        self.change(|state| state.notify(event));
    }

    /// News of a file's reading. A folder has too much of it to draw each piece.
    fn notify_quietly(&self, event: Event) {
        self.apply(|state| state.notify(event));
        if !self.state().is_paused() {
            (self.0.redraw)();
        }
    }

    fn notify_later(&self, event: impl Future<Output = Event> + 'static) {
        let this = self.clone();
        spawn_local(async move { this.notify(event.await) });
    }

    fn change(&self, change: impl FnOnce(&mut State) -> Vec<Effect>) {
        self.apply(change);
        (self.0.redraw)();
    }

    fn apply(&self, change: impl FnOnce(&mut State) -> Vec<Effect>) {
        let effects = change(self.0.state.borrow_mut().make_mut());
        effects.into_iter().for_each(|effect| self.run(effect));
    }

    fn run(&self, effect: Effect) {
        match effect {
            Effect::StartJob { id, job, input } => self.start_job(id, &job, &input),
            Effect::EndJob(id) => _ = self.0.jobs.borrow_mut().remove(&id),
            Effect::RestJob(id) => _ = self.0.jobs.borrow().get(&id).map(|it| it.rest(PAUSE_MS)),
            Effect::FetchExample(example) => self.notify_later(async move {
                Event::ExampleFetched(example, files::fetch_example(example).await)
            }),
            Effect::IndexNames(file, names) => {
                let this = self.clone();
                spawn_local(async move {
                    index(&names).await;
                    this.notify_quietly(Event::NamesIndexed(file));
                });
            }
            Effect::Pause => self.notify_later(async {
                TimeoutFuture::new(PAUSE_MS).await;
                Event::Paused
            }),
            Effect::PushAddress(address) => self.0.address_bar.borrow_mut().push(&address),
            Effect::ReplaceAddress(address) => self.0.address_bar.borrow_mut().replace(address),
            Effect::KeepLink(link) => crash::keep_link(&link),
            Effect::Ask(question) => {
                self.notify_later(async move { Event::Answered(gloo::dialogs::confirm(question)) });
            }
            Effect::Copy(export, text) => {
                self.flush_address();
                self.notify_later(async move {
                    match clipboard::write(&text).await {
                        Some(()) => Event::Copied(export),
                        None => Event::CopyRefused(text),
                    }
                });
            }
            Effect::Download(name, Contents::Bytes(bytes)) => download::bytes(&name, &bytes),
            Effect::Download(name, Contents::Blob(blob)) => {
                download::blob(&name, blob.get().expect("a job's handle holds its blob"));
            }
            Effect::ComposePage {
                name,
                fragment,
                listing,
            } => self.notify_later(async move {
                Event::PageComposed(
                    name,
                    site::single_page(&fragment, &listing)
                        .await
                        .map(Handle::new),
                )
            }),
            Effect::PickFiles => components::pick_files(),
            Effect::FocusPasteBox => self.after_render(components::focus_paste_box),
            Effect::TypeOnInPasteBox => self.after_render(components::type_on_in_paste_box),
            Effect::EnterView => self.after_render(components::enter_view),
            Effect::RevealField(bit) => self.after_render(move || components::reveal_field(bit)),
        }
    }

    fn after_render(&self, work: impl FnOnce() + 'static) {
        self.0.after_render.borrow_mut().push(Box::new(work));
    }

    fn start_job(&self, id: JobId, job: &Job, input: &JobInput) {
        let file = match input {
            JobInput::File(handle) => files::source(handle).clone(),
            JobInput::Text(text) => JobFile::new(Source::Blob(files::blob_of(text.as_bytes()))),
        };
        let (this, is_read) = (self.clone(), matches!(job, Job::Read(_)));
        let is_code = matches!(job, Job::Read(job) if job.depth() >= Depth::Checks);
        let url = match job.needs_compressor() {
            true => site::asset("packer_loader.js"),
            false => worker_url(),
        };
        let running = kdscope_worker::start(&url, job, &file, move |message| {
            if is_read {
                // For the benchmark.
                dom::publish("worker-memory", &message.memory.to_string());
            }
            let blob = message.blob.map(Handle::new);
            let event = Event::Replied(id, Box::new(message.reply), blob);
            match is_read {
                true => this.notify_quietly(event),
                false => this.notify(event),
            }
        });
        self.0.jobs.borrow_mut().insert(id, running);
        if is_code && file.source().size() > LARGE_FILE {
            // So that opening a kernel meanwhile need not wait for a worker to start.
            kdscope_worker::warm_up(&worker_url());
        }
    }
}

fn worker_url() -> String {
    site::asset("worker_loader.js")
}

async fn index(names: &[std::sync::Arc<Name>]) {
    let mut pause_at = 0.0;
    for name in names {
        if Date::now() >= pause_at {
            TimeoutFuture::new(0).await;
            pause_at = Date::now() + INDEXING_MS;
        }
        name.prepare();
    }
}
