//! The formats around code objects, one to a file, and the choice among them.
//!
//! A reader never calls another for what is nested in it. It returns a task, which comes back through [`run`].

mod archive;
mod bundle;
mod coff;
mod compressed;
mod entries;
mod host;
mod kpack;
mod offload;
mod raw;
mod section;
mod sequence;
mod zip;

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use kdscope_model::limits;

use super::context::Context;
use super::magic::{MAGIC_BYTES, Magic, SPIRV, describe_other};
use super::notice::NoticeKind;
use super::region::{Parsed, Region};
use super::task::{Node, Position, Task};

/// Runs one task, and returns what takes its place.
pub(super) fn run(task: &Task, region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    if region.depth > limits::NESTING {
        let message = format!(
            "containers are nested more than {} deep, which is the limit",
            limits::NESTING
        );
        return Err(region.fail(0, message));
    }
    match task {
        Task::File => file(region, context),
        Task::Entry => entry(region, context),
        Task::Image { for_amd } => match (Magic::of(ends(region)?), for_amd) {
            (None, true) => {
                Err(region.fail(0, "damaged: this entry does not start like a code object"))
            }
            (Some(Magic::HostElf | Magic::DamagedElf), true) => {
                let message = "damaged: this entry is listed as AMDGPU code, but its ELF header says otherwise";
                let notice = region.notice(NoticeKind::Unreadable, 0, message);
                Ok(vec![notice.into(), Node::search(region.clone())])
            }
            (None | Some(Magic::HostElf | Magic::Foreign(_)), false)
            | (Some(Magic::Bitcode | Magic::Spirv), false) => Ok(vec![Node::no_code(
                region,
                "this is code for another kind of device; open a build for an AMD GPU",
            )]),
            _ => entry(region, context),
        },
        Task::Sequence(position) => sequence::next(region, *position, context),
        Task::Search(position) => sequence::search(region, *position),
        Task::Members(names) => archive::members(region, names),
        Task::Frames(frames) => kpack::frame(region, frames),
        Task::Member(member) => zip::member(region, member),
        Task::Unpack {
            layer,
            wanted,
            open_ended,
        } => compressed::read(region, layer, wanted, *open_ended, context),
        Task::Revisit => match Magic::of(ends(region)?) {
            Some(Magic::CodeObject) => Ok(sequence::code_object(region, context)?.0),
            _ => file(region, context),
        },
    }
}

/// Enough of a code object's end for its section table.
const TAIL: u64 = 8 << 10;

/// The first bytes of what is probably a code object.
///
/// Its last bytes are asked for too. They hold its section table and touch the next entry, so one request can serve both.
fn ends(region: &Region) -> Parsed<&[u8]> {
    if region.available(0).is_empty() {
        let tail = TAIL.min(region.len());
        region.want([
            (0, MAGIC_BYTES.min(region.len())),
            (region.len() - tail, tail),
        ])?;
    }
    region.head(MAGIC_BYTES)
}

fn file(region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    if region.len() == 0 {
        return Ok(vec![Node::no_code(region, "the file is empty")]);
    }
    let head = region.head(MAGIC_BYTES)?;
    // The two-byte magics of PE and COFF are also plausible LDS sizes.
    if let None | Some(Magic::Pe | Magic::Coff) = Magic::of(head)
        && (Magic::of(head).is_none() || region.len() <= 64)
        && let Some(layout) = raw::layout_for(region, context.raw_layout)?
    {
        return raw::descriptors(region, layout, context.detail);
    }
    context.if_empty = describe_other(head).into();
    entry(region, context)
}

fn entry(region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    match Magic::of(ends(region)?) {
        Some(
            Magic::CodeObject | Magic::Bundle | Magic::CompressedBundle | Magic::OffloadBinary,
        ) => sequence::next(region, Position::default(), context),
        Some(magic @ (Magic::HostElf | Magic::Pe | Magic::Coff)) => {
            host::read(region, magic, context)
        }
        Some(Magic::Archive) => Ok(archive::open(region, context)),
        Some(Magic::Zip) => zip::open(region, context),
        Some(Magic::Kpack) => kpack::open(region),
        Some(Magic::DamagedElf) => {
            let notice = region.notice(
                NoticeKind::Unreadable,
                0,
                "damaged: its ELF header is wrong",
            );
            Ok(vec![notice.into(), Node::search(region.clone())])
        }
        Some(Magic::Bitcode) => Ok(vec![Node::code_elsewhere(
            region,
            "LLVM bitcode has no descriptors until the device link; open the linked library or program",
        )]),
        Some(Magic::Spirv) => Ok(vec![Node::code_elsewhere(region, SPIRV)]),
        Some(Magic::Foreign(message)) => Ok(vec![Node::no_code(region, message)]),
        None => Ok(vec![Node::search(region.clone())]),
    }
}
