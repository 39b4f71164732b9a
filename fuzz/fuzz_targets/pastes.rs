//! Any text as a paste, with and without the user's settings.
#![no_main]

use kdscope_model::layout::Layout;
use kdscope_text::{ByteOrder, Options, register_choices};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the settings, so that plain text files serve as seeds.
    let pick = bytes.len();
    let mut options = Options::default();
    if pick.is_multiple_of(3) {
        options.layout = Layout::ALL.get(pick % (Layout::ALL.len() + 1)).copied();
        options.byte_order = [ByteOrder::Memory, ByteOrder::Value].get(pick % 4).copied();
        options.radix = [10, 16].get(pick % 7).copied();
        options.register = register_choices().get(pick % 31).map(|&name| name.into());
    }
    kdscope_fuzz::paste(&String::from_utf8_lossy(bytes), &options);
});
