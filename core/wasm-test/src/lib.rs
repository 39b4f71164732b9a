//! Imported with `#[macro_use]`, this replaces `#[test]` throughout a crate.

#[cfg(target_arch = "wasm32")]
pub use wasm_bindgen_test::wasm_bindgen_test as test;
