use std::io::Write;

use anyhow::Result;
use kdscope_engine::Depth;
use kdscope_link as link;

use super::Status;
use crate::args::{Link, Selection};
use crate::input::{self, Inputs};
use crate::{Output, say};

pub fn run(arguments: &Link, selection: &Selection, out: &mut Output) -> Result<Status> {
    let mut plan = input::plan(Depth::Checks, selection);
    plan.lists_code = true;
    let mut inputs = Inputs::one(&arguments.input, selection, plan)?;
    (inputs.shows_stop, inputs.tells_crash) = (selection.has_counter(), true);
    let mut selected = inputs.collect(true)?;
    inputs.ensure_one(&selected, "")?;
    let selected = selected.remove(0);
    let mut view = inputs.input().view(selected.descriptor);
    selected.listing.and_then(|it| view.add_code_at_stop(&it));
    let url = link::url(&arguments.site.base_url, &view)?;
    writeln!(out, "{url}")?;
    if link::is_local(&url) {
        out.flush()?;
        say(format_args!(
            "{} --base-url gives it another.",
            link::LOCAL_ADVICE
        ));
    }
    Ok(Status::Fine)
}
