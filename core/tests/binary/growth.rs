//! Metadata that follows an edit, and has to find room for it. The `object` crate judges the result.

use kdscope_binary::read;
use kdscope_patch::{Edit, Fallback, KernelRef, WriteBack, WriteError};
use object::LittleEndian as LE;
use object::elf;
use object::read::elf::{FileHeader, SectionHeader};

use crate::building::{first_of, with_sections};
use crate::soundness::{assert_sound, section};
use crate::{find, header, notices, with, without_gaps, written};

const LDS: &str = "group_segment_fixed_size";
const V2_LDS: &str = "workgroup_group_segment_byte_size";

/// An edit for each kernel whose name `selects`.
fn edits(file: &[u8], selects: impl Fn(&str) -> bool, values: &[(&str, u64)]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for object in read(file).objects {
        for (index, kernel) in object.kernels.into_iter().enumerate() {
            let mut descriptor = kernel.descriptor;
            let kernel = KernelRef::new(object.location.clone(), index, descriptor.bytes().into());
            let is_set = |(id, value): &(&str, u64)| descriptor.set(id, *value).is_ok();
            if values.iter().all(is_set) && selects(&descriptor.facts.name) {
                edits.push(Edit::new(kernel, descriptor.bytes().into()));
            }
        }
    }
    edits
}

fn saved(file: &[u8], edits: Vec<Edit>) -> Result<Vec<u8>, WriteError> {
    let copy = written(file, WriteBack::file(file.len() as u64, edits)?)?;
    assert_eq!(copy.len(), file.len());
    Ok(copy)
}

fn set(file: &[u8], name: &str, values: &[(&str, u64)]) -> Result<Vec<u8>, WriteError> {
    let edits = edits(file, |it| it == name, values);
    assert!(!edits.is_empty());
    saved(file, edits)
}

