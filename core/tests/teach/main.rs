//! The reference, the lessons and the diagrams.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

mod diagrams;
mod glossary;
mod header_names;
mod lessons;
#[cfg(not(target_arch = "wasm32"))]
mod markdown;
mod reference;
