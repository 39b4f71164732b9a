//! Decode, edit and check AMDGPU kernel descriptors.
#![no_std]
#![deny(missing_docs)]

extern crate alloc;

pub mod analysis;
pub mod binary;
pub mod descriptor;
pub mod layout;
pub mod limits;
pub mod link;
mod order;
pub mod report;
pub mod target;
pub mod teach;
pub mod text;
