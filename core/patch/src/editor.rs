//! The edits of one code object, as changes to its bytes.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_binary::{CodeObject, Kernel};
use kdscope_model::analysis::{MetadataChange, Repeated, sync_metadata};
use kdscope_model::descriptor::{Descriptor, counted, demangle, printable};

use super::cells;
use super::edit::{Edit, KernelRef};
use super::error::WriteError;
use super::notes::{self, NewValues};
use super::pieces::{Patch, apply};

/// A code object with its bytes, and how to edit it.
pub(super) struct Editor {
    pub object: CodeObject,
    pub syncs_metadata: bool,
    pub has_damaged_metadata: bool,
}

#[derive(Default)]
struct Changes {
    in_place: Vec<Patch>,
    in_notes: NewValues,
    /// What to say if the notes find no room.
    no_room: Option<WriteError>,
}

impl Editor {
    /// Makes the edits in the code object's bytes, and returns them as patches that do not overlap.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<Vec<Patch>, WriteError> {
        let changes = self.changes(edits)?;
        // These come first, as making room may move a descriptor.
        apply(&changes.in_place, &mut self.object.bytes);
        let in_notes = changes.note_patches(&self.object.bytes)?;
        apply(&in_notes, &mut self.object.bytes);
        let patch = |range: Range<usize>| Patch {
            offset: range.start as u64,
            bytes: self.object.bytes[range].into(),
        };
        let ranges = covered(changes.in_place.iter().chain(&in_notes));
        Ok(ranges.into_iter().map(patch).collect())
    }

    /// The edits to leave out so that the rest can be made. Of those that compete for room, the earlier win.
    pub fn refusals(&self, edits: &[Edit]) -> Vec<(KernelRef, WriteError)> {
        let attempt = |edits: &[Edit]| self.changes(edits)?.note_patches(&self.object.bytes);
        if attempt(edits).is_ok() {
            return Vec::new();
        }
        let (mut accepted, mut refusals) = (Vec::new(), Vec::new());
        for edit in edits {
            accepted.push(edit.clone());
            if let Err(error) = attempt(&accepted) {
                accepted.pop();
                // The error for this edit alone is better, because it names no other kernel.
                let alone = self.changes(core::slice::from_ref(edit)).ok();
                let error = alone.and_then(|it| it.no_room).unwrap_or(error);
                refusals.push((edit.kernel.clone(), error));
            }
        }
        refusals
    }

    fn changes(&self, edits: &[Edit]) -> Result<Changes, WriteError> {
        let mut changes = Changes::default();
        let new_bytes = (edits.iter()).map(|edit| (edit.kernel.index, &edit.bytes[..]));
        for (cell, value) in cells::changed(&self.object, new_bytes)? {
            match cells::store(cell, value) {
                Ok(patch) => changes.in_place.push(patch),
                Err(error) => {
                    changes.in_notes.insert(cell.offset, value);
                    changes.no_room = Some(error);
                }
            }
        }
        let mut synced = Vec::new();
        for edit in edits.iter().filter(|_| self.syncs_metadata) {
            let kernel = edit.kernel.find(&self.object)?;
            let own = self.metadata_changes(kernel, edit)?;
            for change in &own {
                let mut places = kernel.metadata_offsets.clone();
                places.retain(|(what, _)| *what == change.what);
                if places.is_empty() {
                    return Err(WriteError::MetadataUnknown(title(kernel)));
                }
                let values = places.iter().map(|(_, at)| (*at, change.to.into()));
                changes.in_notes.extend(values);
            }
            synced.extend(
                own.into_iter()
                    .max_by_key(|it| it.to)
                    .map(|it| (kernel, it)),
            );
        }
        if let [(first, change), others @ ..] = &synced[..] {
            let mut kernel = title(first);
            if !others.is_empty() {
                kernel += &format!(" and {}", counted(others.len() as u64, "other kernels"));
            }
            changes.no_room = Some(WriteError::MetadataWouldGrow {
                kernel,
                what: change.what,
                value: change.to.into(),
            });
        }
        Ok(changes)
    }

    fn metadata_changes(
        &self,
        kernel: &Kernel,
        edit: &Edit,
    ) -> Result<Vec<MetadataChange>, WriteError> {
        let before = &kernel.descriptor;
        let mut after = Descriptor::new(before.layout(), before.target, edit.bytes.clone())
            .map_err(|_| WriteError::Mismatch)?;
        after.facts = before.facts.clone();
        let may_have_entry = self.has_damaged_metadata || !kernel.metadata_offsets.is_empty();
        let needs_entry =
            |what: &Repeated| what.is_taken_from_metadata() && what.is_changed(before, &after);
        if before.facts.metadata.is_none()
            && may_have_entry
            && Repeated::SIZES.iter().any(needs_entry)
        {
            return Err(WriteError::MetadataUnknown(title(kernel)));
        }
        Ok((edit.metadata.clone()).unwrap_or_else(|| sync_metadata(before, &mut after, &[])))
    }
}

impl Changes {
    fn note_patches(&self, object: &[u8]) -> Result<Vec<Patch>, WriteError> {
        match &self.no_room {
            None => Ok(Vec::new()),
            Some(error) => notes::write(object, &self.in_notes).ok_or_else(|| error.clone()),
        }
    }
}

fn title(kernel: &Kernel) -> String {
    let Descriptor { facts, target, .. } = &kernel.descriptor;
    format!("{} on {target}", printable(&demangle(&facts.name)))
}

/// The ranges that any of the patches touch, in order.
fn covered<'a>(patches: impl Iterator<Item = &'a Patch>) -> Vec<Range<usize>> {
    let range = |patch: &Patch| patch.offset as usize..patch.offset as usize + patch.bytes.len();
    let mut ranges = Vec::from_iter(patches.map(range).filter(|range| !range.is_empty()));
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, joined| {
        let joins = next.start <= joined.end;
        if joins {
            joined.end = joined.end.max(next.end);
        }
        joins
    });
    ranges
}
