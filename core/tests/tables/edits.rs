use fastrand::Rng;
use kdscope_core::descriptor::Descriptor;
use kdscope_core::layout::Layout;
use kdscope_core::target::{Family, Processor};

use crate::blank;

const VGPRS: &str = "compute_pgm_rsrc1.granulated_workitem_vgpr_count";

/// One descriptor of each layout and family, with random values.
fn random_descriptors(random: &mut Rng) -> Vec<Descriptor> {
    let mut all = Vec::new();
    for &family in Family::ALL {
        for &layout in Layout::ALL {
            let descriptor = all.push_mut(blank(layout, Processor::typical(family)));
            for byte in descriptor.words().iter().flat_map(|word| word.bytes()) {
                descriptor
                    .write(byte * 8..byte * 8 + 8, random.u64(..256))
                    .unwrap();
            }
        }
    }
    all
}

#[test]
fn writing_a_field_changes_only_its_bits() {
    let mut random = Rng::with_seed(2);
    for before in random_descriptors(&mut random) {
        for slot in before.slots() {
            let Some(max) = slot.max() else { continue };
            let (mut after, value) = (before.clone(), random.u64(..=max));
            after.write_text(&slot, &format!("{value:#x}")).unwrap();
            assert_eq!(after.value(&slot), Some(value));
            for (byte, (old, new)) in before
                .bytes()
                .iter()
                .zip(after.bytes())
                .enumerate()
                .filter(|(_, (old, new))| old != new)
            {
                let mut flipped = (0..8).filter(|bit| (old ^ new) >> bit & 1 == 1);
                assert!(
                    flipped.all(|bit| slot.bits().contains(&(byte * 8 + bit))),
                    "{}",
                    slot.id()
                );
            }
            let mut refused = before.clone();
            assert!(
                refused
                    .write_text(&slot, &(u128::from(max) + 1).to_string())
                    .is_err()
            );
            assert!(refused.same_bits(&before));
        }
    }
}

#[test]
fn a_count_can_be_typed_back_as_it_is_shown() {
    for shown in random_descriptors(&mut Rng::with_seed(3)) {
        for slot in shown
            .slots()
            .iter()
            .filter(|slot| shown.unit(slot).is_some())
        {
            let (mut typed, meaning) = (shown.clone(), shown.meaning(slot));
            if meaning.starts_with(|first: char| first.is_ascii_digit()) && !meaning.contains('^') {
                typed
                    .write_amount(slot, &meaning)
                    .unwrap_or_else(|error| panic!("{meaning}: {error}"));
                assert!(typed.same_bits(&shown), "{}: {meaning}", slot.id());
            }
        }
    }
}

fn typed(layout: Layout, processor: &str, id: &str, text: &str) -> Result<u64, String> {
    let mut descriptor = blank(layout, Processor::named(processor).unwrap());
    let slot = descriptor.slot(id).unwrap();
    descriptor
        .write_text(&slot, text)
        .map_err(|error| error.to_string())?;
    Ok(descriptor.value(&slot).unwrap())
}

#[test]
fn counts_round_up_to_the_processors_blocks() {
    use Layout::*;
    for (layout, processor, id, text, raw) in [
        (KernelDescriptor, "gfx900", VGPRS, "40 VGPRs", 9),
        (KernelDescriptor, "gfx90a", VGPRS, "41 vgpr", 5),
        (KernelDescriptor, "gfx90a", VGPRS, "0 VGPRs", 0),
        (KernelDescriptor, "gfx90a", VGPRS, " 0b101 ", 5),
        (
            KernelDescriptor,
            "gfx90a",
            "group_segment_fixed_size",
            "4 KiB",
            4096,
        ),
        (
            KernelDescriptor,
            "gfx90a",
            "kernel_code_entry_byte_offset",
            "-256",
            0xffff_ffff_ffff_ff00,
        ),
        (AmdKernelCode, "kaveri", "wavefront_size", "64 lanes", 6),
        (
            Registers,
            "gfx1010",
            "spi_shader_pgm_rsrc2_ps.extra_lds_size",
            "4096 bytes",
            8,
        ),
        (
            Registers,
            "gfx1100",
            "spi_shader_pgm_rsrc2_ps.extra_lds_size",
            "4097 bytes",
            5,
        ),
    ] {
        assert_eq!(typed(layout, processor, id, text), Ok(raw), "{text}");
    }
}

#[test]
fn what_does_not_fit_is_refused_with_the_range() {
    for (text, message) in [
        ("64", "must be 0 to 63"),
        ("-1", "must be 0 to 63"),
        ("99999999999999999999999", "must be 0 to 63"),
        ("257 VGPRs", "must be 0 to 256 VGPRs"),
        ("8 SGPRs", "type a whole number of VGPRs"),
        ("", "type a raw number, or a count followed by \"VGPRs\""),
    ] {
        assert_eq!(
            typed(Layout::KernelDescriptor, "gfx900", VGPRS, text),
            Err(message.into())
        );
    }
}
