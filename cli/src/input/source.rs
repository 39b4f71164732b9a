//! The bytes of a file or pipe, by range.

use std::fs::{File, Metadata, Permissions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, bail, ensure};
use kdscope_core::binary::{self, Item, Scan, Step};
use kdscope_core::limits;

use super::folder;

const CHANGED: &str = "the file changed on disk while it was being read; run the command again";

pub enum Source {
    File(File, Metadata),
    Piped(Vec<u8>),
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        if path == "-" {
            return Self::drain(io::stdin().lock());
        }
        ensure!(!path.is_dir(), "this is a folder; name a file in it");
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        // Files under /proc and /sys do not know their size.
        if metadata.is_file() && metadata.len() > 0 {
            Ok(Self::File(file, metadata))
        } else {
            Self::drain(file)
        }
    }

    fn drain(mut pipe: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        pipe.by_ref()
            .take(binary::SNIFF_BYTES as u64)
            .read_to_end(&mut bytes)?;
        let limit = if binary::is_binary(&bytes) {
            limits::PIPED_BYTES
        } else {
            limits::TEXT_BYTES as u64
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

    pub fn size(&self) -> u64 {
        match self {
            Self::File(_, metadata) => metadata.len(),
            Self::Piped(bytes) => bytes.len() as u64,
        }
    }

    pub fn permissions(&self) -> Option<Permissions> {
        match self {
            Self::File(_, metadata) => Some(metadata.permissions()),
            Self::Piped(_) => None,
        }
    }

    /// The contents, if they are text and within its limit.
    pub fn text(&self) -> Result<Option<String>> {
        if self.size() > limits::TEXT_BYTES as u64 || !self.is_text()? {
            return Ok(None);
        }
        let bytes = self.read(0..self.size())?;
        Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into()))
    }

    pub fn is_container(&self) -> Result<bool> {
        Ok(binary::is_container(&self.head(folder::HEAD_BYTES)?))
    }

    fn head(&self, most: u64) -> Result<Vec<u8>> {
        self.read(0..self.size().min(most))
    }

    fn is_text(&self) -> Result<bool> {
        let head = self.head(binary::SNIFF_BYTES as u64)?;
        Ok(!head.is_empty() && !binary::is_binary(&head))
    }

    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        match self {
            Self::Piped(bytes) => Ok(bytes[range.start as usize..range.end as usize].to_vec()),
            Self::File(file, _) => {
                let mut file: &File = file;
                let mut bytes = vec![0; usize::try_from(range.end - range.start)?];
                file.seek(SeekFrom::Start(range.start))?;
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
            out.write_all(&self.read(start..range.end.min(start + STEP))?)?;
        }
        self.ensure_unchanged()
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        if let Self::File(file, then) = self {
            let now = file.metadata()?;
            ensure!(
                now.len() == then.len() && now.modified().ok() == then.modified().ok(),
                CHANGED
            );
        }
        Ok(())
    }

    /// Runs a scan for as long as `take` returns true.
    pub fn scan(&self, mut scan: Scan, mut take: impl FnMut(Item) -> Result<bool>) -> Result<()> {
        loop {
            crate::progress::show(|| scan.progress() * 100 / self.size().max(1));
            match scan.step() {
                Step::Read(ranges) => {
                    for range in ranges {
                        scan.supply(range.start, self.read(range)?);
                    }
                }
                Step::Found(item) => {
                    if !take(item)? {
                        break;
                    }
                }
                Step::Done => break,
            }
        }
        self.ensure_unchanged()
    }

    /// The same, with the scan on a thread of its own, a few items ahead of `take`.
    pub fn scan_ahead(
        &self,
        scan: impl FnOnce() -> Scan + Send,
        mut take: impl FnMut(Item) -> Result<bool>,
    ) -> Result<()> {
        const AHEAD: usize = 4;
        thread::scope(|scope| {
            let (found, items) = mpsc::sync_channel(AHEAD);
            let reader =
                scope.spawn(move || self.scan(scan(), |item| Ok(found.send(item).is_ok())));
            for item in items {
                if !take(item)? {
                    break;
                }
            }
            reader
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
