//! A program that knows only `kdscope_core`, and uses every name that its front page shows.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

use kdscope_core::binary::{Detail, Edit, Item, KernelRef, Piece, Scan, Step, WriteBack};
use kdscope_core::descriptor::Descriptor;
use kdscope_core::layout::Layout;
use kdscope_core::library::{Column, Comparison, Filter, Matching, Names, Sort, Summary, Verdict};
use kdscope_core::target::Processor;
use kdscope_core::{analysis, binary, engine, link, report, text};

/// LLVM 14 leaves the XNACK mask out of this kernel's SGPRs.
const BAD: &[u8] = include_bytes!("../../static/examples/xnack-bad.o");
/// LLVM's comments give these two the occupancies 8 and 4.
const GEMM: &[u8] = include_bytes!("fixtures/builds/gemm-lds-8k.co");
const GEMM_WITH_MORE_LDS: &[u8] = include_bytes!("fixtures/builds/gemm-lds-32k.co");
const SGPRS: &str = "compute_pgm_rsrc1.granulated_wavefront_sgpr_count";

fn kernel_in(file: &[u8]) -> Descriptor {
    let contents = binary::read(file);
    assert!(contents.notices.is_empty());
    contents.descriptors().next().unwrap().clone()
}

#[test]
fn a_kernel_is_explained() {
    let finding = &analysis::check(&kernel_in(BAD))[0];
    assert_eq!(
        (finding.id, finding.severity.name()),
        ("xnack-sgpr-margin", "error")
    );
    assert!(finding.message.contains("XNACK"));
    let gemm = kernel_in(GEMM);
    assert_eq!(analysis::resources(&gemm).occupancy, Some(8));
    assert_eq!(analysis::occupancy(&gemm).unwrap().waves, 8);
    assert!(
        analysis::starting_registers(&gemm)[0]
            .register
            .starts_with("s[0:")
    );
}

#[test]
fn a_file_is_scanned_by_ranges_and_patched() {
    let mut scan = Scan::new(BAD.len() as u64, Detail::Full);
    let object = loop {
        match scan.step() {
            Step::Read(ranges) => ranges.into_iter().for_each(|range| {
                scan.supply(
                    range.start,
                    BAD[range.start as usize..range.end as usize].into(),
                );
            }),
            Step::Found(Item::Object(object)) => break object,
            other => panic!("{other:?}"),
        }
    };
    let mut edited = object.kernels[0].descriptor.clone();
    let kernel = KernelRef::new(object.location, 0, edited.bytes().into());
    edited.set(SGPRS, 2).unwrap();
    let edits = vec![Edit::new(kernel, edited.bytes().into())];
    let mut copy = WriteBack::file(BAD.len() as u64, edits).unwrap();
    copy.scan().over(BAD).for_each(|item| copy.take(item));
    let bytes = |piece| match piece {
        Piece::Keep(range) => BAD[range.start as usize..range.end as usize].to_vec(),
        Piece::New(bytes) => bytes,
    };
    let patched = Vec::from_iter(copy.finish().unwrap().into_iter().flat_map(bytes));
    assert_eq!(kernel_in(&patched).get(SGPRS), Some(2));
}

#[test]
fn kernels_are_sorted_filtered_and_compared() {
    let mut names = Names::default();
    let [old, new] = [GEMM, GEMM_WITH_MORE_LDS].map(kernel_in).map(|kernel| {
        (
            names.row("lib.so".into(), &kernel, Summary::of(&kernel)),
            kernel,
        )
    });
    let rows = [old.0.clone(), new.0.clone()];
    let order = Sort::by(Column::named("occupancy").unwrap()).order(&rows);
    assert_eq!(
        Filter::parse("occupancy<=4")
            .unwrap()
            .select(&rows, &order)
            .places,
        [1]
    );
    let comparison = Comparison::new(&[old], &[new], &Matching::default());
    assert_eq!(comparison.changes[0].verdict, Verdict::Worse);
}

#[test]
fn a_build_says_what_it_has_not_read() {
    let mut build = engine::Build::new(engine::Plan::default());
    build.add_file("cut.o");
    build.read(&[&BAD[..900]]);
    assert_eq!(build.gaps(), [engine::Gap::Unreadable]);
}

#[test]
fn json_a_report_and_a_link_read_back() {
    let kernel = kernel_in(BAD);
    let view = link::View::new(kernel.clone());
    let url = link::url("https://example.org/", &view).unwrap();
    for written in [report::json(&kernel), report::markdown(&view, &url), url] {
        let paste = text::read(&written, &text::Options::default()).unwrap();
        assert_eq!(paste.descriptors[0].bytes(), kernel.bytes());
    }
}

#[test]
fn processors_and_layouts_are_looked_up() {
    let gfx90a = Processor::all().iter().find(|it| it.name == "gfx90a");
    assert_eq!(gfx90a.unwrap().mach, 0x3f);
    let zeros = vec![0; Layout::KernelDescriptor.size().unwrap()];
    let kernel = Descriptor::new(Layout::KernelDescriptor, "gfx90a".parse().unwrap(), zeros);
    assert_eq!(kernel.unwrap().get("kernarg_size"), Some(0));
}
