//! What a front end keeps of a file, and what it saves.

use kdscope_binary::{Detail, Item, Scan, read};
use kdscope_engine::{Build, Plan};
use kdscope_library::{Comparison, Matching, Names, Summary, Verdict};
use kdscope_model::analysis::{self, Severity};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_patch::{Edit, KernelRef, Piece, WriteBack, WriteError};
use kdscope_report::{Guess, assumptions};

use crate::{CONTAINERS, find, rodata, with};

/// As a build keeps them for its rows.
fn abridged(file: &[u8]) -> Vec<Descriptor> {
    let mut build = Build::new(Plan::default());
    build.add_file("");
    build.read(&[file]);
    build.kernels().map(|it| it.descriptor()).collect()
}

fn whole(file: &[u8]) -> Vec<Descriptor> {
    read(file).descriptors().cloned().collect()
}

/// For each kernel that changed, how many fields differ and the verdict.
fn changes(before: Vec<Descriptor>, after: Vec<Descriptor>) -> Vec<(usize, Verdict)> {
    let mut names = Names::default();
    let mut row = |it: Descriptor| (names.row("".into(), &it, Summary::before_metadata(&it)), it);
    let [before, after] = [before, after].map(|it| Vec::from_iter(it.into_iter().map(&mut row)));
    let comparison = Comparison::new(&before, &after, &Matching::default());
    comparison
        .all_changes()
        .map(|it| (it.fields.len(), it.verdict))
        .collect()
}

#[test]
fn abridged_facts_still_show_a_broken_entry_offset() {
    let good = fixture!("k.co");
    let entry = find(good, &rodata("k.co")) + 16;
    let broken = with(good, entry, &[good[entry] + 4]);
    let [(fields, verdict)] = &changes(abridged(good), abridged(&broken))[..] else {
        panic!("one kernel changed")
    };
    assert_eq!((*fields, *verdict), (1, Verdict::Neutral));
}

#[test]
fn abridged_facts_compare_as_whole_ones_do() {
    let mut random = fastrand::Rng::with_seed(1);
    for file in CONTAINERS.iter().cycle().take(200) {
        let mut other = file.to_vec();
        for _ in 0..file.len() / 200 {
            other[random.u32(..file.len() as u32) as usize] ^= 1 << random.u8(..8);
        }
        assert_eq!(
            changes(abridged(file), abridged(&other)),
            changes(whole(file), whole(&other))
        );
    }
}

#[test]
fn a_summary_counts_the_findings_of_every_rule() {
    assert!(
        analysis::rules().len() <= 32,
        "a summary has a bit for each"
    );
    for rule in analysis::rules() {
        let Some(bad) = rule.bad.descriptor() else {
            continue;
        };
        let findings = Summary::of(&bad).findings.unwrap();
        assert!(findings.has(rule.id) && findings.rules().any(|it| it.id == rule.id));
        assert_eq!(findings.worst(), Some(analysis::check(&bad)[0].severity));
    }
    let missing = [analysis::missing_descriptor("k")];
    let findings = kdscope_library::Findings::of(&missing);
    assert!(findings.has("missing-descriptor"));
    assert_eq!(
        (findings.errors, findings.worst()),
        (1, Some(Severity::Error))
    );
}

#[test]
fn a_fragment_without_its_wave_size_says_which_was_assumed() {
    let mut fragment = Descriptor::unknown(Layout::KernelDescriptor, "gfx1030".parse().unwrap());
    assert_eq!(assumptions(&fragment), []);
    (fragment.set("compute_pgm_rsrc1.granulated_workitem_vgpr_count", 4)).unwrap();
    assert!(matches!(
        assumptions(&fragment)[0].guess,
        Guess::WaveSize {
            assumed: 32,
            other: 64,
            ..
        }
    ));
    fragment.facts.wave_size = Some(64);
    assert_eq!(assumptions(&fragment), []);
}

/// Sets the low byte of every kernel's first word, last kernel first.
fn edits(file: &[u8]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for object in read(file).objects.iter().rev() {
        for (index, kernel) in object.kernels.iter().enumerate() {
            let bytes = kernel.descriptor.bytes();
            let kernel = KernelRef::new(object.location.clone(), index, bytes.into());
            edits.push(Edit::new(kernel, with(bytes, 0, &[0xee])));
        }
    }
    edits
}

fn saved(mut copy: WriteBack, file: &[u8]) -> Result<Vec<u8>, WriteError> {
    copy.scan().over(file).for_each(|item| copy.take(item));
    let bytes = |piece| match piece {
        Piece::Keep(range) => file[range.start as usize..range.end as usize].to_vec(),
        Piece::New(bytes) => bytes,
    };
    Ok(copy.finish()?.into_iter().flat_map(bytes).collect())
}

#[test]
fn a_copy_differs_in_the_edited_bytes_alone() {
    let file = fixture!("plain.hipfb");
    let edits = edits(file);
    let copy = WriteBack::file(file.len() as u64, edits.clone()).unwrap();
    let copy = saved(copy.with_metadata_synced(false), file).unwrap();
    let changed = file.iter().zip(&copy).filter(|(old, new)| old != new);
    assert_eq!((changed.count(), copy.len()), (edits.len(), file.len()));
    assert!(read(&copy).descriptors().all(|it| it.bytes()[0] == 0xee));
}

#[test]
fn a_compressed_code_object_is_saved_alone() {
    let file = fixture!("ccob3.hipfb");
    let (size, edits) = (file.len() as u64, edits(file));
    let without_compressor = WriteBack::file(size, edits.clone()).unwrap();
    assert_eq!(saved(without_compressor, file), Err(WriteError::Compressed));
    let location = edits[0].kernel.location.clone();
    let copy = saved(WriteBack::code_object(size, location, edits.clone()), file).unwrap();
    assert_eq!(
        read(&copy).descriptors().next().unwrap().bytes(),
        edits[0].bytes
    );
}

#[test]
fn a_file_that_changed_is_not_patched() {
    let file = fixture!("k.co");
    let descriptor = find(file, &rodata("k.co"));
    for rebuilt in [with(file, descriptor + 4, &[1]), with(file, 0, b"junk")] {
        let copy = WriteBack::file(file.len() as u64, edits(file)).unwrap();
        assert_eq!(saved(copy, &rebuilt), Err(WriteError::Changed));
    }
}

#[test]
fn an_abridged_scan_gives_the_same_figures() {
    for file in [
        fixture!("dynamic-lds.o"),
        fixture!("v5.o"),
        fixture!("twins.co"),
    ] {
        let summaries = |scan: Scan| {
            let kernels = scan.over(file).flat_map(|item| match item {
                Item::Object(object) => object.kernels,
                Item::Notice(notice) => panic!("{notice}"),
            });
            Vec::from_iter(kernels.map(|kernel| Summary::of(&kernel.descriptor)))
        };
        let scan = || Scan::new(file.len() as u64, Detail::Full);
        assert_eq!(summaries(scan().abridged()), summaries(scan()));
    }
}
