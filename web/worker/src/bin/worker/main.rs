//! The web worker that reads files and text.

mod kernels;
mod read;

use file::Outcome;
use kdscope_engine::launch_in;
use kdscope_model::limits;
use kdscope_model::listing::align;
use kdscope_protocol::{Job, Reply, read_text};
use kdscope_text as text;
use kdscope_worker::thread::{Request, file, post, save, serve};
use post::reply;

fn main() {
    serve(run);
}

async fn run(
    Request {
        job,
        file,
        is_same_file,
    }: Request,
) -> Outcome {
    if !is_same_file {
        kernels::forget();
    }
    match job {
        Job::ReadText(options) => reply(Reply::Text(read_text(&file.text().await?, options))),
        Job::Reassemble(before) => {
            let after = text::reassemble(&file.text().await?, &before);
            reply(Reply::Reassembled(after.map(Box::new)));
        }
        Job::Read(job) => read::run(&file, job).await?,
        Job::ReadLaunch => {
            let bytes = file.head(limits::LAUNCH_FILE_BYTES).await?;
            reply(Reply::Launch(launch_in(&bytes).map(Box::new)));
        }
        Job::Checksum => reply(Reply::Checksums(file.checksums().await?)),
        Job::Kernel(kernel) => kernels::describe(&file, &kernel).await?,
        Job::Listing(kernel) => kernels::list(&file, &kernel).await?,
        Job::Stop(kernel, crashed) => kernels::find_stop(&file, &kernel, &crashed).await?,
        Job::Align([old, new]) => reply(Reply::Aligned(align([&old, &new]))),
        Job::ReadSource => reply(Reply::Source(file.text().await?)),
        Job::Save(wanted) => save(&file, wanted, |copy| copy).await?,
    }
    Ok(())
}
