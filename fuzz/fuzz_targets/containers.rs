//! Any bytes as a file.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let contents = kdscope_binary::read(file);
    contents.descriptors().take(1).for_each(kdscope_fuzz::show);
});
