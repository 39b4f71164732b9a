use kdscope_binary::{Detail, Item, NoticeKind, Scan, read};
use kdscope_engine::Content;
use kdscope_model::descriptor::ProcessorSource;
use kdscope_model::layout::Layout;

use crate::{CONTAINERS, bundle, find, kernels, notices, only_object, rodata, with};

/// Checks that the file holds the tiny kernel for gfx90a and gfx1100 and nothing else. Returns the place of the former.
#[track_caller]
fn both_targets(file: &[u8]) -> String {
    let mut contents = read(file);
    contents
        .objects
        .sort_by_key(|object| object.target.processor.family);
    assert_eq!(notices(&contents), "");
    assert_eq!(kernels(&contents), ["k@gfx90a", "k@gfx1100"]);
    let bytes: Vec<_> = contents
        .descriptors()
        .map(|descriptor| descriptor.bytes())
        .collect();
    assert_eq!(bytes, [rodata("k.co"), rodata("k-gfx1100.co")]);
    contents.objects.remove(0).location.place
}

const ID: &str = "hipv4-amdgcn-amd-amdhsa--gfx90a";

#[test]
fn plain_bundle() {
    assert_eq!(
        both_targets(fixture!("plain.hipfb")),
        format!("bundle 1 › {ID}")
    );
}

#[test]
fn compressed_bundles_of_each_version_and_method() {
    for file in [
        fixture!("ccob1.hipfb"),
        fixture!("ccob2.hipfb"),
        fixture!("ccob3.hipfb"),
        fixture!("zlib.hipfb"),
    ] {
        assert_eq!(both_targets(file), format!("compressed bundle 1 › {ID}"));
    }
}

#[test]
fn bundles_in_a_row_are_stepped_by_their_headers() {
    let zlib_v1 = [b"CCOB\x01\0\0\0", &fixture!("zlib.hipfb")[12..]].concat();
    let parts = [
        fixture!("ccob1.hipfb"),
        &zlib_v1,
        &[0; 9000],
        fixture!("ccob3.hipfb"),
        fixture!("plain.hipfb"),
        &[0],
    ];
    let contents = read(&parts.concat());
    assert_eq!(notices(&contents), "");
    let places: Vec<_> = contents
        .objects
        .iter()
        .step_by(2)
        .map(|object| object.location.place.split(" ›").next().unwrap())
        .collect();
    assert_eq!(
        places,
        [
            "compressed bundle 1",
            "compressed bundle 2",
            "compressed bundle 3",
            "bundle 4"
        ]
    );
}

#[test]
fn host_library_with_a_plain_and_a_compressed_bundle() {
    let contents = read(fixture!("host.so"));
    assert_eq!(kernels(&contents), ["a@gfx90a", "b@gfx1100", "b@gfx90a"]);
    assert_eq!(
        contents.objects[2].location.place,
        format!(".hip_fatbin › compressed bundle 2 › {ID}")
    );
    let compressed: Vec<_> = contents
        .objects
        .iter()
        .map(|object| object.location.is_compressed())
        .collect();
    assert_eq!(compressed, [false, true, true]);
}

#[test]
fn windows_image_object_and_library() {
    assert!(both_targets(fixture!("pe.dll")).starts_with(".hip_fat › "));
    assert!(both_targets(fixture!("coff.obj")).starts_with(".hip_fatbin › "));
    assert!(both_targets(fixture!("windows.lib")).starts_with("coff.obj › .hip_fatbin › "));
}

#[test]
fn offload_binaries() {
    assert_eq!(
        both_targets(fixture!("offloading.o")),
        ".llvm.offloading › offload binary 1 › amdgcn-amd-amdhsa gfx90a"
    );
}

