//! The bytes of a file or pipe, by range.

use std::fs::{File, Metadata, Permissions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use kdscope_binary::{Item, Scan, Step};
use kdscope_engine::{self as engine, ByteSource, Content};
use kdscope_model::limits;

const CHANGED: &str = "the file changed on disk while it was being read; run the command again";

pub enum InputBytes {
    /// With the part of it that is meant.
    File(File, Metadata, Range<u64>),
    Piped(Vec<u8>),
}

impl InputBytes {
    pub fn open(path: &Path) -> Result<Self> {
        if path == "-" {
            return Self::drain(io::stdin().lock());
        }
        ensure!(!path.is_dir(), "this is a folder; name a file in it");
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        // Files under /proc and /sys do not know their size.
        if metadata.is_file() && metadata.len() > 0 {
            let whole = 0..metadata.len();
            Ok(Self::File(file, metadata, whole))
        } else {
            Self::drain(file)
        }
    }

    /// So many of its bytes from an offset on, or all the rest.
    pub fn part(self, offset: u64, size: Option<u64>) -> Result<Self> {
        let (all, end) = (
            self.size(),
            size.map_or(self.size(), |it| offset.saturating_add(it)),
        );
        ensure!(
            offset < end && end <= all,
            "the file has {all} bytes, so that offset and size are of another build of it"
        );
        Ok(match self {
            Self::File(file, metadata, _) => Self::File(file, metadata, offset..end),
            piped => Self::Piped(piped.bytes(offset..end)?),
        })
    }

    fn drain(mut pipe: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        pipe.by_ref()
            .take(Content::HEAD_BYTES)
            .read_to_end(&mut bytes)?;
        let limit = match Content::of(&bytes, bytes.len() as u64) {
            Content::Text => limits::TEXT_BYTES as u64,
            _ => limits::PIPED_BYTES,
        };
        pipe.take(limit + 1 - bytes.len() as u64)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= limit,
            "the piped input is past the limit of {} MiB; a binary of any size can be named as a file",
            limit >> 20
        );
        Ok(Self::Piped(bytes))
    }

    pub fn permissions(&self) -> Option<Permissions> {
        match self {
            Self::File(_, metadata, _) => Some(metadata.permissions()),
            Self::Piped(_) => None,
        }
    }

    /// The contents, if they are text and within its limit.
    pub fn text(&self) -> Result<Option<String>> {
        let head = self.bytes(0..self.size().min(Content::HEAD_BYTES))?;
        Ok(match Content::of(&head, self.size()) {
            Content::Text => Some(engine::decode(&self.bytes(0..self.size())?).into()),
            _ => None,
        })
    }

    fn bytes(&self, range: Range<u64>) -> Result<Vec<u8>> {
        match self {
            Self::Piped(bytes) => Ok(bytes[range.start as usize..range.end as usize].to_vec()),
            Self::File(file, _, part) => {
                let mut file: &File = file;
                let mut bytes = vec![0; usize::try_from(range.end - range.start)?];
                file.seek(SeekFrom::Start(part.start + range.start))?;
                match file.read_exact(&mut bytes) {
                    Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => bail!(CHANGED),
                    result => Ok(result.map(|()| bytes)?),
                }
            }
        }
    }

    pub fn copy(&self, range: Range<u64>, out: &mut dyn Write) -> Result<()> {
        const STEP: u64 = 1 << 20;
        for start in range.clone().step_by(STEP as usize) {
            out.write_all(&self.bytes(start..range.end.min(start + STEP))?)?;
        }
        self.ensure_unchanged()
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        if let Self::File(file, then, _) = self {
            let now = file.metadata()?;
            ensure!(
                now.len() == then.len() && now.modified().ok() == then.modified().ok(),
                CHANGED
            );
        }
        Ok(())
    }

    /// Runs a scan to its end.
    pub fn scan(&self, mut scan: Scan, mut take: impl FnMut(Item)) -> Result<()> {
        loop {
            match scan.step() {
                Step::Read(ranges) => {
                    for range in ranges {
                        scan.supply(range.start, self.bytes(range)?);
                    }
                }
                Step::Found(item) => take(item),
                Step::Done => return self.ensure_unchanged(),
            }
        }
    }
}

impl ByteSource for InputBytes {
    fn size(&self) -> u64 {
        match self {
            Self::File(.., part) => part.end - part.start,
            Self::Piped(bytes) => bytes.len() as u64,
        }
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>, String> {
        self.bytes(range).map_err(|error| error.to_string())
    }
}
