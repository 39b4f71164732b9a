//! Applies an edit of a descriptor's assembly to the descriptor.

use alloc::format;

use kdscope_export as export;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::metadata::stages::keys;

use super::error::Error;
use super::options::Options;
use super::paste::read_detailed;
use super::reading::Shape;

/// The descriptor with the bits that an edit of its [assembly](export::assembly) changes.
///
/// Its target and facts stay, and so does every bit that the text does not give.
pub fn reassemble(text: &str, descriptor: &Descriptor) -> Result<Descriptor, Error> {
    let (before, assembled) = export::round_trip(descriptor);
    let mut result = descriptor.clone();
    if text.trim() == before.text().trim() {
        return Ok(result);
    }
    let options = Options {
        target: Some(descriptor.target),
        layout: Some(descriptor.layout()),
        ..Options::default()
    };
    let (reading, _) = read_detailed(text, &options)?;
    if reading.is_overruled {
        return Err(Error::mistake(&format!(
            "this descriptor is read as {}; choose another processor in its menu, not in the text",
            descriptor.target
        )));
    }
    let edited = match &reading.descriptors[..] {
        [edited] if edited.layout() == descriptor.layout() && edited.contents().has_bits() => {
            edited
        }
        _ => {
            return Err(Error::mistake(&format!(
                "the text must hold one {}",
                descriptor.layout().title()
            )));
        }
    };
    let is_block = |shape: &Shape| matches!(shape, Shape::Directives | Shape::KernelCodeBlock);
    match assembled.filter(|_| reading.shapes.iter().any(is_block)) {
        Some(assembled) => {
            for slot in descriptor.slots() {
                // A whole block writes zero where there is no directive, so such a zero is not an edit.
                let is_implied =
                    edited.layout() == Layout::KernelDescriptor && slot.field.directives.is_empty();
                let is_new = assembled.is_default(&slot) && !edited.is_default(&slot);
                let value = edited
                    .value(&slot)
                    .filter(|&value| value != 0 || !is_implied);
                if let Some(value) =
                    value.filter(|&value| is_new || Some(value) != assembled.value(&slot))
                {
                    let _ = result.write(slot.bits(), value);
                }
            }
        }
        None if descriptor.layout().row().is_keyed() => {
            if keys(edited) != keys(descriptor) {
                return Err(Error::mistake(
                    "only values can change here; to add, remove or move registers, paste the text as a new shader",
                ));
            }
            result.copy_bits_from(edited);
        }
        None => {
            for bit in 0..edited.bytes().len() * 8 {
                if let Some(value) = edited.read(bit..bit + 1) {
                    let _ = result.write(bit..bit + 1, value);
                }
            }
        }
    }
    Ok(result)
}