#[test]
fn offload_binary_v2_counts_its_entries() {
    let image = fixture!("k.co");
    let words = |words: &[usize]| {
        words
            .iter()
            .flat_map(|&word| (word as u64).to_le_bytes())
            .collect::<Vec<_>>()
    };
    let entry = |offset| words(&[1, 112, 1, offset, image.len()]);
    let header = [
        &[0x10, 0xff, 0x10, 0xad, 2, 0, 0, 0][..],
        &words(&[160 + 2 * image.len(), 32, 2]),
    ]
    .concat();
    let strings = [
        &words(&[136, 143, 6])[..],
        b"triple\0amdgcn\0\0\0\0\0\0\0\0\0\0\0",
    ]
    .concat();
    let contents = read(
        &[
            &header[..],
            &entry(160),
            &entry(160 + image.len()),
            &strings,
            image,
            image,
        ]
        .concat(),
    );
    assert_eq!(kernels(&contents), ["k@gfx90a"; 2]);
    assert_eq!(
        contents.objects[1].location.place,
        "offload binary 1 › amdgcn"
    );
}

#[test]
fn archives_name_their_members() {
    for (file, expected) in [(fixture!("gnu.a"), 3), (fixture!("bsd.a"), 2)] {
        let contents = read(file);
        assert_eq!(
            (contents.descriptors().count(), notices(&contents).as_str()),
            (expected, "")
        );
        assert!(
            contents.objects[expected - 1]
                .location
                .place
                .starts_with("member-with-a-long-name.o › .hip_fatbin")
        );
    }
}

#[test]
fn kpack_archives() {
    for file in [fixture!("plain.kpack"), fixture!("zstd.kpack")] {
        assert_eq!(both_targets(file), "lib/libk.so#0 gfx90a");
    }
}

#[test]
fn code_object_in_a_data_section() {
    let object = only_object(fixture!("in-data.o"));
    let range = object.location.range.start as usize..object.location.range.end as usize;
    assert_eq!(&fixture!("in-data.o")[range], fixture!("k.co"));
}

#[test]
fn memory_dump_with_decoys() {
    let decoys = b"\x7fELF\x02\x01\x01 __CLANG_OFFLOAD_BUNDLE__%s CCOB and more";
    let dump = [
        &[0xa5; 1001][..],
        decoys,
        fixture!("k.co"),
        &[0xff; 77],
        fixture!("ccob3.hipfb"),
        decoys,
        fixture!("v2.o"),
    ]
    .concat();
    let contents = read(&dump);
    assert_eq!(notices(&contents), "");
    assert_eq!(
        kernels(&contents)[..4],
        ["k@gfx90a", "k@gfx1100", "k@gfx90a", "scale@gfx700"]
    );
    assert_eq!(
        contents.objects[0].location.range.start,
        1001 + decoys.len() as u64
    );
}

#[test]
fn a_search_finds_a_header_that_straddles_two_reads() {
    for before in (8192 - 70..8192 + 2).chain((32 << 10) - 8..(32 << 10) + 2) {
        let dump = [&vec![0xa5; before][..], fixture!("k.co")].concat();
        assert_eq!(kernels(&read(&dump)), ["k@gfx90a"], "after {before} bytes");
    }
}

#[test]
fn the_target_comes_from_the_code_object_and_containers_nest() {
    let inner = bundle(&[("hipv4-amdgcn-amd-amdhsa--gfx803", fixture!("k.co"))]);
    let contents = read(&bundle(&[
        ("host-x86_64", fixture!("bsd.a")),
        ("openmp-nvptx64", &inner),
    ]));
    assert_eq!(kernels(&contents), ["b@gfx1100", "b@gfx90a", "k@gfx90a"]);
}

