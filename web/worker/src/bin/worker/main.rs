//! The web worker. It takes one job at a time; the page cancels by ending it.

mod file;
mod kernels;
mod list;

use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use js_sys::{Math, Promise, Uint8Array, WebAssembly};
use kdscope_core::text;
use kdscope_worker::{Checksums, Job, Reply, wire};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use file::File;

/// The error is a message for the user.
type Outcome<T = ()> = Result<T, String>;

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn main() {
    EventListener::new(&scope(), "message", |event| {
        let request = event.unchecked_ref::<MessageEvent>().data();
        wasm_bindgen_futures::spawn_local(async move {
            reply(
                run(&request)
                    .await
                    .map_or_else(Reply::Failed, |()| Reply::Done),
            );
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

async fn run(request: &JsValue) -> Outcome {
    let ((job, is_same_file, checksums), blob) = wire::unpack::<(Job, bool, Checksums)>(request)
        .ok_or("the page and its worker are of different versions; reload the page")?;
    if !is_same_file {
        kernels::forget();
    }
    let file = File::new(blob.unchecked_into(), checksums);
    file.check_ends().await?;
    match job {
        Job::ReadText(options) => reply(Reply::Text(text::read(&file.text()?, &options))),
        Job::Reassemble(before) => {
            let after = text::reassemble(&file.text()?, &before);
            reply(Reply::Reassembled(after.map(Box::new)));
        }
        Job::List => list::run(&file).await?,
        Job::Checksum => reply(Reply::Checksums(file.checksums().await?)),
        Job::Kernel(kernel) => kernels::describe(&file, &kernel).await?,
        Job::PatchFile(edits) => kernels::patch_file(&file, &edits).await?,
        Job::PatchObject(location, edits) => {
            kernels::patch_object(&file, &location, &edits).await?
        }
    }
    Ok(())
}

fn signal(text: &str) {
    scope()
        .post_message(&text.into())
        .expect("a string can be posted");
}

fn reply(reply: Reply) {
    reply_with(reply, &JsValue::NULL);
}

fn reply_with(reply: Reply, attachment: &JsValue) {
    let memory = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>();
    let memory = memory
        .buffer()
        .unchecked_into::<js_sys::ArrayBuffer>()
        .byte_length();
    let message = wire::pack(&(reply, u64::from(memory)), attachment);
    let buffer = message.get(0).unchecked_into::<Uint8Array>().buffer();
    let posted = scope().post_message_with_transfer(&message, &js_sys::Array::of1(&buffer));
    posted.expect("bytes and blobs can be posted");
}
