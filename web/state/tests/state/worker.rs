//! Answers jobs as the worker does, from files in memory.

use kdscope_core::binary::{self, CodeObject, Detail, Item, Scan};
use kdscope_core::library::Summary;
use kdscope_core::text;
use kdscope_protocol::{Batch, Checked, Job, Object, Reply, Row, Save, Stage, check_code};
use kdscope_state::JobInput;

pub fn replies(job: Job, input: &JobInput) -> Vec<Reply> {
    let bytes = match input {
        JobInput::File(handle) => handle.get::<Vec<u8>>().unwrap(),
        JobInput::Text(text) => text.as_bytes(),
    };
    let text = || String::from_utf8_lossy(bytes);
    let size = Reply::Size(bytes.len() as u64);
    let mut replies = match job {
        Job::List if !bytes.is_empty() && !binary::is_binary(bytes) => vec![size, Reply::IsText],
        Job::ListMember if !binary::is_container(bytes) => Vec::new(),
        Job::List | Job::ListMember => [size].into_iter().chain(list(bytes)).collect(),
        Job::ReadCode(_) => {
            let scan = Scan::new(bytes.len() as u64, Detail::Full).with_code();
            let read = objects(scan, bytes).map(|(number, it)| vec![(number, check_code(it))]);
            read.map(|it| Reply::CodeRead(it, Vec::new())).collect()
        }
        Job::Kernel(kernel) => {
            let objects = binary::read(bytes).objects;
            let found = objects.iter().find_map(|object| kernel.find(object).ok());
            vec![Reply::Kernel(Box::new(found.unwrap().descriptor.clone()))]
        }
        Job::Instructions(kernel) => {
            let objects = binary::read(bytes).objects;
            let object = objects.iter().find(|object| kernel.find(object).is_ok());
            vec![Reply::Instructions(
                object.unwrap().instructions(kernel.index),
            )]
        }
        Job::ReadText(options) => vec![Reply::Text(text::read(&text(), &options))],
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

/// Its compressor never makes a bundle fit.
fn saved(save: Save, file: &[u8]) -> Vec<Reply> {
    let copy = save.write_back(file.len() as u64).unwrap();
    let mut copy = copy.with_compressor(|raw, _| raw.into());
    copy.scan().over(file).for_each(|item| copy.take(item));
    match copy.finish() {
        Ok(_) => vec![Reply::Saving(Stage::Copying(50)), Reply::Blob, Reply::Done],
        Err(error) => {
            let way_out = error.way_out().map(Reply::WayOut).into_iter();
            way_out.chain([Reply::Failed(error.to_string())]).collect()
        }
    }
}

fn objects(scan: Scan, file: &[u8]) -> impl Iterator<Item = (usize, CodeObject)> {
    let object = |item| match item {
        Item::Object(object) => Some(object),
        Item::Notice(_) => None,
    };
    scan.over(file).filter_map(object).enumerate()
}

/// A batch for each code object, so that the user can act between them.
fn list(file: &[u8]) -> Vec<Reply> {
    let (mut replies, mut names) = (Vec::new(), Vec::new());
    for item in Scan::new(file.len() as u64, Detail::Names).over(file) {
        let mut batch = Batch::default();
        match item {
            Item::Notice(notice) => batch.notices.push(notice),
            Item::Object(mut facts) => {
                let mut rows = Vec::new();
                for kernel in facts.kernels.drain(..) {
                    let (descriptor, name) = (&kernel.descriptor, &kernel.descriptor.facts.name);
                    if !names.contains(name) {
                        names.push(name.clone());
                        batch.names.push(name.clone());
                    }
                    let name = names.iter().position(|it| it == name).unwrap() as u32;
                    rows.push(Row::new(
                        name,
                        descriptor,
                        Summary::before_metadata(descriptor),
                    ));
                }
                batch.objects.push(Object { facts, rows });
            }
        }
        replies.push(Reply::Rows(batch));
    }
    let objects = objects(Scan::new(file.len() as u64, Detail::Full).abridged(), file);
    let checked = objects.map(|(number, object)| Checked::new(number, object));
    replies.extend([Reply::Listed, Reply::Checked(checked.collect(), Vec::new())]);
    replies
}
