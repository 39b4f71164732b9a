//! Decode, edit and check AMDGPU kernel descriptors: the 64 bytes that tell an AMD GPU how to launch a kernel.
//!
//! Everything starts from a [`Descriptor`](descriptor::Descriptor): bytes, the target whose rules they are
//! read by, and what else the input said. Most programs get them from a file:
//!
//! ```
//! use kdscope_core::{analysis, binary};
//!
//! # let file = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../static/examples/xnack-bad.o"));
//! // `file` is the bytes of a code object, a library, an archive or a wheel.
//! let contents = binary::read(file);
//! for kernel in contents.descriptors() {
//!     let waves = analysis::resources(kernel).occupancy;
//!     println!("{} on {}: {waves:?} waves per SIMD", kernel.facts.name, kernel.target);
//!     for finding in analysis::check(kernel) {
//!         println!("  {}: {}", finding.severity.name(), finding.message);
//!     }
//! }
//! // Reading never fails. What was damaged or held no code is here.
//! assert!(contents.notices.is_empty());
//! # assert_eq!(contents.descriptors().count(), 1);
//! ```
//!
//! Fields go by the ids that `kdscope show` prints. An edit changes its own bits, or is refused:
//!
//! ```
//! use kdscope_core::{analysis, descriptor::Descriptor, layout::Layout};
//!
//! let mut bytes = vec![0; 64];
//! bytes[48..57].copy_from_slice(&[0x40, 0, 0xaf, 0, 0x88, 0, 0, 0, 1]);
//! let mut kernel = Descriptor::new(Layout::KernelDescriptor, "gfx90a".parse()?, bytes)?;
//! assert_eq!(analysis::resources(&kernel).sgprs, Some(16));
//!
//! // The private segment buffer takes four user SGPRs, so two are too few.
//! kernel.set("compute_pgm_rsrc2.user_sgpr_count", 2)?;
//! assert_eq!(analysis::check(&kernel)[0].id, "user-sgpr-count");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | read a file that is too large for memory | [`binary::Scan`] |
//! | read a dump, assembly or a compiler's remarks | [`text::read`] |
//! | explain a kernel | [`analysis::check`], [`analysis::occupancy`], [`analysis::starting_registers`] |
//! | filter and sort many kernels, or compare two builds | [`library`] |
//! | save edits into a copy of the file | [`binary::WriteBack`] |
//! | make JSON, a bug report or a permalink | [`report::json`], [`report::markdown`], [`link::url`] |
//! | look up a processor or a field | [`target::Processor`], [`layout::Layout`] |
//!
//! The crate is `no_std`, needs `alloc`, does no I/O and has no unsafe code. What is not known is `None`, never zero.
//! Its public items stay compatible from release to release; the wording of messages, and the encoding
//! behind the `serde` feature, do not.
#![no_std]
#![deny(missing_docs)]

extern crate alloc;

pub mod analysis;
pub mod binary;
mod deprecated;
pub mod descriptor;
mod launch;
pub mod layout;
pub mod library;
pub mod limits;
pub mod link;
mod metadata;
mod names;
mod numbers;
pub mod report;
pub mod target;
pub mod teach;
pub mod text;
