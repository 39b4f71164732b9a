//! Permalinks.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

mod damage;
mod excerpts;
mod frozen;
mod markdown;
mod privacy;
mod round_trip;
