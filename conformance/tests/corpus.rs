//! Released libraries: every descriptor is found, and no check cries wolf.

use std::collections::BTreeMap;

use kdscope_conformance::corpus_folder;
use kdscope_core::analysis;
use kdscope_core::binary::{Detail, Item, Scan};
use sha2::{Digest, Sha256};

/// Compares a library with its row of `corpus.tsv`, and its findings with these counts.
fn library(name: &str, expected_findings: &[(&str, usize)]) {
    let file =
        std::fs::read(corpus_folder().join(name)).expect("the library; run scripts/fetch-corpus");
    let (mut objects, mut lines, mut findings) = (0, Vec::new(), BTreeMap::new());
    for item in Scan::new(file.len() as u64, Detail::Full).over(&file) {
        let Item::Object(object) = item else {
            panic!("{item:?}");
        };
        objects += 1;
        assert_eq!(object.missing, [""; 0]);
        for descriptor in object.kernels.iter().map(|kernel| &kernel.descriptor) {
            lines.push(format!("{} {}\n", descriptor.facts.name, descriptor.hex()));
            // AMD's finalizer, which made the v2 objects, wrote no metadata.
            assert!(
                descriptor.facts.metadata.is_some()
                    || descriptor.facts.code_object_version == Some(2)
            );
            let rows = analysis::metadata_rows(descriptor);
            assert!(
                rows.iter()
                    .all(|row| row.agreement != analysis::Agreement::Differs),
                "{rows:?}"
            );
            assert!(analysis::resources(descriptor).occupancy.is_some());
            for finding in analysis::check(descriptor) {
                assert_ne!(
                    finding.severity,
                    analysis::Severity::Error,
                    "{}: {finding:?}",
                    descriptor.facts.name
                );
                *findings.entry(finding.id).or_insert(0) += 1;
            }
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
    assert_eq!(Vec::from_iter(findings), expected_findings);
}

// Notes of these two kinds are true of whole targets: gfx8 flushes by default, and many compilers fill the SGPR field on gfx10+.
const FLUSHED: &str = "denormals-flushed";
const UNUSED: &str = "unused-sgpr-field";

#[test]
fn plain_bundle() {
    library("librocrand.so", &[(FLUSHED, 80), (UNUSED, 80)]);
}

/// The warnings are for two kernels of clang 15 on seven targets. They fit only because they use VCC, which no descriptor records.
#[test]
fn code_objects_in_data() {
    library(
        "libhsa-5.2.3.so",
        &[(FLUSHED, 290), (UNUSED, 100), ("xnack-sgpr-margin", 14)],
    );
}

#[test]
fn compressed_bundles_v2() {
    library("bnb-rocm64.so", &[(UNUSED, 1925)]);
}

/// The last kernel of each gfx11+ object prefetches to the end of its last line, past the end of `.text`.
#[test]
fn compressed_bundles_v3() {
    library("bnb-rocm714.so", &[]);
}

#[test]
fn windows_dll() {
    library("bnb-rocm714.dll", &[]);
}

/// Its gfx801 kernels have XNACK on and count the mask: two SGPRs more than the same kernels for gfx803.
#[test]
fn code_object_v3() {
    library("cupy40-cub.so", &[(FLUSHED, 834), (UNUSED, 1251)]);
}

#[test]
fn gigabyte_library_if_fetched() {
    if corpus_folder().join("librocsparse.so").exists() {
        library("librocsparse.so", &[(FLUSHED, 12591), (UNUSED, 12484)]);
    } else {
        eprintln!("librocsparse.so is left out; scripts/fetch-corpus --all fetches it");
    }
}
