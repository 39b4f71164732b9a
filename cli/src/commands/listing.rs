//! `show --code`: each selected kernel's instructions.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use kdscope_core::analysis::{self, LandmarkKind};
use kdscope_core::binary::Detail;
use kdscope_core::descriptor::{Citation, Descriptor, place_of, printable, words_of};

use super::{Status, title};
use crate::input::{Found, Input};
use crate::{Output, say};

pub fn run(input: &Input, out: &mut Output) -> Result<Status> {
    let (mut listed, mut without) = (0, Vec::new());
    input.walk(Detail::Full, |found| {
        match found {
            Found::Missing(name, object) => input.say_missing(name, object),
            Found::Descriptor(descriptor, home) => {
                let instructions = home.map(|(object, index)| object.instructions(index));
                match instructions.filter(|it| !it.is_empty()) {
                    None => without.push(title(descriptor)),
                    Some(instructions) => {
                        out.write_all(if listed > 0 { b"\n" } else { b"" })?;
                        listed += 1;
                        print(out, descriptor, &instructions)?;
                    }
                }
            }
        }
        Ok(!out.get_ref().is_closed)
    })?;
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
    for (sentence, _) in analysis::coverage(descriptor).gaps {
        writeln!(out, "; {sentence}")?;
    }
    let mut marks = analysis::landmarks(descriptor).into_iter().peekable();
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
