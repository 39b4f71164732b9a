use kdscope_binary::{Detail, Item, NoticeKind, Scan, read};
use kdscope_patch::{Edit, KernelRef, WriteBack, WriteError};
use miniz_oxide::deflate::compress_to_vec;

use crate::{find, kernels, notices, rodata, with};

/// An archive of deflated members, each as its name, its contents and the size that it declares.
fn zip(members: &[(&str, &[u8], usize)]) -> Vec<u8> {
    let (mut file, mut directory) = (Vec::new(), Vec::new());
    let le = |number: usize| (number as u32).to_le_bytes();
    for &(name, raw, declared) in members {
        let (stored, name) = (compress_to_vec(raw, 6), name.as_bytes());
        let crc = rawzip::crc32(raw).to_le_bytes();
        let method = [20, 0, 0, 0, 8, 0, 0, 0, 0, 0];
        let shared = [
            &method[..],
            &crc,
            &le(stored.len()),
            &le(declared),
            &le(name.len()),
        ]
        .concat();
        directory.extend(
            [
                b"PK\x01\x02\x14\0",
                &shared[..],
                &[0; 10],
                &le(file.len()),
                name,
            ]
            .concat(),
        );
        file.extend([b"PK\x03\x04", &shared[..], name, &stored].concat());
    }
    let end = [
        &b"PK\x05\x06\0\0\0\0\0\0\0\0"[..],
        &le(directory.len()),
        &le(file.len()),
        &[0; 2],
    ]
    .concat();
    [file, directory, end].concat()
}

#[test]
fn a_wheel_gives_its_members_kernels_and_counts_the_other_files() {
    let contents = read(fixture!("wheel.whl"));
    let alone = [fixture!("ccob3.hipfb"), fixture!("host.so")].map(read);
    assert!(
        contents
            .descriptors()
            .eq(alone.iter().flat_map(|it| it.descriptors()))
    );
    assert!(
        notices(&contents)
            .starts_with("pkg/lib/rdc.o › hip-amdgcn-amd-amdhsa--gfx90a: LLVM bitcode")
    );
    assert!(notices(&contents).ends_with("program\n3 of 6 files hold no AMDGPU code\n"));
    let last = &contents.objects.last().unwrap().location;
    assert_eq!(last.file("a.whl"), "a.whl/pkg/lib/host.so");
    assert!(last.place.starts_with("pkg/lib/host.so › .hip_fatbin"));
}

#[test]
fn a_member_can_be_read_again() {
    let file = fixture!("wheel.whl");
    let size = file.len() as u64;
    for item in Scan::new(size, Detail::Full).over(file) {
        if let Item::Object(object) = &item {
            let again = Scan::revisit(size, Detail::Full, std::slice::from_ref(&object.location));
            assert_eq!(Vec::from_iter(again.over(file)), [item]);
        }
    }
}

#[test]
fn a_stored_member_of_a_large_archive_is_read_but_not_patched_in_place() {
    let file = fixture!("zip64.zip");
    let contents = read(file);
    let object = &contents.objects[0];
    assert_eq!(object.kernels[0].descriptor.bytes(), rodata("k.co"));
    assert_eq!(notices(&contents), "");
    let kernel = KernelRef::new(object.location.clone(), 0, rodata("k.co"));
    let edits = vec![Edit::new(kernel, vec![0; 64])];
    let copy = WriteBack::file(file.len() as u64, edits).unwrap();
    let mut copy = copy.with_compressor(|_, _| unreachable!("a member is not repacked"));
    copy.scan().over(file).for_each(|item| copy.take(item));
    assert_eq!(copy.finish(), Err(WriteError::Compressed));
}

#[test]
fn archives_nest() {
    let inner = fixture!("wheel.whl");
    let contents = read(&zip(&[
        ("dist/a.whl", inner, inner.len()),
        ("README", b"hi", 2),
    ]));
    assert_eq!(kernels(&contents), kernels(&read(inner)));
    assert!(notices(&contents).ends_with("program\n4 of 7 files hold no AMDGPU code\n"));
    assert_eq!(
        contents.objects[0].location.file("b.zip"),
        "b.zip/dist/a.whl/pkg/lib/ccob3.hipfb"
    );
}

#[test]
fn a_bad_member_spoils_only_itself() {
    let good = fixture!("k.co");
    let padded = [good, &vec![0; 2 << 20]].concat();
    let with_first =
        |raw: &[u8], declared| zip(&[("bad", raw, declared), ("good", good, good.len())]);
    let sound = with_first(good, good.len());
    let record = find(&sound, b"PK\x01\x02");
    for (file, words) in [
        (
            with_first(&padded, padded.len()),
            "more than 200 times its size",
        ),
        (
            with_first(&padded, 9000),
            "more than the 9000 bytes declared",
        ),
        (with_first(&good[..2000], 2000), "truncated"),
        (with(&sound, record + 16, b"oops"), "checksum"),
        (with(&sound, record + 8, &[1]), "encrypted"),
        (with(&sound, record + 10, &[12]), "another method"),
        (with(&sound, record + 42, &[1]), "header should start here"),
        (with(&sound, 33, &[0xff; 8]), "damaged or cut short"),
    ] {
        let contents = read(&file);
        let said = notices(&contents);
        assert!(said.starts_with("bad: ") && said.contains(words), "{said}");
        assert_eq!(contents.notices[0].kind, NoticeKind::Unreadable);
        assert_eq!(kernels(&contents), kernels(&read(good)));
    }
}

#[test]
fn members_that_share_their_bytes_are_refused() {
    let one = zip(&[("k.co", fixture!("k.co"), fixture!("k.co").len())]);
    let (record, end) = (find(&one, b"PK\x01\x02"), find(&one, b"PK\x05\x06"));
    let directory = one[record..end].repeat(50);
    let end = with(&one[end..], 12, &(directory.len() as u32).to_le_bytes());
    let said = notices(&read(&[&one[..record], &directory, &end].concat()));
    assert!(said.contains("its entries overlap"), "{said}");
}

#[test]
fn an_archive_that_was_cut_short_says_so() {
    let file = fixture!("wheel.whl");
    assert!(notices(&read(&file[..file.len() - 100])).contains("no directory at its end"));
}
