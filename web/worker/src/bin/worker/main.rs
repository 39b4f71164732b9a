//! The web worker. It takes one job at a time; the page cancels by ending it.

mod file;
mod kernels;
mod list;
mod post;

use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use js_sys::{Math, Promise};
use kdscope_core::binary::WriteBack;
use kdscope_core::text;
use kdscope_protocol::{Checksums, Job, Reply};
use kdscope_worker::wire;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;

use file::{File, Outcome};
use post::{reply, scope, signal};

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        reply(Reply::Failed(format!("a fault in kdscope, which {panic}")));
    }));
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
        Job::Instructions(kernel) => kernels::list_instructions(&file, &kernel).await?,
        Job::PatchFile(edits) => {
            let copy = WriteBack::file(file.size(), edits).map_err(|error| error.to_string())?;
            kernels::write_back(&file, copy).await?;
        }
        Job::PatchObject(location, edits) => {
            let copy = WriteBack::code_object(file.size(), location, edits);
            kernels::write_back(&file, copy).await?;
        }
    }
    Ok(())
}
