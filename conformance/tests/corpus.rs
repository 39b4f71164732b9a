//! Released libraries: every descriptor is found, and no check cries wolf.

use std::collections::BTreeMap;

use kdscope_binary::{CodeObject, Detail, Item, Kernel, Scan};
use kdscope_conformance::corpus_folder;
use kdscope_model::analysis::{self, Severity};
use kdscope_present as present;
use sha2::{Digest, Sha256};

type Counts = BTreeMap<&'static str, usize>;

fn count_findings(object: &CodeObject, counts: &mut Counts) {
    for Kernel { descriptor, .. } in &object.kernels {
        for finding in analysis::check(descriptor) {
            let name = &descriptor.facts.name;
            assert_ne!(finding.severity, Severity::Error, "{name}: {finding:?}");
            *counts.entry(finding.id).or_insert(0) += 1;
        }
    }
}

/// Compares a library with its row of `corpus.tsv`, and its findings with these counts. Returns those that only
/// fire without the code.
fn library(name: &str, expected_findings: &[(&str, usize)]) -> Counts {
    let file =
        std::fs::read(corpus_folder().join(name)).expect("the library; run scripts/fetch-corpus");
    let (mut objects, mut lines) = (0, Vec::new());
    let (mut without_code, mut findings) = (Counts::new(), Counts::new());
    let scan = Scan::new(file.len() as u64, Detail::Full).with_code();
    for item in scan.over(&file) {
        let Item::Object(mut object) = item else {
            panic!("{item:?}");
        };
        objects += 1;
        assert_eq!(object.missing, [""; 0]);
        count_findings(&object, &mut without_code);
        object.read_code(0..object.kernels.len());
        count_findings(&object, &mut findings);
        for descriptor in object.kernels.iter().map(|kernel| &kernel.descriptor) {
            lines.push(format!("{} {}\n", descriptor.facts.name, descriptor.hex()));
            // AMD's finalizer, which made the v2 objects, wrote no metadata.
            assert!(
                descriptor.facts.metadata.is_some()
                    || descriptor.facts.code_object_version == Some(2)
            );
            let rows = present::metadata_rows(descriptor);
            assert!(
                rows.iter()
                    .all(|row| row.agreement != present::Agreement::Differs),
                "{rows:?}"
            );
            assert!(analysis::resources(descriptor).occupancy.is_some());
            assert!(descriptor.code().is_ok());
        }
    }
    lines.sort_unstable();
    let found = format!(
        "\t{objects}\t{}\t{}",
        lines.len(),
        hex::encode(Sha256::digest(lines.concat()))
    );
    let row = include_str!("../corpus.tsv")
        .lines()
        .find(|row| row.starts_with(&format!("{name}\t")));
    assert!(row.unwrap().ends_with(&found), "{name}: found {found}");
    without_code.retain(|id, count| findings.get(id) != Some(count));
    assert_eq!(Vec::from_iter(findings), expected_findings);
    without_code
}

// Notes of these two kinds are true of whole targets: gfx8 flushes by default, and many compilers fill the SGPR field on gfx10+.
const FLUSHED: &str = "denormals-flushed";
const UNUSED: &str = "unused-sgpr-field";

#[test]
fn plain_bundle() {
    assert!(library("librocrand.so", &[(FLUSHED, 80), (UNUSED, 80)]).is_empty());
}

/// The warnings are for two kernels of clang 15 on seven targets. They fit only because they use VCC, which no descriptor records.
#[test]
fn code_objects_in_data() {
    let unproved = library("libhsa-5.2.3.so", &[(FLUSHED, 290), (UNUSED, 100)]);
    assert_eq!(Vec::from_iter(unproved), [("xnack-sgpr-margin", 14)]);
}

#[test]
fn compressed_bundles_v2() {
    assert!(library("bnb-rocm64.so", &[(UNUSED, 1925)]).is_empty());
}

/// The last kernel of each gfx11+ object prefetches to the end of its last line, past the end of `.text`.
#[test]
fn compressed_bundles_v3() {
    assert!(library("bnb-rocm714.so", &[]).is_empty());
}

#[test]
fn windows_dll() {
    assert!(library("bnb-rocm714.dll", &[]).is_empty());
}

/// Its gfx801 kernels have XNACK on and count the mask: two SGPRs more than the same kernels for gfx803.
#[test]
fn code_object_v3() {
    assert!(library("cupy40-cub.so", &[(FLUSHED, 834), (UNUSED, 1251)]).is_empty());
}

#[test]
#[ignore = "needs scripts/fetch-corpus --all"]
fn gigabyte_library() {
    let findings = [(FLUSHED, 12591), (UNUSED, 12484)];
    assert!(library("librocsparse.so", &findings).is_empty());
}
