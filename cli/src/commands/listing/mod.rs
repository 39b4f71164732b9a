//! `show --code`: each selected kernel's instructions.

mod text;

use std::io::Write;
use std::sync::{Arc, mpsc};

use anyhow::{Result, bail, ensure};
use kdscope_binary::Lister;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::Omission;
use kdscope_report::{JsonLine, Keys};

use super::{Status, title};
use crate::input::{Hit, Inputs};
use crate::{Output, pool, say};

/// Each thread decodes anew what kernels have in common, which pays only for this much code.
const CODE_BYTES_PER_THREAD: usize = 64 << 10;
/// A listing is far larger than its code, so a thread may be only this many ahead of the output.
const LISTINGS_AHEAD: usize = 4;

/// One kernel's output.
struct Rendered {
    /// `None` if it has no listing.
    text: Option<Vec<u8>>,
    /// What the text does not say itself.
    omissions: Vec<Omission>,
}

pub fn run(inputs: &mut Inputs, is_json: bool, out: &mut Output) -> Result<Status> {
    let (mut listed, mut without) = (0, Vec::new());
    inputs.walk(
        |_| (),
        |hit, ()| {
            let Some(kernels) = hit.kernels_from_first() else {
                return Ok(true);
            };
            render_each(hit, &kernels, is_json, |descriptor, rendered| {
                for omission in &rendered.omissions {
                    let (input, title) = (&hit.input.name, title(descriptor));
                    say(format_args!("{input}: {title}: {omission}"));
                }
                match rendered.text {
                    None if rendered.omissions.is_empty() => without.push(title(descriptor)),
                    None => {}
                    Some(text) => {
                        out.write_all(if listed > 0 && !is_json { b"\n" } else { b"" })?;
                        listed += 1;
                        out.write_all(&text)?;
                    }
                }
                Ok(!out.get_ref().is_closed)
            })
        },
    )?;
    let input = inputs.input();
    ensure!(
        listed > 0,
        "{}: there is no machine code to list; only a code object, a library or assembly has it",
        input.name
    );
    for title in without {
        say(format_args!("{}: {title}: no code was found", input.name));
    }
    Ok(Status::Fine)
}

/// Deals the kernels of one code object or text out to threads, and calls `print` in their order while it returns true.
///
/// The threads are its own, because they wait for the output, and the pool has the next code objects to read.
fn render_each(
    home: Hit,
    kernels: &[(usize, &Descriptor)],
    is_json: bool,
    mut print: impl FnMut(&Descriptor, Rendered) -> Result<bool>,
) -> Result<bool> {
    let size = home.object().map_or(0, |object| object.code_size());
    let most = pool::get().current_num_threads().min(kernels.len());
    let threads = size.div_ceil(CODE_BYTES_PER_THREAD).clamp(1, most);
    std::thread::scope(|scope| {
        let start = |first| {
            let (sender, results) = mpsc::sync_channel(LISTINGS_AHEAD);
            scope.spawn(move || {
                let mut lister = home.object().map(|object| object.lister());
                if let Some(lister) = &mut lister {
                    lister.adds_details = kernels.len() == 1 && !is_json;
                }
                let mut own = kernels.iter().skip(first).step_by(threads);
                own.all(|&kernel| {
                    sender
                        .send(render(home, &mut lister, kernel, is_json))
                        .is_ok()
                })
            });
            results
        };
        let results = Vec::from_iter((0..threads).map(start));
        for (&(_, descriptor), results) in kernels.iter().zip(results.iter().cycle()) {
            let Ok(rendered) = results.recv() else {
                bail!("{} could not be listed", title(descriptor));
            };
            if !print(descriptor, rendered)? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

fn render(
    home: Hit,
    lister: &mut Option<Lister>,
    (index, descriptor): (usize, &Descriptor),
    is_json: bool,
) -> Rendered {
    let extras = descriptor.code_extras();
    let listing = match lister {
        Some(lister) => lister.list(index).map(Arc::new),
        None => extras.and_then(|it| it.listing.clone()),
    };
    let (text, omissions) = match listing {
        None => (
            None,
            Vec::from_iter(extras.and_then(|it| it.figures?.omission())),
        ),
        Some(listing) if is_json => {
            let (mut json, mut line) = (JsonLine::new(Keys::Show), String::new());
            (json.file, json.place) = (Some(&**home.file), home.place());
            (json.notes, json.listing) = (home.input.notes(), Some(&*listing));
            json.write(&mut line, descriptor);
            (Some((line + "\n").into()), listing.omissions.clone())
        }
        Some(listing) => (Some(text::of(descriptor, &listing)), Vec::new()),
    };
    Rendered { text, omissions }
}
