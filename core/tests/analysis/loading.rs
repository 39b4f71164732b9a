//! The expected results follow `LoadCodeObject` in ROCr's `loader/executable.cpp`.

use kdscope_link::{self as link, View};
use kdscope_model::analysis::{Severity, review};

use crate::*;

macro_rules! fixture {
    ($name:literal) => {
        include_bytes!(concat!("../fixtures/binaries/", $name)).as_slice()
    };
}

const LOADABLE: &[u8] = fixture!("loadable.co");
const OS_ABI: usize = 7;
const ABI_VERSION: usize = 8;
const SEGMENT_COUNT: usize = 56;
/// The program header of the code, after those of the headers themselves and of the constants.
const CODE_SEGMENT: usize = 64 + 2 * 56;

fn patched(file: &[u8], at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file
}

fn renamed(file: &[u8], from: &str, to: &str) -> Vec<u8> {
    let places = (0..file.len()).filter(|&at| file[at..].starts_with(from.as_bytes()));
    places.fold(file.into(), |file, at| patched(&file, at, to.as_bytes()))
}

fn causes(descriptor: &Descriptor) -> Vec<String> {
    let findings = check(descriptor).into_iter();
    let errors = findings.filter(|it| it.id == "unloadable" && it.severity == Severity::Error);
    errors.map(|it| it.message).collect()
}

fn through_a_link(descriptor: &Descriptor) -> Descriptor {
    let fragment = link::encode(&View::new(descriptor.clone())).unwrap();
    link::decode(&fragment).unwrap().shown.descriptor
}

fn broken() -> Vec<(Vec<u8>, &'static str)> {
    let segment = |at, value: u64| patched(LOADABLE, CODE_SEGMENT + at, &value.to_le_bytes());
    vec![
        (fixture!("local-kd.co").into(), "scale.kd is not exported"),
        (fixture!("alias.o").into(), "there is no add.kd"),
        (fixture!("untyped-kd.co").into(), ".type scale.kd,@object"),
        (fixture!("misaligned-kd.co").into(), "aligned to 64 bytes"),
        (fixture!("undefined.co").into(), "and 1 more are undefined"),
        (fixture!("alias.co").into(), "there is no add.kd"),
        (patched(LOADABLE, OS_ABI, &[0]), "has OS ABI 0"),
        (patched(LOADABLE, ABI_VERSION, &[0]), "has ABI version 0"),
        (
            patched(LOADABLE, SEGMENT_COUNT, &[0]),
            "no loadable segment",
        ),
        (segment(8, 1 << 20), "Segment 2 has more bytes"),
        (segment(16, 1 << 20), "Segment 2 lies outside"),
        (segment(40, 1), "Segment 2 has more bytes"),
    ]
}

#[test]
fn each_fault_is_one_error_that_names_its_cause() {
    for (file, cause) in broken() {
        let causes = causes(&first_in(&file));
        assert!(
            causes.len() == 1 && causes[0].contains(cause),
            "{cause}: {causes:?}"
        );
    }
}

#[test]
fn a_fault_outlasts_a_link_and_an_edit() {
    for (file, cause) in broken() {
        let before = first_in(&file);
        assert_eq!(causes(&through_a_link(&before)), causes(&before), "{cause}");
        let mut after = before.clone();
        after.set(VGPRS, 9).unwrap();
        assert_eq!(causes(&after), causes(&before), "{cause}");
        let cleared = review(&before, &after, true, &[]).cleared;
        assert!(cleared.iter().all(|it| it.id != "unloadable"), "{cause}");
    }
}

#[test]
fn what_a_loader_accepts_passes() {
    let later_version = patched(LOADABLE, ABI_VERSION, &[9]);
    for file in [
        LOADABLE,
        &later_version,
        fixture!("k.co"),
        fixture!("weak.co"),
        fixture!("v5.o"),
        fixture!("v2.o"),
        fixture!("mesa-kernel.o"),
        // `missing-descriptor` has this one.
        fixture!("missing.o"),
    ] {
        let contents = binary::read(file);
        assert!(contents.descriptors().next().is_some());
        assert_eq!(
            Vec::from_iter(contents.descriptors().flat_map(causes)),
            [""; 0]
        );
    }
}

#[test]
fn an_alias_is_reported_for_its_own_kernel_alone() {
    let contents = binary::read(fixture!("alias.co"));
    let [inner, first, plain] = &Vec::from_iter(contents.descriptors().map(causes))[..] else {
        panic!("the source has three kernels");
    };
    assert_eq!([inner.len(), first.len(), plain.len()], [1, 1, 0]);
    assert!(first[0].contains("there is no second.kd"));
}

#[test]
fn a_relocatable_file_passes_and_is_said_to_need_linking() {
    let unlinked = first_in(fixture!("unlinked.o"));
    assert_eq!(check(&unlinked), []);
    for descriptor in [&through_a_link(&unlinked), &unlinked] {
        let note = present::coverage(descriptor).caveats[0];
        assert!(note.contains("must be linked before it is loaded"));
    }
    // Mesa loads relocatable files itself.
    for file in [LOADABLE, fixture!("mesa-kernel.o")] {
        assert_eq!(present::coverage(&first_in(file)).caveats, [""; 0]);
    }
}

#[test]
fn a_symbols_name_stays_text_and_takes_no_path_into_a_link() {
    let steering = first_in(&renamed(fixture!("alias.co"), "add\0", "\x1b[J"));
    assert!(causes(&steering)[0].contains("exported as \\u{1b}[J,"));
    let path = first_in(&renamed(fixture!("alias.co"), "add\0", "/me"));
    assert!(causes(&path)[0].contains("/me"));
    assert!(!causes(&through_a_link(&path))[0].contains("/me"));
}
