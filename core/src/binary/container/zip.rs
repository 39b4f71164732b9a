//! Zip archives, and so wheels. A member is unpacked only if it starts like something that can hold code.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord};

use super::Entries;
use crate::binary::magic::{MAGIC_BYTES, Magic, is_container};
use crate::binary::region::{Parsed, Region, survive, text};
use crate::binary::task::{Context, Job, Node};
use crate::binary::unpack::{self, Layer, Method};
use crate::limits;

const END: &[u8] = b"PK\x05\x06";
const END_BYTES: u64 = 22;
const LONGEST_COMMENT: u64 = 0xffff;
const LOCATOR: &[u8] = b"PK\x06\x07";
const LOCATOR_BYTES: u64 = 20;
const HEADER_BYTES: u64 = 30;
/// A deflate block's tables come before its first byte, and are shorter than this.
const FIRST_STORED_BYTES: u64 = 1 << 10;

/// What the directory says about a member.
pub(in crate::binary) struct Member {
    method: CompressionMethod,
    is_encrypted: bool,
    crc: u32,
    pub stored_size: u64,
    raw_size: u64,
}

/// Lists the members. Without a directory, what is stored uncompressed can still be searched.
pub(in crate::binary) fn open(region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    Ok(survive(members(region, context))?
        .unwrap_or_else(|notice| vec![notice.into(), Node::search(region.clone())]))
}

/// The offset and size of the directory.
fn locate(region: &Region) -> Parsed<(u64, u64)> {
    let start = (region.len()).saturating_sub(LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT);
    let tail = region.bytes(start, region.len() - start, "the end of the archive")?;
    let at = memchr::memmem::rfind(tail, END).ok_or_else(|| {
        let message =
            "truncated or damaged: this zip archive has no directory at its end; download it again";
        region.fail(0, message)
    })?;
    let (end, what) = (start + at as u64, "the end of the directory");
    let locator = at.checked_sub(LOCATOR_BYTES as usize);
    let (record, size_at, offset_at, width) = match locator {
        Some(locator) if tail[locator..].starts_with(LOCATOR) => {
            (region.integer(end - LOCATOR_BYTES + 8, 8, what)?, 40, 48, 8)
        }
        _ => (end, 12, 16, 4),
    };
    let field = |at| region.integer(record.saturating_add(at), width, what);
    Ok((field(offset_at)?, field(size_at)?))
}

fn members(region: &Region, context: &mut Context) -> Parsed<Vec<Node>> {
    let (offset, size) = locate(region)?;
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
        if !record.is_dir() {
            files += 1;
            region.check_count(files, "members or more")?;
            add(&mut entries, &record)?;
        }
    }
    context.members.open(region, files as usize);
    Ok(entries.nodes)
}

fn add(entries: &mut Entries, record: &ZipFileHeaderRecord) -> Parsed<bool> {
    let member = Member {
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
        Node::Todo(Job::Member(member), rest.in_member(&name))
    })
}

/// Reads the member whose header is at the start of `region`.
pub(in crate::binary) fn member(region: &Region, member: &Member) -> Parsed<Vec<Node>> {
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
    let head = unpack::first_bytes(method, first, member.raw_size.min(MAGIC_BYTES) as usize);
    // If not even its start can be read, unpacking it says why.
    if head.is_some_and(|head| !is_container(&head)) {
        return Ok(Vec::new());
    }
    let most = member.stored_size.saturating_mul(limits::ZIP_EXPANSION);
    if member.raw_size > most.max(limits::ZIP_SMALL_BYTES) {
        let limit = limits::ZIP_EXPANSION;
        return Err(refuse(&format!(
            "it expands to more than {limit} times its size, which is the limit"
        )));
    }
    Ok(vec![Layer::step(
        method,
        stored,
        member.raw_size,
        None,
        None,
    )])
}
