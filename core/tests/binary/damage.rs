use kdscope_binary::{NoticeKind, read};
use kdscope_model::limits;

use crate::{CONTAINERS, bundle, find, kernels, notices, with};

const ID: &str = "hipv4-amdgcn-amd-amdhsa--gfx90a";
const TERABYTE: [u8; 8] = (1u64 << 40).to_le_bytes();

#[track_caller]
fn assert_says(file: &[u8], words: &str) {
    let said = notices(&read(file));
    assert!(said.contains(words), "{said}");
}

#[test]
fn a_damaged_entry_spoils_only_itself_and_says_where() {
    let good = fixture!("k.co");
    for bad in [
        with(good, 0, b"junk"),
        with(good, 4, &[3]),
        with(good, 18, &[225]),
        with(good, 40, &TERABYTE),
        good[..1000].to_vec(),
    ] {
        let file = bundle(&[(ID, good), ("amdgcn-bad", &bad), (ID, good)]);
        let contents = read(&file);
        assert_eq!(kernels(&contents), ["k@gfx90a"; 2]);
        let [notice] = &contents.notices[..] else {
            panic!("{}", notices(&contents))
        };
        assert_eq!(
            (notice.kind, &*notice.place),
            (NoticeKind::Unreadable, "bundle 1 › amdgcn-bad")
        );
        assert_eq!(
            notice.offset.unwrap() as usize,
            file.len() - good.len() - bad.len()
        );
    }
}

#[test]
fn a_damaged_bundle_header_spares_the_next_bundle() {
    let host = fixture!("host.so");
    let first = find(host, b"__CLANG_OFFLOAD_BUNDLE__\x02");
    for (at, bytes) in [
        (first, &b"junk"[..]),
        (first + 24, &TERABYTE),
        (first + 48, &TERABYTE),
    ] {
        let contents = read(&with(host, at, bytes));
        assert_eq!(kernels(&contents), ["a@gfx90a", "b@gfx1100", "b@gfx90a"]);
        assert_eq!(contents.notices.len(), 1, "{}", notices(&contents));
    }
}

#[test]
fn an_entry_that_covers_its_neighbour_lists_it_once() {
    let object = fixture!("k.co");
    let file = bundle(&[(ID, object), (ID, object)]);
    assert_eq!(
        kernels(&read(&with(
            &file,
            40,
            &(2 * object.len() as u64).to_le_bytes()
        )))
        .len(),
        2
    );
}

#[test]
fn a_code_object_that_a_kpack_index_lost_is_reported() {
    for file in [fixture!("plain.kpack"), fixture!("zstd.kpack")] {
        let file = with(file, find(file, b"ordinal"), b"x");
        assert_eq!(kernels(&read(&file)), ["k@gfx1100"]);
        assert_says(&file, "missing from the index");
    }
}

#[test]
fn a_damaged_size_or_name_hides_no_code_object() {
    let host = fixture!("offloading.o");
    let size = find(host, &[0x10, 0xff, 0x10, 0xad]) + 8;
    let offload = with(host, size + 1, &[host[size + 1] + 1]);
    let archive = with(fixture!("gnu.a"), find(fixture!("gnu.a"), b"a.o/  "), b"/");
    for (whole, damaged) in [(host, offload), (fixture!("gnu.a"), archive)] {
        assert_eq!(kernels(&read(&damaged)), kernels(&read(whole)));
    }
}

#[test]
fn a_terabyte_is_refused() {
    assert_says(
        &with(fixture!("ccob3.hipfb"), 16, &TERABYTE),
        "declares 1099511627776 bytes after decompression; the limit is 1 GiB",
    );
    assert_says(
        &with(fixture!("ccob3.hipfb"), 8, &TERABYTE),
        "needs 1099511627776 bytes",
    );
    assert_says(
        &with(&bundle(&[(ID, fixture!("k.co"))]), 40, &TERABYTE),
        "needs 1099511627776 bytes",
    );
    assert_says(
        &with(fixture!("plain.hipfb"), 24, &TERABYTE),
        "declares 1099511627776 entries",
    );
}

