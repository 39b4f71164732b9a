use kdscope_core::analysis::Severity;
use kdscope_core::binary;
use kdscope_worker::{Usage, Verdict};

#[test]
fn a_verdict_crosses_with_its_findings() {
    let contents = binary::read(include_bytes!("../../../static/examples/xnack-bad.o"));
    let sent = postcard::to_allocvec(&Verdict::of(contents.descriptors().next().unwrap())).unwrap();
    let verdict: Verdict = postcard::from_bytes(&sent).unwrap();
    assert_eq!(
        (verdict.occupancy, verdict.worst()),
        (Some(8), Some(Severity::Warning))
    );
    assert_eq!(verdict.findings[0].id(), "xnack-sgpr-margin");
}

#[test]
fn a_row_does_not_pass_an_assumed_wave_size_off_as_recorded() {
    let usage = |file| Usage::of(binary::read(file).descriptors().next().unwrap());
    let mesa = usage(include_bytes!(
        "../../../static/examples/pixel-mesa-gfx1100.o"
    ));
    let pal = usage(include_bytes!(
        "../../../static/examples/pixel-pal-gfx1100.o"
    ));
    assert_eq!((mesa.wave_size, mesa.lds_bytes), (None, Some(4096)));
    assert_eq!((pal.wave_size, pal.lds_bytes), (Some(32), Some(4096)));
}
