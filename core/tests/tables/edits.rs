use fastrand::Rng;
use kdscope_model::descriptor::{Descriptor, Launch, parse_count};
use kdscope_model::layout::Layout;
use kdscope_model::target::{Family, Processor};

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

/// With commas between thousands, as the page prints counts.
fn grouped(text: &str) -> String {
    let start = text.find(|c: char| c != '-').unwrap();
    let digits = text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut text = text.to_string();
    for at in (start + 1..start + digits).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

#[test]
fn whatever_is_shown_can_be_typed_back_and_nothing_may_follow_it() {
    let mut random = Rng::with_seed(3);
    for shown in random_descriptors(&mut random) {
        for slot in shown.slots() {
            let (Some(max), meaning) = (slot.max(), shown.meaning(&slot)) else {
                continue;
            };
            let raw = shown.raw_text(&slot).unwrap();
            let mut forms = vec![grouped(&raw), format!("{raw} ({meaning})"), raw];
            let number = meaning.trim_start_matches('-');
            // A bare number is a raw value, though a data format may be named 8.
            let is_raw = number.parse::<u64>().is_ok();
            if !is_raw && number.starts_with(|first: char| first.is_ascii_digit()) {
                forms.push(grouped(&meaning));
                let size = meaning
                    .strip_suffix(" bytes")
                    .filter(|_| slot.field.choices().is_none());
                if let Some(Ok(bytes)) = size.map(str::parse::<u32>) {
                    forms.push(format!("{bytes} B"));
                    forms.push(format!("{} KiB", f64::from(bytes) / 1024.0));
                }
                forms.push(meaning);
            }
            let mut other = shown.clone();
            other.write(slot.bits(), random.u64(..=max)).unwrap();
            for form in forms {
                let what = format!("{} on {}: {form}", slot.id(), shown.target);
                let mut typed = other.clone();
                let junk = random.choice([", junk", " 7", ",5", ".5", "?"]).unwrap();
                let refused = typed.write_text(&slot, &format!("{form}{junk}"));
                assert!(refused.is_err() && typed == other, "{what}{junk}");
                assert_eq!(typed.write_text(&slot, &form), Ok(()), "{what}");
                assert!(typed.same_bits(&shown), "{what}");
            }
        }
    }
}

#[test]
fn a_count_can_be_typed_back_in_its_unit() {
    for shown in random_descriptors(&mut Rng::with_seed(4)) {
        for slot in shown.slots() {
            let (mut typed, meaning) = (shown.clone(), shown.meaning(&slot));
            if shown.unit(&slot).is_some() && meaning.starts_with(|it: char| it.is_ascii_digit()) {
                typed.write(slot.bits(), 0).unwrap();
                assert_eq!(typed.write_amount(&slot, &meaning), Ok(()), "{meaning}");
                assert!(typed.same_bits(&shown), "{}: {meaning}", slot.id());
            }
        }
    }
}

#[test]
fn a_size_is_the_same_in_every_input() {
    let field = |text| {
        typed(
            Layout::KernelDescriptor,
            "gfx90a",
            "group_segment_fixed_size",
            text,
        )
    };
    for (text, bytes) in [
        ("65,536", 65536),
        ("1,048,576 bytes", 1_048_576),
        ("65_536", 65536),
        ("0x1_0000 B", 65536),
        ("64 KiB", 65536),
        ("64k", 65536),
        ("24.5\u{a0}KiB", 25088),
        ("1,024 KiB", 1_048_576),
        ("0.5 MiB", 524_288),
        ("+ 4096 B", 4096),
        ("0 B", 0),
        ("1 byte", 1),
    ] {
        assert_eq!(field(text), Ok(bytes.into()), "{text}");
        assert_eq!(Launch::parse_dynamic_lds(text), Ok(bytes), "{text}");
    }
    for text in [
        "65,5",
        "1,2",
        "65,5360",
        "6553,600",
        "0,536",
        ",536",
        "65,",
        "1.5",
        "1.000",
        "65.536 B",
        "0.3 KiB",
        "1,5 KiB",
        "64 536",
        "1e3",
        "++1",
        "0x",
        "0x1,000",
        "4 KiB a wave",
        "4 bytes, junk",
        "4 bytes a lot",
        "4 bits",
        "4 VGPRs",
        "-1",
        "4 GiB",
        "",
    ] {
        assert!(field(text).is_err(), "{text}");
        assert!(Launch::parse_dynamic_lds(text).is_err(), "{text}");
    }
}

#[test]
fn a_work_group_size_may_be_a_product() {
    for text in ["1,024", "0x400", "1024 work-items", "32x32", "16 × 16 × 4"] {
        assert_eq!(Launch::parse_workgroup_size(text), Ok(1024), "{text}");
    }
    for text in [
        "0",
        "16,16",
        "16x",
        "2x2x2x2",
        "65536x65536",
        "1 KiB",
        "1.5",
    ] {
        assert!(Launch::parse_workgroup_size(text).is_err(), "{text}");
    }
    assert_eq!(parse_count("12,345"), Ok(12345));
    assert!(parse_count("12 kernels").is_err());
}

#[test]
fn a_remark_must_be_true_of_the_field() {
    let mut fragment = Descriptor::unknown(Layout::KernelDescriptor, "gfx1030".parse().unwrap());
    let slot = fragment.slot(VGPRS).unwrap();
    assert!(fragment.write_text(&slot, "40 VGPRs if wave64").is_err());
    assert!(fragment.write_text(&slot, "40 VGPRs, junk").is_err());
    fragment.write_text(&slot, "40 VGPRs if wave32").unwrap();
    assert_eq!(fragment.value(&slot), Some(4));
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
