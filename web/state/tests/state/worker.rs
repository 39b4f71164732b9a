//! Answers jobs as the worker does, from files in memory.

use kdscope_binary::{CodeObject, Detail, Item, Scan};
use kdscope_engine::{self as engine, Content};
use kdscope_model::listing::align;
use kdscope_patch::KernelRef;
use kdscope_protocol::{Job, Refusal, Reply, Save, Stage, read_text};
use kdscope_state::JobInput;
use kdscope_text as text;

pub fn replies(job: Job, input: &JobInput) -> Vec<Reply> {
    let bytes = match input {
        JobInput::File(handle) => handle.get::<Vec<u8>>().unwrap(),
        JobInput::Text(text) => text.as_bytes(),
    };
    let text = || engine::decode(bytes);
    let size = Reply::Size(bytes.len() as u64);
    let mut replies = match job {
        Job::Read(job) if job.content(bytes, bytes.len() as u64) == Some(Content::Text) => {
            let recorded = job.of_baseline(&text()).map(Reply::Reports);
            vec![size, recorded.unwrap_or(Reply::IsText(Some(text().into())))]
        }
        // A reply for each report, so that the user can act between them.
        Job::Read(job) => {
            let reports = job.reports(bytes).into_iter();
            [size]
                .into_iter()
                .chain(reports.map(|it| Reply::Reports(vec![it])))
                .collect()
        }
        Job::Kernel(kernel) => vec![Reply::Kernel(Box::new(
            home(bytes, &kernel).described(kernel.index),
        ))],
        Job::Listing(kernel) => vec![Reply::Listing(
            home(bytes, &kernel)
                .listing(kernel.index)
                .map(|it| Box::new(it.into())),
        )],
        Job::Stop(kernel, crashed) => {
            let stop = home(bytes, &kernel).stop(kernel.index, &crashed);
            vec![Reply::Stop(stop.unwrap().into())]
        }
        Job::ReadLaunch => vec![Reply::Launch(engine::launch_in(bytes).map(Box::new))],
        Job::Align([old, new]) => vec![Reply::Aligned(align([&old, &new]))],
        Job::ReadSource => vec![Reply::Source(text().into())],
        Job::ReadText(options) => vec![Reply::Text(read_text(&text(), options))],
        Job::Reassemble(before) => {
            let after = text::reassemble(&text(), &before);
            vec![Reply::Reassembled(after.map(Box::new))]
        }
        Job::Save(save) => return saved(save, bytes),
        Job::Checksum => Vec::new(),
    };
    replies.push(Reply::Done);
    replies
}

fn home(file: &[u8], kernel: &KernelRef) -> CodeObject {
    let scan = Scan::revisit(
        file.len() as u64,
        Detail::Full,
        std::slice::from_ref(&kernel.location),
    );
    let found = scan
        .with_debug_info()
        .over(file)
        .find_map(|item| match item {
            Item::Object(object) => Some(object),
            Item::Notice(_) => None,
        });
    found.unwrap()
}

/// Its compressor never makes a bundle fit.
fn saved(save: Save, file: &[u8]) -> Vec<Reply> {
    let is_dry_run = save.is_dry_run;
    let member = save.member.as_ref().map(|member| {
        let stored = member.stored();
        (member.unpack(&file[stored.start as usize..stored.end as usize])).unwrap()
    });
    let file = member.as_deref().unwrap_or(file);
    let copy = save.write_back(file.len() as u64).unwrap();
    let mut copy = copy.with_compressor(|raw, _| raw.into());
    copy.scan().over(file).for_each(|item| copy.take(item));
    if is_dry_run {
        return vec![Reply::Refusals(Refusal::all_of(copy).unwrap()), Reply::Done];
    }
    match copy.finish() {
        Ok(_) => vec![Reply::Saving(Stage::Copying(50)), Reply::Blob, Reply::Done],
        Err(error) => {
            let fallback = error.fallback().map(Reply::Fallback).into_iter();
            fallback.chain([Reply::Failed(error.to_string())]).collect()
        }
    }
}
