use std::io::Write;

use anyhow::Result;
use kdscope_core::binary::Detail;
use kdscope_core::link;

use super::Status;
use crate::args::{Link, Selection};
use crate::input::Input;
use crate::{Output, say};

pub fn run(arguments: &Link, selection: &Selection, out: &mut Output) -> Result<Status> {
    let input = Input::open(&arguments.input, selection)?.with_code();
    let (mut selected, _) = input.collect(Detail::Full)?;
    input.ensure_one(&selected, "")?;
    let view = input.view(selected.remove(0).descriptor);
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
