//! The signs that bytes are a descriptor, and no other part of memory.

use crate::descriptor::Descriptor;
use crate::layout::Layout;

/// No kernel has as much LDS, scratch for a lane, or arguments.
const SIZE_BITS: usize = 22;

/// Whether bytes could be a descriptor of their layout, even one with a mistake in it.
pub(in crate::text) fn resembles(bytes: &Descriptor) -> bool {
    match bytes.layout() {
        Layout::KernelDescriptor => resembles_kernel(bytes),
        // Version 1, for an AMD GPU.
        Layout::AmdKernelCode => [0..32, 64..80]
            .into_iter()
            .all(|bits| bytes.read(bits).is_none_or(|it| it == 1)),
        Layout::BufferResource => resembles_buffer(bytes),
        // Its keys were the sign.
        Layout::Registers => true,
    }
}

/// Whether they are surely one, so that what lies around them in a section can be told from them.
pub(super) fn is_sound(bytes: &Descriptor) -> bool {
    match bytes.layout() {
        Layout::KernelDescriptor => {
            let reserved = (96..128).chain(192..352).chain(480..512);
            let wrong_bits = reserved.filter(|&bit| bytes.any_set(bit..bit + 1)).count();
            let is_set_up = bytes.any_set(400..408) && wrong_bits <= 2
                || bytes.any_set(416..464) && wrong_bits == 0;
            is_set_up && resembles_kernel(bytes)
        }
        Layout::AmdKernelCode => bytes.read(0..32).is_some() && resembles(bytes),
        layout => layout == Layout::Registers,
    }
}

fn resembles_kernel(bytes: &Descriptor) -> bool {
    let word = |index: usize| index * 32..index * 32 + 32;
    let count = |faults: &[bool]| faults.iter().filter(|&&fault| fault).count();
    let is_too_large = |index| bytes.any_set(word(index).start + SIZE_BITS..word(index).end);
    let in_first_row = count(&[
        is_too_large(0),
        is_too_large(1),
        is_too_large(2),
        bytes.any_set(word(3)),
    ]);
    let is_far = |entry: u64| i32::try_from(entry as i64).is_err() || !entry.is_multiple_of(4);
    let elsewhere = [6, 7, 8, 9, 10, 15]
        .into_iter()
        .filter(|&index| bytes.any_set(word(index)))
        .count()
        + count(&[
            bytes.read(128..192).is_some_and(is_far),
            // What only a dispatch sets in rsrc1 and in rsrc2, and what is reserved in the properties.
            bytes.any_set(394..396) || bytes.any_set(404..405) || bytes.any_set(406..407),
            bytes.any_set(429..440) || bytes.any_set(447..448),
            bytes.any_set(455..458) || bytes.any_set(460..464),
        ]);
    // Compilers round to nearest, and keep the denormals of doubles.
    let has_usual_modes = bytes.read(396..400) == Some(0) && bytes.read(402..404) == Some(3);
    let is_set_up = bytes.any_set(400..408) || bytes.any_set(416..464);
    let faults = in_first_row + elsewhere;
    match bytes.read(word(12)) {
        _ if has_usual_modes => in_first_row.min(1) + elsewhere <= 2,
        _ if is_set_up => faults <= usize::from(bytes.unknown_mask().is_none()),
        None => faults == 0,
        Some(_) => false,
    }
}

fn resembles_buffer(bytes: &Descriptor) -> bool {
    /// Vulkan's limit on a vertex's stride.
    const USUAL_STRIDE: u64 = 2048;
    let Some(word3) = bytes.read(96..128) else {
        return false;
    };
    let selects = [0, 1, 2, 3].map(|place| word3 >> (place * 3) & 7);
    let is_usual = |(select, own): (u64, u64)| select <= 1 || select == own;
    let has_usual_selects = selects.into_iter().zip(4..).all(is_usual) || selects[..3] == [6, 5, 4];
    let (has_format, is_scratch, is_raw) = (
        word3 >> 12 & 0x7f != 0,
        word3 >> 23 & 1 == 1,
        word3 >> 28 == 3,
    );
    // Bit 26 is all but never set in a buffer, and is in most floats.
    let has_other_bits = word3 >> 30 != 0 || word3 >> 26 & 1 == 1;
    has_usual_selects
        && (has_format || is_scratch || is_raw)
        && !has_other_bits
        && bytes
            .read(48..62)
            .is_none_or(|stride| stride <= USUAL_STRIDE)
}
