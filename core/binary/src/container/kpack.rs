//! ROCm's kpack archives, and the references that host libraries keep to them.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use kdscope_model::limits;
use kdscope_model::metadata::Tree;

use super::entries::{Entries, labelled};
use crate::NoticeKind;
use crate::location::Method;
use crate::msgpack::Value;
use crate::region::{Parsed, Region};
use crate::task::{KpackFrames, KpackIndex, Node, Task};

fn listed(index: &KpackIndex, ordinal: u64) -> Option<(&str, u64)> {
    let (_, name, size) = &index[index.binary_search_by_key(&ordinal, |entry| entry.0).ok()?];
    Some((name, *size))
}

pub(super) fn open(region: &Region) -> Parsed<Vec<Node>> {
    let version = region.integer(4, 4, "the kpack header")?;
    if version != 1 {
        return Err(region.fail(
            4,
            format!("kpack version {version} is unknown; 1 can be read"),
        ));
    }
    let at = region.integer(8, 8, "the kpack header")?;
    let bytes = region.bytes(
        at,
        region.len().saturating_sub(at).max(1),
        "the kpack index",
    )?;
    let damaged = |cause: &str| region.fail(at, format!("the kpack index is damaged: {cause}"));
    let root = Value::parse(bytes).ok_or_else(|| damaged("it is not MessagePack"))?;
    let index = index(root).ok_or_else(|| damaged("it has no table of contents"))?;
    region.check_count(index.len() as u64, "code objects")?;
    if index.is_empty() {
        return Ok(vec![Node::no_code(
            region,
            "this kpack archive lists no code objects",
        )]);
    }
    match root
        .get("compression_scheme")
        .and_then(Value::text)
        .unwrap_or("none")
    {
        "none" => {
            let mut entries = Entries::of(region);
            let (mut stored, mut is_complete) = (0, true);
            for (ordinal, blob) in (0..).zip(root.get("blobs").into_iter().flat_map(Value::items)) {
                let field = |key, position| {
                    blob.get(key)
                        .or_else(|| blob.items().nth(position))?
                        .integer()
                };
                match (
                    listed(&index, ordinal),
                    field("offset", 0),
                    field("size", 1),
                ) {
                    (Some((name, _)), Some(offset), Some(size)) => {
                        entries.add(name, offset, size, |entry| labelled("", entry))?;
                        stored += 1;
                    }
                    (None, ..) => is_complete = false,
                    _ => {}
                }
            }
            entries
                .nodes
                .extend((!is_complete).then(|| unlisted(region)));
            entries.nodes.extend(unstored(region, index.len() - stored));
            Ok(entries.nodes)
        }
        "zstd-per-kernel" => {
            let start = root
                .get("zstd_offset")
                .and_then(Value::integer)
                .ok_or_else(|| damaged("it has no zstd_offset"))?;
            let count = region.integer(start, 4, "the number of frames")?;
            region.check_count(count, "frames")?;
            let missing = unstored(
                region,
                index.iter().filter(|entry| entry.0 >= count).count(),
            );
            let frames = KpackFrames {
                index: Rc::new(index),
                ordinal: 0,
                count,
            };
            Ok(missing
                .into_iter()
                .chain([Node::Todo(Task::Frames(frames), region.rest(start + 4))])
                .collect())
        }
        _ => Err(damaged(
            "its compression scheme is neither none nor zstd-per-kernel",
        )),
    }
}

fn unstored(region: &Region, count: usize) -> Option<Node> {
    let message = format!("damaged: the index lists code objects that are not stored ({count})");
    (count > 0).then(|| region.notice(NoticeKind::Unreadable, 0, message).into())
}

fn unlisted(region: &Region) -> Node {
    let message = "damaged: a stored code object is missing from the index";
    region.notice(NoticeKind::Unreadable, 0, message).into()
}

fn index(root: Value) -> Option<KpackIndex> {
    let mut index = KpackIndex::new();
    for (library, processors) in root.get("toc")?.entries() {
        for (processor, entry) in processors.entries() {
            if index.len() as u64 > limits::ENTRIES {
                break;
            }
            let number = |key| entry.get(key).and_then(Value::integer);
            let name = format!("{} {}", library.name(), processor.name());
            index.extend(
                number("ordinal")
                    .map(|ordinal| (ordinal, name, number("original_size").unwrap_or(0))),
            );
        }
    }
    index.sort_unstable();
    Some(index)
}

/// Reads the frame at the start of `region`.
pub(super) fn frame(region: &Region, frames: &KpackFrames) -> Parsed<Vec<Node>> {
    if frames.ordinal == frames.count {
        return Ok(Vec::new());
    }
    let size = region.integer(0, 4, "a frame's length")?;
    let stored = region.part(4, size, "a frame")?;
    let step = match listed(&frames.index, frames.ordinal) {
        Some((name, raw_size)) => {
            Node::unpack(Method::Zstd, stored.named(name), raw_size, None, None)
        }
        None => unlisted(region),
    };
    let rest = KpackFrames {
        index: frames.index.clone(),
        ordinal: frames.ordinal + 1,
        count: frames.count,
    };
    Ok(vec![
        step,
        Node::Todo(Task::Frames(rest), region.rest(4 + size)),
    ])
}

/// Says which archive holds the device code that was moved out of a library.
pub(super) fn describe_reference(section: &[u8]) -> String {
    let root = Value::parse(section);
    let paths = root
        .and_then(|root| root.get("kpack_search_paths"))
        .into_iter()
        .flat_map(Value::items);
    let paths: Vec<String> = paths.take(16).map(Value::label).collect();
    let mut message = String::from("its device code was moved to a kpack archive; open ");
    message += &if paths.is_empty() {
        "the .kpack file installed with it".into()
    } else {
        paths.join(" or ")
    };
    if let Some(name) = root.and_then(|root| root.get("kernel_name")) {
        message += &format!(" and look for {}", name.label());
    }
    message
}