#[test]
fn files_without_descriptors_say_what_they_hold() {
    let sycl = bundle(&[("sycl-spir64", b"\x03\x02\x23\x07")]);
    for (file, words) in [
        (
            fixture!("rdc.o"),
            "gfx90a: LLVM bitcode has no descriptors until the device link",
        ),
        (fixture!("rdc-new.o"), "gfx90a: LLVM bitcode"),
        (fixture!("spirv.hipfb"), "amdgcnspirv: SPIR-V"),
        (fixture!("thin.a"), "thin archive"),
        (
            fixture!("kpack-stub.o"),
            "open ../.kpack/blas_gfx90a.kpack and look for lib/libk.so",
        ),
        (fixture!("empty.o"), "x86-64 with no AMDGPU code"),
        (
            &sycl,
            "sycl-spir64: this is code for another kind of device",
        ),
        (b"PK\x03\x04\0\0", "zip archive"),
        (b"r\0s\0r\0c\0", "has no NUL bytes"),
        (&[0; 63], "exactly 16, 64 or 256 bytes"),
        (&with(&[b'a'; 100], 80, &[0]), "has no NUL bytes"),
        (b"", "empty"),
    ] {
        let contents = read(file);
        assert!(notices(&contents).contains(words), "{}", notices(&contents));
        assert_eq!(
            contents
                .notices
                .iter()
                .map(|notice| notice.kind)
                .collect::<Vec<_>>(),
            [match words.contains("bitcode") || words.contains("kpack") {
                true => NoticeKind::Elsewhere,
                false => NoticeKind::NoDescriptors,
            }]
        );
    }
}

#[test]
fn raw_descriptors_open_with_an_assumed_processor() {
    // An LDS size of 0x5a4d starts like a DLL.
    let like_a_dll = with(&rodata("k.co"), 0, b"MZ");
    for (file, layout) in [
        (rodata("k.co"), Layout::KernelDescriptor),
        (like_a_dll, Layout::KernelDescriptor),
        // Version 1.2, for an AMD GPU.
        (
            with(&[0; 256], 0, &[1, 0, 0, 0, 2, 0, 0, 0, 1]),
            Layout::AmdKernelCode,
        ),
    ] {
        let descriptor = only_object(&file).kernels.remove(0).descriptor;
        assert_eq!(
            (
                descriptor.layout(),
                descriptor.bytes(),
                descriptor.facts.processor
            ),
            (layout, &file[..], ProcessorSource::Assumed)
        );
    }
    let section = rodata("v5.o");
    let scan = Scan::new(section.len() as u64, Detail::Names)
        .with_raw_layout(Some(Layout::KernelDescriptor));
    let items: Vec<_> = scan.over(&section).collect();
    assert!(matches!(&items[..], [Item::Object(object)] if object.kernels.len() == 2));
}

#[test]
fn four_raw_descriptors_are_not_one_amd_kernel_code_t() {
    let contents = read(&rodata("k.co").repeat(4));
    let layouts: Vec<_> = contents
        .descriptors()
        .map(|descriptor| descriptor.layout())
        .collect();
    assert_eq!(layouts, [Layout::KernelDescriptor; 4]);
}

#[test]
fn a_layout_does_not_hide_the_code_object_in_a_dump() {
    let dump = [&[0xa5; 64], fixture!("k.co")].concat();
    let scan =
        Scan::new(dump.len() as u64, Detail::Names).with_raw_layout(Some(Layout::KernelDescriptor));
    let items: Vec<_> = scan.over(&dump).collect();
    assert!(
        matches!(&items[..], [Item::Object(object)] if object.kernels[0].descriptor.facts.name == "k")
    );
}

#[test]
fn a_pe_section_with_no_virtual_size_is_read() {
    let file = fixture!("pe.dll");
    both_targets(&with(file, find(file, b".hip_fat") + 8, &[0; 4]));
}

#[test]
fn text_is_told_from_binaries() {
    let is_binary = |bytes: &[u8]| Content::of(bytes, bytes.len() as u64) != Content::Text;
    for binary in CONTAINERS.iter().copied().chain([
        fixture!("thin.a"),
        &rodata("k.co"),
        &with(&rodata("k.co"), 0, &[0xfe, 0xff]),
        &[0xa5; 16],
    ]) {
        assert!(is_binary(binary));
    }
    for text in [
        &[b'0'; 64][..],
        b"\xff\xfe4\x000\0",
        b"\xfe\xff\x004\x000",
        b"caf\xe9 rsrc1=1",
        b"\x1b[31mrsrc1=0x00af0084\x1b[0m",
        "rsrc1 → 1".as_bytes(),
    ] {
        assert!(!is_binary(text), "{text:?}");
    }
}
