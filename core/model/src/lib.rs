//! Targets, layouts, descriptors and what follows from them. Every reader ends in these types.
#![no_std]

extern crate alloc;

pub mod analysis;
pub mod crash;
pub mod descriptor;
pub mod layout;
pub mod limits;
pub mod listing;
pub mod metadata;
pub mod names;
pub mod numbers;
pub mod target;
