//! Decode, edit and check AMDGPU kernel descriptors: the 64 bytes that tell an AMD GPU how to launch a kernel.
//!
//! Get a [`descriptor::Descriptor`] from a file with [`binary::read`], from text with [`text::read`], or from its bytes:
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
