//! Any text as assembly for a given processor, and as an edit in the assembly panel.
#![no_main]

use kdscope_core::descriptor::Descriptor;
use kdscope_core::layout::Layout;
use kdscope_core::target::{Processor, Target};
use kdscope_core::text::{self, Options};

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
