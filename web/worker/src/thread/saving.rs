//! Writing edits into a copy.

use kdscope_binary::Member;
use kdscope_patch::{WriteBack, WriteError};
use kdscope_protocol::{Refusal, Reply, Save, Stage};

use super::file::{CHANGED, File, Outcome};
use super::post::{reply, reply_with};

/// `equip` may add a compressor.
pub async fn save(file: &File, wanted: Save, equip: fn(WriteBack) -> WriteBack) -> Outcome {
    let is_dry_run = wanted.is_dry_run;
    let file = match &wanted.member {
        Some(member) => &unpack(file, member).await?,
        None => file,
    };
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

async fn unpack(archive: &File, member: &Member) -> Outcome<File> {
    let raw = member.unpack(&archive.read_one(member.stored()).await?);
    File::of_bytes(&raw.ok_or(CHANGED)?).await
}

fn refuse(error: WriteError) -> String {
    if let Some(fallback) = error.fallback() {
        reply(Reply::Fallback(fallback));
    }
    error.to_string()
}
