//! Released items that only kdscope's own front ends had a use for. They keep working, and are left out of the docs.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::analysis::{diff, resources};
use crate::binary::{self, CodeObject, Location, Patch, Piece, WriteError};
use crate::descriptor::{Descriptor, counted};
use crate::report::{JsonLine, Keys};
use crate::target::Processor;

#[doc(hidden)]
#[deprecated(note = "use `report::json` or `report::JsonLine`")]
pub fn write_json(
    out: &mut String,
    descriptor: &Descriptor,
    keys: Keys,
    place: &str,
    notes: &[String],
) {
    let mut line = JsonLine::new(keys);
    (line.place, line.notes) = (place, notes);
    line.write(out, descriptor);
}

#[doc(hidden)]
#[deprecated(note = "use `report::JsonLine`")]
pub fn write_missing_json(out: &mut String, name: &str, object: &CodeObject) {
    let mut line = JsonLine::new(Keys::Check);
    line.place = &object.location.place;
    line.write_missing(out, name, object);
}

impl CodeObject {
    #[doc(hidden)]
    #[deprecated(note = "use `binary::WriteBack`")]
    pub fn patches<'a>(
        &self,
        edits: impl IntoIterator<Item = (usize, &'a [u8])>,
    ) -> Result<Vec<Patch>, WriteError> {
        self.changes(edits)
    }

    #[doc(hidden)]
    #[deprecated(note = "use `binary::WriteBack::code_object`")]
    pub fn patched(&self, patches: &[Patch]) -> Vec<u8> {
        self.copy_with(patches)
    }
}

impl Location {
    #[doc(hidden)]
    #[deprecated(note = "use `binary::WriteBack::file`")]
    pub fn in_file(&self, patches: Vec<Patch>) -> Result<Vec<Patch>, WriteError> {
        self.relative_to_file(patches)
    }
}

#[doc(hidden)]
#[deprecated(note = "use `binary::WriteBack`")]
pub fn pieces(range: Range<u64>, patches: Vec<Patch>) -> Vec<Piece> {
    binary::compose(range, patches)
}

impl Processor {
    #[doc(hidden)]
    #[deprecated(note = "`Descriptor::meaning` says where llc counts LDS in other steps")]
    pub fn lds_granule_in_llc(&self) -> Option<u32> {
        self.undocumented_lds_granule()
    }
}

#[doc(hidden)]
#[deprecated(note = "use `library::Comparison`")]
pub fn describe_change(left: &Descriptor, right: &Descriptor) -> String {
    let figures = |descriptor| {
        let found = resources(descriptor);
        [
            found.occupancy,
            found.vgprs,
            found.sgprs,
            found.lds_bytes,
            found.scratch_bytes,
            found.wave_size,
        ]
    };
    let names = ["occupancy", "VGPRs", "SGPRs", "LDS", "scratch", "wave size"];
    let mut parts = Vec::new();
    for (name, pair) in names
        .into_iter()
        .zip(figures(left).into_iter().zip(figures(right)))
    {
        if let (Some(before), Some(after)) = pair
            && before != after
        {
            parts.push(format!("{name} {before} → {after}"));
        }
    }
    let mut rows = diff(left, right);
    rows.retain(|row| row.change.counts());
    parts.push(match &rows[..] {
        [] => "no field differs".into(),
        [only] if parts.is_empty() => only.id.clone(),
        _ => counted(rows.len() as u64, "fields"),
    });
    parts.join(", ")
}
