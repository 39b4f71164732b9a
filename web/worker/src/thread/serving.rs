//! A worker takes one job at a time; the page cancels by ending it.

use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use js_sys::{Array, Math, Promise};
use kdscope_protocol::{Checksums, Job, Reply};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;

use super::file::{File, Outcome};
use super::post::{reply, scope, signal};
use super::{Unpacked, rest};
use crate::{Source, wire};

pub struct Request {
    pub job: Job,
    pub file: File,
    /// Whether this worker's last job was on the same file.
    pub is_same_file: bool,
}

/// Tells the page that the worker is ready, and answers each request with `run`.
pub fn serve(run: impl AsyncFn(Request) -> Outcome + Copy + 'static) {
    std::panic::set_hook(Box::new(|panic| {
        reply(Reply::Failed(format!("a fault in kdscope, which {panic}")));
    }));
    EventListener::new(&scope(), "message", move |event| {
        let message = event.unchecked_ref::<MessageEvent>().data();
        if let Some(milliseconds) = message.as_f64() {
            return rest::ask(milliseconds as u32);
        }
        rest::ask(0);
        wasm_bindgen_futures::spawn_local(async move {
            let outcome = async { run(request(&message).await?).await };
            reply(outcome.await.map_or_else(Reply::Failed, |()| Reply::Done));
        });
    })
    .forget();
    Interval::new(1000, || signal("")).forget();

    let lock = format!("kdscope-worker-{}", Math::random().to_bits());
    let name = lock.clone();
    let hold = Closure::once_into_js(move || {
        signal(&name);
        Promise::new(&mut |_, _| {})
    });
    // Locks are granted later, or never; jobs need not wait for that.
    signal("");
    wire::request_lock(&lock, &hold);
}

async fn request(message: &JsValue) -> Outcome<Request> {
    let ((job, is_same_file, checksums), blobs) =
        wire::unpack::<(Job, bool, Checksums)>(message)
            .ok_or("the page and its worker are of different versions; reload the page")?;
    let blobs: Array = blobs.unchecked_into();
    let is_listed = !checksums.is_empty();
    let mut file = File::new(Source::from_message(blobs.get(0)), checksums);
    file.unpacked = Unpacked(blobs.get(1).unchecked_into());
    if is_listed {
        file.check_ends().await?;
    }
    Ok(Request {
        job,
        file,
        is_same_file,
    })
}
