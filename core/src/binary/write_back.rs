//! Saving edits: each code object is read again, held against what was listed, and patched.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use super::{CodeObject, Detail, Item, Kernel, Location, Patch, Piece, Scan, WriteError, pieces};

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
#[derive(Debug)]
pub struct WriteBack {
    file_size: u64,
    /// The part of the file that is copied.
    range: Range<u64>,
    /// The code objects that the scan has yet to give, by their start, each with its edits.
    awaited: BTreeMap<u64, (Location, Vec<Edit>)>,
    patches: Vec<Patch>,
    /// The copy of a compressed code object, which shares no bytes with the file.
    unpacked: Option<Vec<u8>>,
    error: Option<WriteError>,
}

impl WriteBack {
    /// A copy of the whole file. Edits in compressed code objects are refused.
    pub fn file(file_size: u64, edits: Vec<Edit>) -> Result<Self, WriteError> {
        let mut copy = Self::of(file_size, 0..file_size);
        for edit in edits {
            let location = &edit.kernel.location;
            if location.is_compressed() {
                return Err(WriteError::Compressed);
            }
            let object = copy.awaited.entry(location.range.start);
            let (_, own) = object.or_insert_with(|| (location.clone(), Vec::new()));
            own.push(edit);
        }
        Ok(copy)
    }

    /// A copy of one code object, compressed or not, with those of the edits that lie in it.
    pub fn code_object(file_size: u64, location: Location, mut edits: Vec<Edit>) -> Self {
        edits.retain(|edit| edit.kernel.location == location);
        let mut copy = Self::of(file_size, location.range.clone());
        copy.awaited.insert(location.range.start, (location, edits));
        copy
    }

    fn of(file_size: u64, range: Range<u64>) -> Self {
        Self {
            file_size,
            range,
            awaited: BTreeMap::new(),
            patches: Vec::new(),
            unpacked: None,
            error: None,
        }
    }

    /// The scan that reads the code objects again.
    pub fn scan(&self) -> Scan {
        let locations = self.awaited.values().map(|(location, _)| location.clone());
        let locations: Vec<_> = locations.collect();
        let detail = if locations.iter().any(Location::is_compressed) {
            Detail::Bytes
        } else {
            Detail::Names
        };
        Scan::revisit(self.file_size, detail, &locations)
    }

    /// Takes what the scan found.
    pub fn take(&mut self, item: Item) {
        if let Item::Object(object) = item
            && let Some((_, edits)) = self.awaited.remove(&object.location.range.start)
            && let Err(error) = self.patch(&object, &edits)
        {
            self.error.get_or_insert(error);
        }
    }

    fn patch(&mut self, object: &CodeObject, edits: &[Edit]) -> Result<(), WriteError> {
        for edit in edits {
            edit.kernel.find(object)?;
        }
        let changes = (edits.iter()).map(|edit| (edit.kernel.index, &edit.bytes[..]));
        let patches = object.patches(changes)?;
        if object.location.is_compressed() {
            self.unpacked = Some(object.patched(&patches));
        } else {
            self.patches.extend(object.location.in_file(patches)?);
        }
        Ok(())
    }

    /// The copy, in order, once the scan is done.
    pub fn finish(self) -> Result<Vec<Piece>, WriteError> {
        match (self.error, self.unpacked) {
            (Some(error), _) => Err(error),
            _ if !self.awaited.is_empty() => Err(WriteError::Changed),
            (_, Some(bytes)) => Ok(Vec::from([Piece::New(bytes)])),
            _ => Ok(pieces(self.range, self.patches)),
        }
    }
}
