//! Saving edits: each code object is read again, held against what was listed, and patched.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::repack::{Attempt, Zstd, repack};
use super::stored;
use super::write::apply;
use super::{CodeObject, Detail, Item, Kernel, Location, Patch, Piece, Scan, WriteError, compose};
use crate::analysis::sync_metadata;
use crate::descriptor::Descriptor;

/// One kernel of a file that was scanned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct KernelRef {
    /// Its code object.
    pub location: Location,
    /// Its place in [`CodeObject::kernels`].
    pub index: usize,
    /// Its bytes as they were read.
    pub bytes: Vec<u8>,
}

impl KernelRef {
    /// The kernel at `index` of the code object at `location`, which had these bytes.
    pub fn new(location: Location, index: usize, bytes: Vec<u8>) -> Self {
        Self {
            location,
            index,
            bytes,
        }
    }

    /// The kernel in a later reading of its code object, if it is still as it was.
    pub fn find<'a>(&self, object: &'a CodeObject) -> Result<&'a Kernel, WriteError> {
        let is_same = |kernel: &&Kernel| {
            object.location.range == self.location.range && kernel.descriptor.bytes() == self.bytes
        };
        let kernel = object.kernels.get(self.index).filter(is_same);
        kernel.ok_or(WriteError::Changed)
    }
}

/// New bytes for a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Edit {
    /// The kernel as it was read.
    pub kernel: KernelRef,
    /// What its bytes are to be.
    pub bytes: Vec<u8>,
}

impl Edit {
    /// Replaces the kernel's bytes with as many others.
    pub fn new(kernel: KernelRef, bytes: Vec<u8>) -> Self {
        Self { kernel, bytes }
    }
}

/// Works out a patched copy of a file, or of one code object in it. Like a [`Scan`], it does no I/O.
///
/// Run [`Self::scan`], hand each item to [`Self::take`], and write the pieces that [`Self::finish`] gives.
///
/// ```
/// use kdscope_core::binary::{self, Edit, KernelRef, Piece, WriteBack};
///
/// let file = [0u8; 64];
/// let object = binary::read(&file).objects.remove(0);
/// let mut descriptor = object.kernels[0].descriptor.clone();
/// let kernel = KernelRef::new(object.location, 0, descriptor.bytes().into());
/// descriptor.set("kernarg_size", 24)?;
///
/// let mut copy = WriteBack::file(64, vec![Edit::new(kernel, descriptor.bytes().into())])?;
/// copy.scan().over(&file).for_each(|item| copy.take(item));
/// assert_eq!(copy.finish()?, [Piece::Keep(0..8), Piece::New(vec![24]), Piece::Keep(9..64)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct WriteBack {
    file_size: u64,
    /// The part of the file that is copied, or `None` for a compressed code object.
    range: Option<Range<u64>>,
    /// The code objects that the scan has yet to give, in the file's order, each with its edits.
    awaited: BTreeMap<Vec<u64>, (Location, Vec<Edit>)>,
    syncs_metadata: bool,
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
            syncs_metadata: false,
            zstd: None,
            attempt: Attempt::default(),
            in_bundle: Vec::new(),
            patches: Vec::new(),
            extracted: Vec::new(),
            error: None,
        }
    }

    /// Says whether to make the changes of [`Review::metadata`](crate::analysis::Review::metadata) too.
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

    /// The scan that reads the code objects again.
    pub fn scan(&self) -> Scan {
        let locations = self.awaited.values().map(|(location, _)| location.clone());
        let detail = match self.range {
            None => Detail::Bytes,
            Some(_) if self.syncs_metadata => Detail::Full,
            Some(_) => Detail::Names,
        };
        Scan::revisit(self.file_size, detail, &Vec::from_iter(locations))
            .with_unpacked()
            .locating_metadata(self.syncs_metadata)
    }

    /// Takes what the scan found. The last edited code object of a compressed bundle has it repacked.
    pub fn take(&mut self, item: Item) {
        if let (Item::Object(object), None) = (item, &self.error)
            && let Some((_, edits)) = self.awaited.remove(&object.location.starts())
        {
            self.error = self.patch(object, &edits).err();
        }
    }

    fn patch(&mut self, object: CodeObject, edits: &[Edit]) -> Result<(), WriteError> {
        let changes = (edits.iter()).map(|edit| (edit.kernel.index, &edit.bytes[..]));
        let mut patches = Vec::new();
        for edit in edits {
            let kernel = edit.kernel.find(&object)?;
            if self.syncs_metadata {
                patches.extend(metadata_patches(kernel, &edit.bytes)?);
            }
        }
        patches.extend(object.changes(changes)?);
        if self.range.is_none() {
            self.extracted = object.copy_with(&patches);
        } else if let Some((bundle, within)) = object.location.in_unpacked() {
            self.in_bundle.extend(within.relative_to_file(patches)?);
            let mut in_same_bundle = self
                .awaited
                .range(Vec::from([bundle])..Vec::from([bundle + 1]));
            if in_same_bundle.next().is_none() {
                self.repack(object)?;
            }
        } else {
            self.patches
                .extend(object.location.relative_to_file(patches)?);
        }
        Ok(())
    }

    /// Replaces the bundle around `object`. One that no edit changes keeps its bytes.
    fn repack(&mut self, object: CodeObject) -> Result<(), WriteError> {
        let patches = core::mem::take(&mut self.in_bundle);
        if !patches.is_empty() {
            let zstd = self.zstd.as_deref_mut().ok_or(WriteError::Compressed)?;
            let mut raw = Arc::unwrap_or_clone(object.unpacked.ok_or(WriteError::Changed)?).bytes;
            apply(&patches, &mut raw);
            let layer = &object.location.layers[0];
            self.patches
                .extend(repack(layer, &raw, zstd, self.attempt)?);
        }
        self.attempt.bundle += 1;
        Ok(())
    }

    /// The copy, in order, once the scan is done.
    pub fn finish(self) -> Result<Vec<Piece>, WriteError> {
        match (self.error, self.range) {
            (Some(error), _) => Err(error),
            _ if !self.awaited.is_empty() => Err(WriteError::Changed),
            (_, None) => Ok(Vec::from([Piece::New(self.extracted)])),
            (_, Some(range)) => Ok(compose(range, self.patches)),
        }
    }
}

fn metadata_patches(kernel: &Kernel, bytes: &[u8]) -> Result<Vec<Patch>, WriteError> {
    let before = &kernel.descriptor;
    let mut after = Descriptor::new(before.layout(), before.target, bytes.into())
        .map_err(|_| WriteError::Mismatch)?;
    after.facts = before.facts.clone();
    stored::patches(kernel, &sync_metadata(before, &mut after))
}
