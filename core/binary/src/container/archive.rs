//! Static archives: GNU, BSD and Windows `.lib`.

use alloc::vec;
use alloc::vec::Vec;

use kdscope_model::limits;
use object::archive::{Header, MAGIC, TERMINATOR};

use crate::context::Context;
use crate::region::{Parsed, Region, Stop, label_at, recover, text};
use crate::task::{LongNames, Node, Task};

const HEADER: u64 = size_of::<Header>() as u64;

pub(super) fn open(region: &Region, context: &mut Context) -> Vec<Node> {
    if region.depth == 0 {
        context.if_empty =
            "no member of this archive holds AMDGPU code; if it is a package, unpack it first"
                .into();
    }
    vec![Node::Todo(
        Task::Members(LongNames::default()),
        region.rest(MAGIC.len() as u64),
    )]
}

/// Reads the member at the start of `region`. After a damaged header, the rest is searched.
pub(super) fn members(region: &Region, names: &LongNames) -> Parsed<Vec<Node>> {
    if region.len() == 0 {
        return Ok(Vec::new());
    }
    Ok(recover(member(region, names))?
        .unwrap_or_else(|notice| vec![notice.into(), Node::search(region.clone())]))
}

fn decimal(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok()?.trim().parse().ok()
}

fn member(region: &Region, names: &LongNames) -> Result<Vec<Node>, Stop> {
    let header: &Header = region.record(0, "a member's header")?;
    let size = decimal(&header.size).filter(|_| header.terminator == TERMINATOR);
    let size =
        size.ok_or_else(|| region.fail(0, "damaged: a member's header should start here"))?;
    let mut data = region.part(HEADER, size, "a member")?;
    let mut names = names.clone();
    let name = match header.name.trim_ascii_end() {
        b"//" => {
            names = data.bytes(0, size, "the table of names")?.into();
            "//".into()
        }
        [b'/', digits @ ..] if let Some(offset) = decimal(digits) => {
            let name = text(label_at(&names, offset));
            name.lines().next().unwrap_or("member").into()
        }
        [b'#', b'1', b'/', digits @ ..] => {
            let length = decimal(digits).unwrap_or(0);
            let name = text(label_at(
                data.head(length.min(limits::LABEL_BYTES as u64))?,
                0,
            ));
            data = data.rest(length);
            name
        }
        name => text(name),
    };
    let rest = Node::Todo(
        Task::Members(names),
        region.rest(HEADER + size.next_multiple_of(2)),
    );
    let is_index = ["/", "//", "/SYM64/"].contains(&&*name)
        || name.starts_with("/<")
        || name.starts_with("__.SYMDEF");
    Ok(if is_index {
        vec![rest]
    } else {
        vec![Node::entry(data.named(name.trim_end_matches('/'))), rest]
    })
}
