//! Any text as counts or as kdscope's own output, and as the name of a processor.
#![no_main]

use kdscope_assembler as assembler;
use kdscope_link::View;
use kdscope_model::analysis;
use kdscope_model::target::Target;
use kdscope_report as report;
use kdscope_text::{self as text, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = String::from_utf8_lossy(bytes);
    let mut options = Options::default();
    options.target = source
        .lines()
        .next()
        .and_then(|it| it.parse::<Target>().ok());
    let Ok(paste) = text::read(&source, &options) else {
        return;
    };
    for entry in paste
        .descriptors
        .iter()
        .take(2)
        .filter(|it| it.bytes().len() <= 512)
    {
        kdscope_fuzz::show(entry);
        analysis::occupancy(entry);
        if let Ok(built) = assembler::descriptor_from_counts(entry) {
            assert!(built.unknown_mask().is_none());
            kdscope_fuzz::show(&built);
        }
        // Whatever its name holds, our own output must give an answer or an error.
        for own in [
            report::json(entry),
            report::markdown(&View::new(entry.clone()), ""),
        ] {
            kdscope_fuzz::paste(&own, &Options::default());
        }
    }
});
