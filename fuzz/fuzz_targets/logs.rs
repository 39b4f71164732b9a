//! Any text as a log: by itself, as a search among kernels, and held against those that it finds.
#![no_main]

use std::sync::LazyLock;

use kdscope_binary::{CodeObject, Detail, Item, Scan};
use kdscope_engine::{Candidate, Search};
use kdscope_link::View;
use kdscope_text::CodeObjectUri;

static OBJECT: LazyLock<CodeObject> = LazyLock::new(|| {
    let file = include_bytes!("../../core/tests/fixtures/crashes/kernels.co");
    let scan = Scan::new(file.len() as u64, Detail::Full).with_debug_info();
    let Some(Item::Object(mut object)) = scan.over(file).next() else {
        panic!("the fixture is a code object")
    };
    object.read_code(0..object.kernels.len());
    object
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    CodeObjectUri::parse(&text);
    kdscope_engine::launch_in(bytes);
    let Ok(log) = kdscope_text::read_log(&text) else {
        return;
    };
    kdscope_fuzz::show(&log.packet);
    let mut search = Search::new(&log.packet);
    let candidates =
        (OBJECT.kernels.iter()).map(|it| Candidate::new(&it.descriptor, Some(&OBJECT)));
    candidates.clone().for_each(|it| _ = search.survey(it));
    let index = candidates
        .clone()
        .position(|it| search.selects(it))
        .unwrap_or(0);

    let mut kernel = OBJECT.kernels[index].descriptor.clone();
    log.apply(&mut kernel);
    if let Some(stop) = OBJECT.stop(index, &kernel) {
        kernel.set_stop(stop);
    }
    kdscope_fuzz::show(&kernel);
    kernel
        .launching_packet()
        .iter()
        .for_each(kdscope_fuzz::show);
    kdscope_report::markdown(&View::new(kernel), "");
});
