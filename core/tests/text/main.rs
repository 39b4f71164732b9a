//! Pastes and exports. Expected bytes come from llvm-mc and llc, through `scripts/make-text-fixtures`.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

/// A file of `fixtures/text`.
macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../fixtures/text/", $name))
    };
}

mod builds;
mod code;
mod counts;
mod crashes;
mod diffs;
mod directives;
mod dumps;
mod evidence;
mod exports;
mod limits;
mod llvm_23;
mod logs;
mod macros;
mod metadata;
mod own_output;
mod reports;
mod sections;
mod shaders;
mod statuses;
mod tables;
mod targets;
mod typed_counts;
mod words;
mod wrappings;

use kdscope_model::descriptor::Descriptor;
use kdscope_text::{self as text, Error, Options, Paste};

/// `source/demo.s` as llvm-mc assembles it.
const DEMO: &[u8] = include_bytes!("../fixtures/text/demo.bin");
const DEMO_SOURCE: &str = fixture!("source/demo.s");
const LAST_ROW: &str = "8400af00850800000800000000000000";
const VGPRS: &str = "compute_pgm_rsrc1.granulated_workitem_vgpr_count";
const SGPRS: &str = "compute_pgm_rsrc1.granulated_wavefront_sgpr_count";

fn on(target: &str) -> Options {
    let mut options = Options::default();
    options.target = Some(target.parse().unwrap());
    options
}

#[track_caller]
fn paste_with(text: &str, options: &Options) -> Paste {
    match text::read(text, options) {
        Ok(paste) => paste,
        Err(error) => panic!("{error}, in:\n{text}"),
    }
}

#[track_caller]
fn paste(text: &str) -> Paste {
    paste_with(text, &Options::default())
}

#[track_caller]
fn one_with(text: &str, options: &Options) -> Descriptor {
    let mut all = paste_with(text, options).descriptors;
    assert_eq!(all.len(), 1, "descriptors in:\n{text}");
    all.remove(0)
}

#[track_caller]
fn one(text: &str) -> Descriptor {
    one_with(text, &Options::default())
}

#[track_caller]
fn refusal(text: &str) -> Error {
    match text::read(text, &Options::default()) {
        Ok(paste) => panic!("read as {}:\n{text}", paste.recognised),
        Err(error) => error,
    }
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = refusal(text).to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}

fn names(paste: &Paste) -> Vec<&str> {
    let all = paste.descriptors.iter();
    all.map(|descriptor| &*descriptor.facts.name).collect()
}

/// What the binary reader finds in an object that llc wrote.
fn in_object(file: &[u8]) -> Vec<Descriptor> {
    let contents = kdscope_binary::read(file);
    contents.descriptors().cloned().collect()
}