#[test]
fn compressed_data_must_be_what_its_header_says() {
    for (file, raw_size, hash) in [
        (fixture!("ccob3.hipfb"), 16, 24),
        (fixture!("zlib.hipfb"), 12, 16),
    ] {
        assert_says(
            &with(file, raw_size, &5000u16.to_le_bytes()),
            "more than the 5000 bytes declared",
        );
        assert_says(
            &with(file, raw_size, &(1u32 << 30).to_le_bytes()),
            "not the 1073741824 declared",
        );
        assert_says(&with(file, hash, b"junk"), "does not match the hash");
        assert_says(&with(file, 4, &[9]), "version 9 is unknown");
    }
}

#[test]
fn truncated_files_say_so_and_give_what_is_left() {
    assert_says(
        &fixture!("k.co")[..2000],
        "truncated or damaged: the ELF section table",
    );
    assert_says(
        &fixture!("k.co")[..30],
        "truncated or damaged: the ELF header",
    );
    let host = fixture!("host.so");
    let cut = &host[..find(host, b"CCOB") + 100];
    assert_says(cut, "the ELF section table");
    assert_eq!(kernels(&read(cut)), ["a@gfx90a"]);
}

#[test]
fn a_symbol_outside_its_section_spares_the_others() {
    let file = fixture!("v5.o");
    let value_and_size = [64u64.to_le_bytes(), 64u64.to_le_bytes()].concat();
    let symbols = find(file, b"amdhsa.version");
    let contents = read(&with(
        file,
        symbols + find(&file[symbols..], &value_and_size),
        &TERABYTE,
    ));
    assert_eq!(kernels(&contents), ["scale@gfx1100"]);
    assert!(notices(&contents).contains("the descriptor of local lies outside its section"));
}

#[test]
fn nesting_is_capped() {
    let nested = |depth| {
        (0..depth).fold(fixture!("k.co").to_vec(), |inner, _| {
            bundle(&[(ID, &inner)])
        })
    };
    assert_eq!(kernels(&read(&nested(limits::NESTING))), ["k@gfx90a"]);
    assert_says(&nested(limits::NESTING + 1), "nested more than 8 deep");
}

#[test]
fn entries_that_all_point_at_their_own_bundle_are_refused() {
    let mut file = bundle(&[(ID, &[1u8][..]); 40]);
    for entry in 0..40 {
        file = with(
            &file,
            32 + entry * (24 + ID.len()),
            &[[0; 8], (file.len() as u64).to_le_bytes()].concat(),
        );
    }
    assert_says(&file, "entries overlap");
}

#[test]
fn notices_are_capped() {
    let contents = read(&bundle(&[(ID, &b"junk"[..]); limits::NOTICES + 5]));
    assert_eq!(contents.notices.len(), limits::NOTICES);
    assert!(
        notices(&contents).ends_with(")\n") && notices(&contents).contains("no more are shown")
    );
}

#[test]
fn any_damage_gives_descriptors_or_a_reason() {
    for (seed, file) in (0..1500).zip(CONTAINERS.iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        // Drawn as u32, so that the cases are the same where usize has 32 bits.
        let mut below = |bound: usize| random.u32(..bound as u32) as usize;
        let mut file = file.to_vec();
        for _ in 0..=below(24) {
            let (at, run, byte) = (below(file.len()), 1 + below(8), below(512).min(0xff));
            file.iter_mut()
                .skip(at)
                .take(run)
                .for_each(|old| *old = byte as u8);
        }
        if below(5) == 0 {
            file.truncate(below(file.len()));
        }
        let contents = read(&file);
        assert!(
            contents.descriptors().count() + contents.notices.len() > 0,
            "seed {seed}"
        );
    }
}
