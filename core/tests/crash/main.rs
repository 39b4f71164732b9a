//! Dispatch packets, launches held against their kernels, and the places of crashes.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

mod launches;
mod names;
mod packets;
mod pending;
mod sharing;

use kdscope_model::descriptor::Descriptor;
use kdscope_text as text;

/// `sources/crashes.hip` for gfx942, through `scripts/make-crash-fixtures`.
const KERNELS: &[u8] = include_bytes!("../fixtures/crashes/kernels.co");

#[track_caller]
fn pasted(text: &str) -> Descriptor {
    text::read(text, &Default::default())
        .unwrap()
        .descriptors
        .remove(0)
}

fn compiled(name: &str) -> Descriptor {
    let contents = kdscope_binary::read(KERNELS);
    let kernel = contents.descriptors().find(|it| it.facts.name == name);
    kernel.unwrap().clone()
}

#[track_caller]
fn with_log(mut kernel: Descriptor, log: &str) -> Descriptor {
    text::read_log(log).unwrap().apply(&mut kernel);
    kernel
}
