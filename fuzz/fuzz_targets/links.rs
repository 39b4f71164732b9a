//! Any bytes as a link, and as the payload of a link whose checksum is right.
#![no_main]

use base64::Engine;
use kdscope_link as link;

fn sealed(payload: &[u8]) -> String {
    let mut packed = miniz_oxide::deflate::compress_to_vec(payload, 0);
    packed.extend(crc32fast::hash(&packed).to_le_bytes());
    let text = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed);
    format!(
        "#v1/{}",
        text.replace('Z', "Z0")
            .replace('-', "Z1")
            .replace('_', "Z2")
    )
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for text in [String::from_utf8_lossy(bytes).into(), sealed(bytes)] {
        link::is_link(&text);
        if let Ok(view) = link::decode(&text) {
            kdscope_fuzz::show(&view.shown.descriptor);
            kdscope_fuzz::export(&view.shown.descriptor);
        }
    }
});