/// The contents of the MessagePack note.
fn note(object: &[u8]) -> &[u8] {
    let sections = header(object).section_headers(LE, object).unwrap();
    let notes = sections.iter().find_map(|it| it.notes(LE, object).unwrap());
    let mut notes = notes.unwrap().map(Result::unwrap);
    notes.find(|it| it.name() == b"AMDGPU").unwrap().desc()
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = find(bytes, old);
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

#[test]
fn every_kernel_of_every_container_can_take_the_longest_values() {
    for file in [
        fixture!("k.co"),
        fixture!("v3.o"),
        fixture!("v4.o"),
        fixture!("v5.o"),
        fixture!("v6.o"),
        fixture!("v5.hsaco"),
        fixture!("twins.co"),
        fixture!("weak.co"),
        fixture!("plain.hipfb"),
        fixture!("offloading.o"),
        fixture!("in-data.o"),
        fixture!("plain.kpack"),
    ] {
        let values = [
            (LDS, 65536),
            ("private_segment_fixed_size", 70_000),
            ("kernarg_size", 4000),
        ];
        let copy = saved(file, edits(file, |_| true, &values)).unwrap();
        let [before, after] = [file, &copy].map(read);
        assert_eq!(notices(&after), "");
        assert_eq!(before.descriptors().count(), after.descriptors().count());
        for (old, new) in before.descriptors().zip(after.descriptors()) {
            let mut expected = old.clone();
            let metadata = expected.facts.metadata.as_mut().unwrap();
            metadata.lds_bytes = Some(65536);
            metadata.scratch_bytes = Some(70_000);
            metadata.kernarg_bytes = Some(4000);
            for (id, value) in values {
                expected.set(id, value).unwrap();
            }
            assert_eq!(*new, expected);
        }
        for (old, new) in before.objects.iter().zip(&after.objects) {
            assert_eq!(old.location, new.location);
            let range = old.location.range.start as usize..old.location.range.end as usize;
            assert_sound(&file[range.clone()], &copy[range]);
        }
    }
}

#[test]
fn a_value_takes_the_form_that_messagepack_gives_it_and_no_other_changes() {
    let file = fixture!("k.co");
    for (value, encoded) in [
        (127, &b"\x7f"[..]),
        (128, b"\xcc\x80"),
        (4096, b"\xcd\x10\x00"),
        (65536, b"\xce\x00\x01\x00\x00"),
    ] {
        let copy = set(file, "k", &[(LDS, value)]).unwrap();
        let [old, new] = [b"\0", encoded].map(|it| [LDS.as_bytes(), it].concat());
        assert_eq!(note(&copy), replaced(note(file), &old, &new));
        assert_eq!(section(&copy, ".hash"), section(file, ".hash"));
        assert_sound(file, &copy);
    }
}

#[test]
fn the_hash_table_gives_up_buckets_where_there_is_no_gap() {
    let file = without_gaps(fixture!("k.co"));
    let copy = set(&file, "k", &[(LDS, 65536)]).unwrap();
    assert_eq!(
        section(&copy, ".hash").len() + 8,
        section(&file, ".hash").len()
    );
    assert_sound(&file, &copy);
}

#[test]
fn a_hash_table_moves_to_the_gap_before_the_code() {
    let whole = fixture!("k.co");
    // That gap is the only one left.
    let file = with(&without_gaps(whole), 0x540, &[0; 0xc0]);
    let values = [LDS, "private_segment_fixed_size", "kernarg_size"].map(|id| (id, 65536));
    let first = set(&file, "k", &values[..2]).unwrap();
    let copy = set(&first, "k", &values).unwrap();
    assert_eq!(note(&copy).len(), note(whole).len() + 12);
    assert_eq!(copy[0x540..][..0x28], *section(whole, ".gnu.hash"));
    assert_sound(whole, &copy);
}

#[test]
fn a_value_that_became_small_lends_its_bytes_to_another() {
    let file = without_gaps(fixture!("v5.o"));
    let file = set(&file, "scale", &[(LDS, 0)]).unwrap();
    assert_eq!(note(&file).len(), note(fixture!("v5.o")).len());
    let copy = set(&file, "local", &[(LDS, 4096)]).unwrap();
    assert_eq!(note(&copy).len(), note(&file).len());
    let sizes = |it: &kdscope_model::descriptor::Descriptor| it.facts.metadata.as_ref()?.lds_bytes;
    assert_eq!(
        Vec::from_iter(read(&copy).descriptors().filter_map(sizes)),
        [0, 4096]
    );
}

#[test]
fn a_dry_run_refuses_only_the_kernel_that_has_no_room() {
    let file = without_gaps(fixture!("v5.o"));
    let mut both = edits(&file, |it| it == "scale", &[(LDS, 4096)]);
    both.extend(edits(&file, |it| it == "local", &[(LDS, 65536)]));
    let error = saved(&file, both.clone()).unwrap_err();
    assert_eq!(error.fallback(), Some(Fallback::DescriptorOnly));

    let copy = WriteBack::file(file.len() as u64, both.clone()).unwrap();
    let mut copy = copy.dry_run();
    copy.scan().over(&file).for_each(|item| copy.take(item));
    let [(kernel, error)] = &copy.refusals().unwrap()[..] else {
        panic!("not one refusal");
    };
    assert_eq!(*kernel, both[1].kernel);
    assert!(
        error
            .to_string()
            .contains("LDS size of 65536 in the metadata of local on gfx1100;")
    );
    assert!(saved(&file, both[..1].into()).is_ok());
}

#[test]
fn yaml_gives_up_the_spaces_that_line_its_values_up() {
    let plain = without_gaps(fixture!("v2.o"));
    let accented = with(&plain, find(&plain, b"shift"), "éift".as_bytes());
    for file in [plain, accented] {
        let copy = set(&file, "local", &[(V2_LDS, 65536)]).unwrap();
        let words = |object| {
            let text = String::from_utf8_lossy(section(object, ".note"));
            Vec::from_iter(text.split_whitespace()).join(" ")
        };
        let expected =
            words(&file).replace("GroupSegmentFixedSize: 0", "GroupSegmentFixedSize: 65536");
        assert_eq!(words(&copy), expected);
        assert_sound(&file, &copy);
    }
}

#[test]
fn a_flag_in_yaml_follows() {
    let file = fixture!("v2.o");
    let file = with(
        file,
        find(file, b"MaxFlatWorkGroupSize: 1024"),
        b"IsDynamicCallStack:  false",
    );
    let flag = "code_properties.is_dynamic_callstack";
    let set_once = set(&file, "scale", &[(flag, 1)]).unwrap();
    find(&set_once, b"IsDynamicCallStack:   true\n");
    let cleared = set(&set_once, "scale", &[(flag, 0)]).unwrap();
    find(&cleared, b" false\n  - Name:");
}

#[test]
fn a_pal_register_finds_room_too() {
    let file = fixture!("pal.o");
    let stage = read(file).objects[0].kernels[1]
        .descriptor
        .facts
        .name
        .clone();
    let copy = set(file, &stage, &[("spi_shader_pgm_rsrc2_ps.excp_en", 1)]).unwrap();
    let expected = replaced(
        note(file),
        b"\xcd\x2c\x0b\xcd\x04\x00",
        b"\xcd\x2c\x0b\xce\x00\x01\x04\x00",
    );
    assert_eq!(note(&copy), expected);
    assert_sound(file, &copy);
}

#[test]
fn an_edit_of_something_else_leaves_a_mismatch_as_it_was() {
    let file = fixture!("v5.hsaco");
    let descriptor = read(file).objects[0].kernels[0].offset().unwrap() as usize;
    let file = with(file, descriptor, &[0; 4]);
    let copy = set(&file, "scale", &[("compute_pgm_rsrc1.priority", 1)]).unwrap();
    assert_eq!(note(&copy), note(&file));
}

#[test]
fn a_size_is_refused_where_damaged_metadata_cannot_follow() {
    let file = fixture!("k.co");
    // MessagePack never uses this byte.
    let file = with(file, find(file, b"\xa5.args"), &[0xc1]);
    assert!(matches!(
        set(&file, "k", &[(LDS, 64)]),
        Err(WriteError::MetadataUnknown(_))
    ));
    assert!(set(&file, "k", &[("compute_pgm_rsrc1.priority", 1)]).is_ok());
    // One of these has no entry, and needs none.
    assert!(set(fixture!("one-described.co"), "k", &[(LDS, 4096)]).is_ok());
}

#[test]
fn values_never_shift_under_a_relocation() {
    let whole = fixture!("v5.o");
    let (rela, note_index) = (
        first_of(whole, elf::SHT_RELA).1,
        first_of(whole, elf::SHT_NOTE).0,
    );
    let relocated = |file: &[u8]| {
        let mut table = rela;
        table.sh_info.set(LE, note_index as u32);
        table.sh_size.set(LE, 0);
        with_sections(file, |all| all.push(table))
    };
    // One value shrinks by as much as the other grows, so the section keeps its size.
    let both = |file: &[u8]| {
        let mut both = edits(file, |it| it == "scale", &[(LDS, 0)]);
        both.extend(edits(file, |it| it == "local", &[(LDS, 4096)]));
        saved(file, both)
    };
    assert_eq!(note(&both(whole).unwrap()).len(), note(whole).len());
    assert!(matches!(
        both(&relocated(whole)),
        Err(WriteError::MetadataWouldGrow { .. })
    ));
    assert!(set(&relocated(whole), "local", &[(LDS, 64)]).is_ok());
}

#[test]
fn a_key_that_an_entry_repeats_follows_in_both_places() {
    let (file, key) = (fixture!("v5.o"), b".group_segment_fixed_size");
    let file = with(file, find(file, b".workgroup_processor_mode"), key);
    let copy = set(&file, "scale", &[(LDS, 4096)]).unwrap();
    let new = [&key[..], b"\xcd\x10\x00"].concat();
    assert_eq!(memchr::memmem::find_iter(note(&copy), &new).count(), 2);
}

#[test]
fn a_size_is_refused_where_the_metadata_lies_past_a_limit() {
    let file = with_sections(fixture!("v5.o"), |all| {
        let own = all
            .iter_mut()
            .find(|it| it.sh_type(LE) == elf::SHT_NOTE)
            .unwrap();
        let whole = *own;
        own.sh_size.set(LE, 0);
        let empty = *own;
        all.extend([empty; 7].into_iter().chain([whole]));
    });
    assert!(matches!(
        set(&file, "scale", &[(LDS, 64)]),
        Err(WriteError::MetadataUnknown(_))
    ));
}

#[test]
fn damaged_headers_never_cost_an_edit_or_a_kernel() {
    let mut random = fastrand::Rng::with_seed(20);
    let mut saves = 0;
    for whole in [fixture!("k.co"), fixture!("v5.o"), fixture!("twins.co")] {
        let table = header(whole).e_shoff(LE) as usize;
        for _ in 0..300 {
            let at = match random.bool() {
                true => random.usize(16..0x240),
                false => random.usize(table..whole.len()),
            };
            let file = with(
                whole,
                at,
                &[[0, 1, 8, 0xff, random.u8(..)][random.usize(..5)]],
            );
            let Ok(copy) = saved(&file, edits(&file, |_| true, &[(LDS, 65536)])) else {
                continue;
            };
            let [before, after] = [&file, &copy].map(|it| read(it));
            assert_eq!(
                before.descriptors().count(),
                after.descriptors().count(),
                "{at:#x}"
            );
            for descriptor in after.descriptors() {
                let in_metadata = descriptor
                    .facts
                    .metadata
                    .as_ref()
                    .and_then(|it| it.lds_bytes);
                assert_eq!(
                    (descriptor.get(LDS), in_metadata.unwrap_or(65536)),
                    (Some(65536), 65536),
                    "{at:#x}"
                );
                saves += 1;
            }
        }
    }
    assert!(saves > 900, "{saves}");
}
