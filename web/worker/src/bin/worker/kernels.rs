//! Jobs on kernels that a listing found: their full facts, and writing edits back.

use std::cell::RefCell;

use kdscope_core::binary::{
    CodeObject, Detail, Item, Kernel, Location, Patch, Piece, Scan, WriteError, pieces,
};
use kdscope_worker::{Edit, KernelRef, Reply};

use crate::file::{CHANGED, File};
use crate::{Outcome, reply, reply_with};

thread_local! {
    /// People step through the kernels of one code object, and it may take a decompression to get at.
    static LAST: RefCell<Option<CodeObject>> = const { RefCell::new(None) };
}

pub fn forget() {
    LAST.set(None);
}

async fn load(file: &File, location: &Location, detail: Detail) -> Outcome<CodeObject> {
    let mut outcome = Err(CHANGED.to_string());
    let scan = Scan::revisit(file.size(), detail, std::slice::from_ref(location));
    file.scan(scan, |items, _| {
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

fn find<'a>(object: &'a CodeObject, wanted: &KernelRef) -> Outcome<&'a Kernel> {
    let kernel = object.kernels.get(wanted.index);
    kernel
        .filter(|kernel| kernel.descriptor.bytes() == wanted.bytes)
        .ok_or_else(|| CHANGED.into())
}

pub async fn describe(file: &File, wanted: &KernelRef) -> Outcome {
    let mut object = match LAST.take().filter(|last| last.location == wanted.location) {
        Some(object) => object,
        None => load(file, &wanted.location, Detail::Full).await?,
    };
    let descriptor = find(&object, wanted)?.descriptor.clone();
    let kernels = std::mem::take(&mut object.kernels);
    reply(Reply::Kernel(descriptor.into(), object.clone().into()));
    object.kernels = kernels;
    LAST.set(Some(object));
    Ok(())
}

/// The changes that those of the edits that lie in `object` make to it.
fn patches(object: &CodeObject, edits: &[Edit]) -> Outcome<Vec<Patch>> {
    let own = edits
        .iter()
        .filter(|edit| edit.kernel.location == object.location);
    own.clone()
        .try_for_each(|edit| find(object, &edit.kernel).map(drop))?;
    object
        .patches(own.map(|edit| (edit.kernel.index, &edit.bytes[..])))
        .map_err(explain)
}

fn explain(error: WriteError) -> String {
    error.to_string()
}

pub async fn patch_file(file: &File, edits: &[Edit]) -> Outcome {
    let mut all = Vec::new();
    let mut done: Vec<&Location> = Vec::new();
    for location in edits.iter().map(|edit| &edit.kernel.location) {
        if !done.contains(&location) {
            done.push(location);
            let object = load(file, location, Detail::Names).await?;
            all.extend(
                location
                    .in_file(patches(&object, edits)?)
                    .map_err(explain)?,
            );
        }
    }
    reply_with(
        Reply::Blob,
        &file.copy(pieces(0..file.size(), all)).await?.into(),
    );
    Ok(())
}

pub async fn patch_object(file: &File, location: &Location, edits: &[Edit]) -> Outcome {
    let pieces = if location.is_compressed() {
        let object = load(file, location, Detail::Bytes).await?;
        vec![Piece::New(object.patched(&patches(&object, edits)?))]
    } else {
        let object = load(file, location, Detail::Names).await?;
        pieces(
            location.range.clone(),
            location
                .in_file(patches(&object, edits)?)
                .map_err(explain)?,
        )
    };
    reply_with(Reply::Blob, &file.copy(pieces).await?.into());
    Ok(())
}
