//! Jobs on kernels that a listing found: their full facts.

use std::cell::RefCell;

use kdscope_binary::{CodeObject, Detail, Item, Location, Scan};
use kdscope_model::crash::Miss;
use kdscope_model::descriptor::Descriptor;
use kdscope_patch::KernelRef;
use kdscope_protocol::Reply;

use crate::file::{CHANGED, File, Outcome};
use crate::post::reply;

thread_local! {
    /// People step through the kernels of one code object, and it may take a decompression to get
    /// at.
    static LAST: RefCell<Option<CodeObject>> = const { RefCell::new(None) };
}

pub fn forget() {
    LAST.set(None);
}

async fn load(file: &File, location: &Location) -> Outcome<CodeObject> {
    let mut outcome = Err(CHANGED.to_string());
    let scan = |size, wanted: &[_]| Scan::revisit(size, Detail::Full, wanted).with_debug_info();
    file.revisit(std::slice::from_ref(location), scan, |items| {
        for item in items {
            match item {
                Item::Object(object) => outcome = Ok(object),
                Item::Notice(notice) if outcome.is_err() => outcome = Err(notice.to_string()),
                Item::Notice(_) => {}
            }
        }
    })
    .await?;
    outcome
}

/// Replies with what `answer` makes of the kernel's code object.
async fn answer_on(
    file: &File,
    wanted: &KernelRef,
    answer: impl FnOnce(&mut CodeObject) -> Reply,
) -> Outcome {
    let mut object = match LAST.take().filter(|last| last.location == wanted.location) {
        Some(object) => object,
        None => load(file, &wanted.location).await?,
    };
    wanted.find(&object).map_err(|error| error.to_string())?;
    reply(answer(&mut object));
    LAST.set(Some(object));
    Ok(())
}

pub async fn describe(file: &File, wanted: &KernelRef) -> Outcome {
    answer_on(file, wanted, |object| {
        Reply::Kernel(object.described(wanted.index).into())
    })
    .await
}

pub async fn list(file: &File, wanted: &KernelRef) -> Outcome {
    answer_on(file, wanted, |object| {
        Reply::Listing(object.listing(wanted.index).map(|it| Box::new(it.into())))
    })
    .await
}

pub async fn find_stop(file: &File, wanted: &KernelRef, kernel: &Descriptor) -> Outcome {
    answer_on(file, wanted, |object| {
        let stop = object.stop(wanted.index, kernel);
        Reply::Stop(stop.unwrap_or(Err(Miss::Unplaced)).into())
    })
    .await
}
