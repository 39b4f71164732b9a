//! Saving edits: each code object is read again, compared with what was listed, and patched.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::mem::take;
use core::ops::Range;

use kdscope_binary::{CodeObject, Detail, Item, Location, NoticeKind, Scan};
use kdscope_model::limits;

use super::edit::{Edit, KernelRef};
use super::editor::Editor;
use super::error::WriteError;
use super::pieces::{Patch, Piece, apply, compose};
use super::repack::{Attempt, Zstd, repack};

/// Works out a patched copy of a file, or of one code object in it. Like a [`Scan`], it does no I/O.
///
/// Run [`Self::scan`], hand each item to [`Self::take`], and write the pieces that [`Self::finish`] gives.
/// The copy has the original's size. Where an edit changes a value that the metadata repeats, the metadata follows.
pub struct WriteBack {
    file_size: u64,
    /// The part of the file that is copied, or `None` for a compressed code object.
    range: Option<Range<u64>>,
    /// The code objects that the scan has yet to give, in the file's order, each with its edits.
    awaited: BTreeMap<Vec<u64>, (Location, Vec<Edit>)>,
    syncs_metadata: bool,
    /// Whether the scan has given a notice about the metadata of the code object that comes next.
    has_damaged_metadata: bool,
    /// In a dry run, the edits that cannot be saved.
    refusals: Option<Vec<(KernelRef, WriteError)>>,
    zstd: Option<Box<Zstd>>,
    /// The bundle that is repacked next.
    attempt: Attempt,
    /// The changes to that bundle's raw data so far.
    in_bundle: Vec<Patch>,
    patches: Vec<Patch>,
    /// The copy of a compressed code object, which shares no bytes with the file.
    extracted: Vec<u8>,
    error: Option<WriteError>,
}

impl WriteBack {
    /// A copy of the whole file. Edits in compressed code objects need [`Self::with_compressor`].
    pub fn file(file_size: u64, edits: Vec<Edit>) -> Result<Self, WriteError> {
        let mut copy = Self::of(file_size, Some(0..file_size));
        let mut bundles = BTreeSet::new();
        for edit in edits {
            let location = &edit.kernel.location;
            if location.is_compressed() {
                bundles.insert(location.in_unpacked().ok_or(WriteError::Compressed)?.0);
            }
            let object = copy.awaited.entry(location.starts());
            let (_, own) = object.or_insert_with(|| (location.clone(), Vec::new()));
            own.push(edit);
        }
        copy.attempt.bundles = bundles.len();
        Ok(copy)
    }

    /// A copy of one code object, compressed or not, with those of the edits that lie in it.
    pub fn code_object(file_size: u64, location: Location, mut edits: Vec<Edit>) -> Self {
        edits.retain(|edit| edit.kernel.location == location);
        let range = (!location.is_compressed()).then(|| location.range.clone());
        let mut copy = Self::of(file_size, range);
        copy.awaited.insert(location.starts(), (location, edits));
        copy
    }

    fn of(file_size: u64, range: Option<Range<u64>>) -> Self {
        Self {
            file_size,
            range,
            awaited: BTreeMap::new(),
            syncs_metadata: true,
            has_damaged_metadata: false,
            refusals: None,
            zstd: None,
            attempt: Attempt::default(),
            in_bundle: Vec::new(),
            patches: Vec::new(),
            extracted: Vec::new(),
            error: None,
        }
    }

    /// Says whether the metadata follows the edits, as it does by default.
    ///
    /// HIP takes the LDS, scratch and argument sizes from the metadata alone, so without this their edits do nothing there.
    pub fn with_metadata_synced(mut self, syncs_metadata: bool) -> Self {
        self.syncs_metadata = syncs_metadata;
        self
    }

    /// Lets compressed bundles be repacked. `zstd` makes one frame at the attempt's level, as `kdscope_pack::zstd` does.
    pub fn with_compressor(
        mut self,
        zstd: impl FnMut(&[u8], Attempt) -> Vec<u8> + 'static,
    ) -> Self {
        self.zstd = Some(Box::new(zstd));
        self
    }

