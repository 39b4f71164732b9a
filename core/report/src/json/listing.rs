//! The keys that `show --code --json` adds.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::listing::{self, Line, Listing, Spill};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Keys<'a> {
    instructions: Vec<Instruction<'a>>,
    loops: Vec<Loop>,
}

#[derive(Serialize)]
struct Instruction<'a> {
    offset: Option<i64>,
    address: Option<u64>,
    bytes: Option<String>,
    text: &'a str,
    live_vgprs: Option<u16>,
    loop_depth: u32,
    spill: Option<&'static str>,
    file: Option<&'a str>,
    line: Option<u32>,
}

#[derive(Serialize)]
struct Loop {
    /// Assembly has no offsets, so there it is the number of a line.
    header: Option<i64>,
    depth: u32,
    instructions: u32,
    spills: Option<u32>,
    reloads: Option<u32>,
    peak_vgprs: Option<u16>,
}

impl<'a> Keys<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let one_loop = |own: &listing::Loop| {
            let header = &listing.lines[own.header];
            Loop {
                header: header.offset.or(header.number.map(i64::from)),
                depth: own.depth,
                instructions: own.instructions,
                spills: own.spills,
                reloads: own.reloads,
                peak_vgprs: own.peak_vgprs,
            }
        };
        Self {
            instructions: listing.lines.iter().map(Instruction::of).collect(),
            loops: listing.loops.iter().map(one_loop).collect(),
        }
    }
}

impl<'a> Instruction<'a> {
    fn of(line: &'a Line) -> Self {
        Self {
            offset: line.offset,
            address: line.address,
            bytes: (!line.bytes.is_empty()).then(|| base16ct::lower::encode_string(&line.bytes)),
            text: &line.text,
            live_vgprs: line.live_vgprs,
            loop_depth: line.loop_depth,
            spill: line.spill.map(|way| match way {
                Spill::Store => "store",
                Spill::Load => "load",
            }),
            file: line.source().and_then(|it| it.file.as_deref()),
            line: line.number.or(line.source().and_then(|it| it.line)),
        }
    }
}
