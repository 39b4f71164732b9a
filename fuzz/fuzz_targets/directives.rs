//! Any text as assembly for a given processor, and as an edit in the assembly panel.
#![no_main]

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::target::{Processor, Target};
use kdscope_text::{self as text, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = String::from_utf8_lossy(bytes);
    // The length picks the processor, so that plain assembly files serve as seeds.
    let target = Target::new(&Processor::all()[bytes.len() % Processor::all().len()]);
    let mut options = Options::default();
    options.target = Some(target);
    kdscope_fuzz::paste(&source, &options);

    let blank = Descriptor::unknown(Layout::KernelDescriptor, target);
    if let Ok(edited) = text::reassemble(&source, &blank) {
        assert_eq!((edited.target, edited.facts), (blank.target, blank.facts));
    }
});
