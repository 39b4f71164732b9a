//! Released items that only kdscope's own front ends had a use for. They keep working, and are left out of the docs.

use alloc::string::String;

use crate::binary::CodeObject;
use crate::descriptor::Descriptor;
use crate::report::{JsonLine, Keys};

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
