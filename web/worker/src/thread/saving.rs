//! Writing edits into a copy.

use kdscope_patch::{WriteBack, WriteError};
use kdscope_protocol::{Refusal, Reply, Save, Stage};

use super::file::{File, Outcome};
use super::post::{reply, reply_with};

/// `equip` may add a compressor.
pub async fn save(file: &File, wanted: Save, equip: fn(WriteBack) -> WriteBack) -> Outcome {
    let is_dry_run = wanted.is_dry_run;
    let mut copy = equip(wanted.write_back(file.size()).map_err(refuse)?);
    file.scan(copy.scan(), |items, _| {
        items.into_iter().for_each(|item| copy.take(item))
    })
    .await?;
    if is_dry_run {
        reply(Reply::Refusals(Refusal::all_of(copy).map_err(refuse)?));
        return Ok(());
    }
    let pieces = copy.finish().map_err(refuse)?;
    let report = |done, all| reply(Reply::Saving(Stage::Copying(Stage::percent(done, all))));
    reply_with(Reply::Blob, &file.copy(pieces, report).await?.into());
    Ok(())
}

fn refuse(error: WriteError) -> String {
    if let Some(fallback) = error.fallback() {
        reply(Reply::Fallback(fallback));
    }
    error.to_string()
}