    /// Writes and compresses nothing, but finds the edits that a code object cannot take. End with [`Self::refusals`].
    pub fn dry_run(mut self) -> Self {
        self.refusals = Some(Vec::new());
        self
    }

    /// The scan that reads the code objects again.
    pub fn scan(&self) -> Scan {
        let locations = self.awaited.values().map(|(location, _)| location.clone());
        Scan::revisit(self.file_size, Detail::Bytes, &Vec::from_iter(locations))
            .with_unpacked()
            .locating_metadata(self.syncs_metadata)
    }

    /// Takes what the scan found. The last edited code object of a compressed bundle has it repacked.
    pub fn take(&mut self, item: Item) {
        match item {
            Item::Notice(notice) => {
                self.has_damaged_metadata |= notice.kind == NoticeKind::Metadata
            }
            Item::Object(object) if self.error.is_none() => {
                let has_damaged_metadata = take(&mut self.has_damaged_metadata);
                if let Some((_, edits)) = self.awaited.remove(&object.location.starts()) {
                    let editor = Editor {
                        object,
                        has_damaged_metadata,
                        syncs_metadata: self.syncs_metadata,
                    };
                    self.error = self.patch(editor, &edits).err();
                }
            }
            Item::Object(_) => {}
        }
    }

    fn patch(&mut self, mut editor: Editor, edits: &[Edit]) -> Result<(), WriteError> {
        for edit in edits {
            edit.kernel.find(&editor.object)?;
        }
        if let Some(refusals) = &mut self.refusals {
            refusals.extend(editor.refusals(edits));
            return Ok(());
        }
        let patches = editor.apply(edits)?;
        let object = editor.object;
        let start = object.location.range.start;
        let patches = patches.into_iter().map(|patch| Patch {
            offset: start + patch.offset,
            ..patch
        });
        if self.range.is_none() {
            self.extracted = object.bytes;
        } else if let Some((bundle, _)) = object.location.in_unpacked() {
            self.in_bundle.extend(patches);
            let mut in_same_bundle = self
                .awaited
                .range(Vec::from([bundle])..Vec::from([bundle + 1]));
            if in_same_bundle.next().is_none() {
                self.repack(object)?;
            }
        } else {
            self.patches.extend(patches);
        }
        Ok(())
    }

    /// Replaces the bundle around `object`. One that no edit changes keeps its bytes.
    fn repack(&mut self, object: CodeObject) -> Result<(), WriteError> {
        let patches = take(&mut self.in_bundle);
        if !patches.is_empty() {
            let zstd = self.zstd.as_deref_mut().ok_or(WriteError::Compressed)?;
            let layer = object.location.layers()[0].clone();
            let mut raw = object.into_unpacked().ok_or(WriteError::Changed)?;
            apply(&patches, &mut raw);
            self.patches
                .extend(repack(&layer, &raw, zstd, self.attempt)?);
        }
        self.attempt.bundle += 1;
        Ok(())
    }

    /// The copy, in order, once the scan is done.
    pub fn finish(mut self) -> Result<Vec<Piece>, WriteError> {
        self.ensure_done()?;
        assert!(self.refusals.is_none(), "a dry run makes no copy");
        Ok(match self.range {
            None => Vec::from([Piece::New(self.extracted)]),
            Some(range) => compose(range, self.patches)?,
        })
    }

    /// The edits that a [dry run](Self::dry_run) refused, each with the cause. The others can be saved together.
    pub fn refusals(mut self) -> Result<Vec<(KernelRef, WriteError)>, WriteError> {
        self.ensure_done()?;
        Ok(self.refusals.unwrap_or_default())
    }

    fn ensure_done(&mut self) -> Result<(), WriteError> {
        let not_read = |(location, _): &(Location, _)| match location.range.end
            - location.range.start
            > limits::UNPACKED_BYTES
        {
            true => WriteError::TooLarge,
            false => WriteError::Changed,
        };
        let error = (self.error.take()).or_else(|| self.awaited.values().next().map(not_read));
        error.map_or(Ok(()), Err)
    }
}
