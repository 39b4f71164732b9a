use std::io::Write;

use anyhow::Result;
use kdscope_core::binary::Detail;
use kdscope_core::link::{self, View};

use super::Status;
use crate::Output;
use crate::args::{Link, Selection};
use crate::input::{Content, Input};

pub fn run(arguments: &Link, selection: &Selection, out: &mut Output) -> Result<Status> {
    let input = Input::open(&arguments.input, selection)?;
    let (mut selected, _) = input.collect(Detail::Full)?;
    input.ensure_one(&selected, "")?;
    let descriptor = selected.remove(0).descriptor;
    let view = match input.content {
        Content::Link(mut view) => {
            view.descriptor = descriptor;
            *view
        }
        _ => View::new(descriptor),
    };
    let page = arguments.base_url.split('#').next().unwrap_or_default();
    writeln!(out, "{page}#{}", link::encode(&view)?)?;
    Ok(Status::Fine)
}
