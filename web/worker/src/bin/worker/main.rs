//! The web worker that reads files and text.

mod kernels;
mod list;

use kdscope_core::text;
use kdscope_protocol::{Job, Reply};
use kdscope_worker::thread::{Request, file, post, save, serve};

use file::Outcome;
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
        Job::ReadText(options) => reply(Reply::Text(text::read(&file.text()?, &options))),
        Job::Reassemble(before) => {
            let after = text::reassemble(&file.text()?, &before);
            reply(Reply::Reassembled(after.map(Box::new)));
        }
        Job::List => list::run(&file).await?,
        Job::ListMember => list::member(&file).await?,
        Job::ReadCode(objects) => list::read_code(&file, &objects).await?,
        Job::Checksum => reply(Reply::Checksums(file.checksums().await?)),
        Job::Kernel(kernel) => kernels::describe(&file, &kernel).await?,
        Job::Instructions(kernel) => kernels::list_instructions(&file, &kernel).await?,
        Job::Save(wanted) => save(&file, wanted, |copy| copy).await?,
    }
    Ok(())
}
