//! What the checks find in released kernels that were written in assembly.

use std::collections::BTreeMap;

use kdscope_binary as binary;
use kdscope_conformance::corpus_folder;
use kdscope_model::analysis::{Severity, check};

use crate::libraries::each_object;

/// `docs/verification.md` says what lies behind each kind.
#[test]
fn assembly_kernels_have_no_error_or_warning() {
    let mut counts = BTreeMap::new();
    each_object("aiter", |mut object| {
        object.read_code(0..object.kernels.len());
        for finding in object.kernels.iter().flat_map(|it| check(&it.descriptor)) {
            *counts.entry((finding.severity, finding.id)).or_insert(0) += 1;
        }
    });
    let expected = [
        ((Severity::Note, "accum-overlap"), 55),
        ((Severity::Note, "denormals-flushed"), 2500),
        ((Severity::Note, "register-surplus"), 8),
    ];
    assert_eq!(Vec::from_iter(counts), expected);
}

/// It declares 96 SGPRs, allocates 80 and names up to s73.
#[test]
fn code_overrules_metadata_that_overstates() {
    let path = corpus_folder().join("aiter/aiter_meta/hsa/gfx942/pa_a16w8_b16.co");
    let contents = binary::read(&std::fs::read(path).unwrap());
    let mut kernel = contents.descriptors().next().unwrap().clone();
    assert_eq!(kernel.code().unwrap().sgprs(), 74);
    assert!(
        check(&kernel)
            .iter()
            .all(|it| it.severity == Severity::Note)
    );
    kernel.facts.code = None;
    assert_eq!(check(&kernel)[0].id, "sgpr-shortfall");
}
