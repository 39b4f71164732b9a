//! `show --code`: each selected kernel's instructions.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use kdscope_model::descriptor::{Citation, Descriptor, place_of, printable, words_of};
use kdscope_present as present;
use kdscope_present::LandmarkKind;

use super::{Status, title};
use crate::input::{Inputs, Subject};
use crate::{Output, say};

pub fn run(inputs: &mut Inputs, out: &mut Output) -> Result<Status> {
    let (mut listed, mut without) = (0, Vec::new());
    // A listing is far larger than its code, so only one is made at a time.
    inputs.walk(
        |_| (),
        |hit, ()| {
            if let Subject::Descriptor(index, descriptor) = hit.subject {
                let instructions = hit.object().map(|object| object.instructions(index));
                match instructions.filter(|it| !it.is_empty()) {
                    None => without.push(title(descriptor)),
                    Some(instructions) => {
                        out.write_all(if listed > 0 { b"\n" } else { b"" })?;
                        listed += 1;
                        print(out, descriptor, &instructions)?;
                    }
                }
            }
            Ok(!out.get_ref().is_closed)
        },
    )?;
    let input = inputs.input();
    ensure!(
        listed > 0,
        "{}: there is no machine code to list; only a code object or a library has it",
        input.name
    );
    for title in without {
        say(format_args!("{}: {title}: no code was found", input.name));
    }
    Ok(Status::Fine)
}

fn print(out: &mut Output, descriptor: &Descriptor, instructions: &[Citation]) -> io::Result<()> {
    writeln!(out, "{}", title(descriptor))?;
    for (sentence, _) in present::coverage(descriptor).gaps {
        writeln!(out, "; {sentence}")?;
    }
    let mut marks = present::landmarks(descriptor).into_iter().peekable();
    for instruction in instructions {
        let mut remarks = Vec::new();
        while let Some(mark) = marks.next_if(|mark| mark.offset <= instruction.offset) {
            match mark.kind {
                LandmarkKind::Border => writeln!(out, "; {}", mark.label)?,
                _ => remarks.push(printable(&mark.label).into_owned()),
            }
        }
        let (place, words) = (place_of(instruction), words_of(instruction));
        match remarks.join("; ").as_str() {
            "" => writeln!(out, "{place:>8}  {words:17}  {}", instruction.text)?,
            remarks => writeln!(
                out,
                "{place:>8}  {words:17}  {:40} ; {remarks}",
                instruction.text
            )?,
        }
    }
    marks.try_for_each(|mark| writeln!(out, "; {}, at +{:#x}", mark.label, mark.offset))
}
