//! Starts jobs, each on a worker of its own, and keeps finished workers for the next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use js_sys::Array;
use kdscope_protocol::{Checksums, Job, Reply};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, MessageEvent};

use crate::thread::Unpacked;
use crate::{Source, wire};

/// Seconds of silence before a worker counts as dead. One bundle or paste at its limit can keep it
/// from answering that long.
const PATIENCE: u32 = 90;
/// The same while it loads: a failed download of its wasm raises no event.
const PATIENCE_TO_START: u32 = 20;
/// Offline, WebKit fails to load the second of two workers that start at the same moment.
const MOST_STARTS: u32 = 3;
const IDLE_WORKERS: usize = 2;
/// Wasm memory never shrinks, so a worker that has grown past this is not kept.
const IDLE_MEMORY: u64 = 128 << 20;

const NO_START: &str = "the worker that reads files did not start; reload the page";
const DIED: &str =
    "the worker that reads files stopped, perhaps for lack of memory; open the file again";

thread_local! {
    static IDLE: RefCell<Vec<Rc<Worker>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
struct Worker {
    url: String,
    thread: RefCell<Option<(web_sys::Worker, [EventListener; 2], Interval)>>,
    /// Whether it is kept once its job is done.
    is_reused: Cell<bool>,
    is_ready: Cell<bool>,
    starts: Cell<u32>,
    silence: Cell<u32>,
    /// The request, until the worker is ready for it.
    unsent: Cell<Option<JsValue>>,
    /// What the worker may have cached results for.
    last_file: Cell<Option<Source>>,
    on_message: RefCell<Option<Callback>>,
}

type Callback = Rc<dyn Fn(Message)>;

/// A reply as the page gets it.
#[derive(Debug)]
pub struct Message {
    pub reply: Reply,
    /// The size of the worker's wasm memory in bytes.
    pub memory: u64,
    /// With `Reply::Blob`.
    pub blob: Option<Blob>,
}

/// What a job reads: a file or a text. Jobs on a file fail once it differs from when it was listed.
#[derive(Clone)]
pub struct JobFile {
    source: Source,
    checksums: Rc<RefCell<Checksums>>,
    unpacked: Unpacked,
}

impl JobFile {
    pub fn new(source: Source) -> Self {
        let checksums = Rc::default();
        Self {
            source,
            checksums,
            unpacked: Unpacked::default(),
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }
}

/// A job under way. Dropping it cancels the job, and no reply follows.
pub struct Running {
    worker: Rc<Worker>,
    callback: Callback,
    _failure: Option<Timeout>,
}

/// Loads workers ahead of the first jobs: one lists a file while the other fetches metadata. `url`
/// is that of Trunk's `worker_loader.js`.
pub fn warm_up(url: &str) {
    IDLE.with_borrow_mut(|idle| {
        idle.retain(|worker| worker.is_alive());
        idle.resize_with(IDLE_WORKERS, || Worker::spawn(url));
    });
}

/// Starts a job. `on_message` is never called before this returns, and may start or drop jobs.
pub fn start(
    url: &str,
    job: &Job,
    file: &JobFile,
    on_message: impl Fn(Message) + 'static,
) -> Running {
    let idle = IDLE.with_borrow_mut(|idle| {
        idle.retain(|worker| worker.is_alive());
        let latest = idle.iter().rposition(|worker| worker.url == url);
        latest.map(|place| idle.remove(place))
    });
    let worker = idle.unwrap_or_else(|| Worker::spawn(url));
    let (checksums, unpacked) = (file.checksums.clone(), file.unpacked.clone());
    let callback: Callback = Rc::new(move |message: Message| match message.reply {
        Reply::Checksums(known) => *checksums.borrow_mut() = known,
        Reply::Unpacked(start) => message
            .blob
            .iter()
            .for_each(|it| unpacked.insert(start, it)),
        _ => on_message(message),
    });
    // An idle compressor would take the place of a reader.
    worker.is_reused.set(!job.needs_compressor());
    worker.on_message.replace(Some(callback.clone()));
    let last_file = worker.last_file.replace(Some(file.source.clone()));
    let is_same_file = last_file.as_ref() == Some(&file.source);
    let request = (job, is_same_file, &*file.checksums.borrow());
    let request = wire::pack(
        &request,
        &Array::of2(&file.source.to_message(), &file.unpacked.0),
    );
    worker.unsent.set(Some(request.into()));
    worker.send();
    let failure = (!worker.is_alive()).then(|| {
        let worker = worker.clone();
        Timeout::new(0, move || worker.fail(NO_START))
    });
    Running {
        worker,
        callback,
        _failure: failure,
    }
}

impl Running {
    /// Asks the job to stand still for this long, when it next reads.
    pub fn rest(&self, milliseconds: u32) {
        self.worker.post(|| Some(milliseconds.into()));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // A worker that finished this job may be on another by now.
        let is_this_job = |callback: &mut Callback| Rc::ptr_eq(callback, &self.callback);
        if self
            .worker
            .on_message
            .borrow_mut()
            .take_if(is_this_job)
            .is_some()
        {
            self.worker.stop();
        }
    }
}

impl Worker {
    fn spawn(url: &str) -> Rc<Self> {
        let worker = Rc::new(Self {
            url: url.into(),
            ..Self::default()
        });
        worker.start_thread();
        worker
    }

    fn start_thread(self: &Rc<Self>) {
        self.starts.set(self.starts.get() + 1);
        let thread = web_sys::Worker::new(&self.url).ok().map(|thread| {
            let listen = |name, handle: fn(Rc<Self>, JsValue)| {
                let this = Rc::downgrade(self);
                EventListener::new(&thread, name, move |event| {
                    let data = event.dyn_ref().map_or(JsValue::NULL, MessageEvent::data);
                    this.upgrade()
                        .into_iter()
                        .for_each(|this| handle(this, data.clone()));
                })
            };
            let listeners = [
                listen("message", Self::receive),
                listen("error", |this, _| this.take_error()),
            ];
            let this = Rc::downgrade(self);
            let watchdog = Interval::new(1000, move || {
                this.upgrade().into_iter().for_each(Self::tick)
            });
            (thread, listeners, watchdog)
        });
        if let Some((failed, ..)) = self.thread.replace(thread) {
            failed.terminate();
        }
    }

    fn take_error(self: Rc<Self>) {
        if !self.is_ready.get() && self.starts.get() < MOST_STARTS {
            self.start_thread();
            if self.is_alive() {
                return;
            }
        }
        self.lose();
    }

    fn is_alive(&self) -> bool {
        self.thread.borrow().is_some()
    }

    fn send(&self) {
        self.post(|| self.unsent.take());
    }

    /// Does nothing until the worker is ready.
    fn post(&self, message: impl FnOnce() -> Option<JsValue>) {
        if let (true, Some((thread, ..))) = (self.is_ready.get(), &*self.thread.borrow())
            && let Some(message) = message()
        {
            thread
                .post_message(&message)
                .expect("bytes and blobs can be posted");
        }
    }

    /// Ticks are counted, not clock time, so that a laptop's sleep is no silence.
    fn tick(self: Rc<Self>) {
        self.silence.set(self.silence.get() + 1);
        if self.silence.get()
            > if self.is_ready.get() {
                PATIENCE
            } else {
                PATIENCE_TO_START
            }
        {
            self.lose();
        }
    }

    fn receive(self: Rc<Self>, data: JsValue) {
        self.silence.set(0);
        if let Some(lock) = data.as_string() {
            if !lock.is_empty() {
                // A worker that the browser ends raises no event, but it does let go of its lock.
                let this = Rc::downgrade(&self);
                wire::request_lock(
                    &lock,
                    &Closure::once_into_js(move || {
                        this.upgrade().into_iter().for_each(|this| this.lose())
                    }),
                );
            }
            self.is_ready.set(true);
            return self.send();
        }
        let Some(((reply, memory), attachment)) = wire::unpack(&data) else {
            return self.fail("the page and its worker are of different versions; reload the page");
        };
        let callback = match reply {
            Reply::Done | Reply::Failed(_) => self.on_message.take(),
            _ => self.on_message.borrow().clone(),
        };
        match reply {
            Reply::Done
                if self.is_reused.get()
                    && memory <= IDLE_MEMORY
                    && IDLE.with_borrow(Vec::len) < IDLE_WORKERS =>
            {
                IDLE.with_borrow_mut(|idle| idle.push(self.clone()));
            }
            // A blob outlives the worker that made it.
            Reply::Done | Reply::Failed(_) => self.stop(),
            _ => {}
        }
        if let Some(callback) = callback {
            callback(Message {
                reply,
                memory,
                blob: attachment.dyn_into().ok(),
            });
        }
    }

    fn stop(&self) {
        if let Some((thread, ..)) = self.thread.take() {
            thread.terminate();
        }
    }

    fn lose(&self) {
        self.fail(if self.is_ready.get() { DIED } else { NO_START });
    }

    fn fail(&self, cause: &str) {
        self.stop();
        if let Some(callback) = self.on_message.take() {
            callback(Message {
                reply: Reply::Failed(cause.into()),
                memory: 0,
                blob: None,
            });
        }
    }
}
