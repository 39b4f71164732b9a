//! The worker that has the compressor. The page starts it only to save into a compressed bundle.

use kdscope_patch::Attempt;
use kdscope_protocol::{Job, Reply, Stage};
use kdscope_worker::thread::post::reply;
use kdscope_worker::thread::{Request, save, serve};

fn main() {
    serve(async |Request { job, file, .. }| match job {
        Job::Save(wanted) => save(&file, wanted, |copy| copy.with_compressor(compress)).await,
        _ => Err("a fault in kdscope gave the compressor another kind of job".into()),
    });
}

fn compress(raw: &[u8], attempt: Attempt) -> Vec<u8> {
    let report = |done: usize| {
        let percent = Stage::percent(done as u64, raw.len() as u64);
        reply(Reply::Saving(Stage::Compressing(attempt, percent)));
    };
    report(0);
    let frame = kdscope_pack::zstd(raw, attempt.level, report);
    reply(Reply::Saving(Stage::Verifying));
    frame
}
