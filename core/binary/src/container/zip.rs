//! Zip archives, and so wheels. Every member's checksum is checked, because damage can make code look like data.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use kdscope_model::limits;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord};

use super::entries::Entries;
use crate::NoticeKind;
use crate::context::Context;
use crate::decompress;
use crate::location::Method;
use crate::magic::{MAGIC_BYTES, Magic, is_container};
use crate::region::{Parsed, Region, recover, text};
use crate::task::{Node, Task, ZipMember};

const END: &[u8] = b"PK\x05\x06";
const END_BYTES: u64 = 22;
const LONGEST_COMMENT: u64 = 0xffff;
const LOCATOR: &[u8] = b"PK\x06\x07";
const LOCATOR_BYTES: u64 = 20;
const HEADER_BYTES: u64 = 30;
/// A deflate block's tables come before its first byte, and are shorter than this.
const FIRST_STORED_BYTES: u64 = 1 << 10;

/// Lists the members. Without a directory, what is stored uncompressed can still be searched.
pub(super) fn open(region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    Ok(recover(members(region, context))?
        .unwrap_or_else(|notice| vec![notice.into(), Node::search(region.clone())]))
}

/// The offset and size of the directory, and how many records it has.
fn locate(region: &Region) -> Parsed<[u64; 3]> {
    let start = (region.len()).saturating_sub(LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT);
    let tail = region.bytes(start, region.len() - start, "the end of the archive")?;
    let at = memchr::memmem::rfind(tail, END).ok_or_else(|| {
        let message =
            "truncated or damaged: this zip archive has no directory at its end; download it again";
        region.fail(0, message)
    })?;
    let (end, what) = (start + at as u64, "the end of the directory");
    let locator = at.checked_sub(LOCATOR_BYTES as usize);
    let (record, fields) = match locator {
        Some(locator) if tail[locator..].starts_with(LOCATOR) => (
            region.integer(end - LOCATOR_BYTES + 8, 8, what)?,
            [(48, 8), (40, 8), (32, 8)],
        ),
        _ => (end, [(16, 4), (12, 4), (10, 2)]),
    };
    let [offset, size, count] =
        fields.map(|(at, width)| region.integer(record.saturating_add(at), width, what));
    Ok([offset?, size?, count?])
}

fn members(region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    let [offset, size, mut unlisted] = locate(region)?;
    // rawzip wants an archive in memory. The directory with an end record of its own passes for one.
    let mut directory = region.bytes(offset, size, "the directory")?.to_vec();
    directory.extend([END, &[0; 8], &(size as u32).to_le_bytes(), &[0; 6]].concat());
    let damaged = |_| {
        region.fail(
            offset,
            "damaged: the directory of this zip archive cannot be read",
        )
    };
    let archive = ZipArchive::from_slice(&directory).map_err(damaged)?;
    let (mut records, mut entries, mut files) = (archive.entries(), Entries::of(region), 0);
    while let Some(record) = records.next_entry().map_err(damaged)? {
        unlisted = unlisted.saturating_sub(1);
        if !record.is_dir() || record.uncompressed_size_hint() > 0 {
            files += 1;
            region.check_count(files, "members or more")?;
            add(&mut entries, &record)?;
        }
    }
    if unlisted > 0 {
        let message =
            format!("damaged: the directory of this zip archive lacks {unlisted} of its members");
        let notice = region.notice(NoticeKind::Unreadable, offset, message);
        entries.nodes.push(notice.into());
    }
    context.members.open(region, files as usize);
    Ok(entries.nodes)
}

fn add(entries: &mut Entries, record: &ZipFileHeaderRecord) -> Parsed<bool> {
    let member = ZipMember {
        method: record.compression_method(),
        is_encrypted: record.flags().is_encrypted(),
        crc: record.crc32(),
        stored_size: record.compressed_size_hint(),
        raw_size: record.uncompressed_size_hint(),
    };
    let (name, offset) = (
        text(record.file_path().as_ref()),
        record.local_header_offset(),
    );
    let archive = entries.container;
    entries.add(&name, offset, member.stored_size, |entry| {
        // Only the member's own header says where its data starts.
        let mut rest = archive.rest(offset);
        rest.location.place = entry.location.place;
        rest.depth += 1;
        Node::Todo(Task::Member(member), rest.in_member(&name))
    })
}

/// Reads the member whose header is at the start of `region`.
pub(super) fn member(region: &Region, member: &ZipMember) -> Parsed<Vec<Node>> {
    let header = region.bytes(0, HEADER_BYTES, "a member's header")?;
    if Magic::of(header) != Some(Magic::Zip) {
        return Err(region.fail(0, "damaged: a member's header should start here"));
    }
    let (name, extra) = (region.integer(26, 2, "")?, region.integer(28, 2, "")?);
    let stored = region.part(HEADER_BYTES + name + extra, member.stored_size, "a member")?;
    let (crc, first) = (member.crc, stored.head(FIRST_STORED_BYTES)?);
    let method = match member.method {
        _ if member.is_encrypted => Err("it is encrypted"),
        CompressionMethod::STORE => Ok(Method::Stored { crc }),
        CompressionMethod::DEFLATE => Ok(Method::Deflate { crc }),
        _ => Err("it is compressed with another method than deflate"),
    };
    let refuse = |cause: &str| region.fail(0, format!("{cause}; unpack it and open the result"));
    let method = method.map_err(refuse)?;
    let most = member.stored_size.saturating_mul(limits::ZIP_EXPANSION);
    let expands_too_far = member.raw_size > most.max(limits::ZIP_SMALL_BYTES);
    // A member that is too large to unpack is skipped if it does not start like a container.
    if (expands_too_far || member.raw_size > limits::UNPACKED_BYTES)
        && decompress::first_bytes(method, first, MAGIC_BYTES as usize)
            .is_some_and(|head| !is_container(&head))
    {
        return Ok(Vec::new());
    }
    if expands_too_far {
        let limit = limits::ZIP_EXPANSION;
        return Err(refuse(&format!(
            "it expands to more than {limit} times its size, which is the limit"
        )));
    }
    Ok(vec![Node::unpack(
        method,
        stored,
        member.raw_size,
        None,
        None,
    )])
}
