//! The workers' side: what the one that reads files shares with the one that compresses.

pub mod file;
pub mod post;
mod rest;
mod saving;
mod serving;
mod unpacked;

pub use saving::save;
pub use serving::{Request, serve};
pub use unpacked::Unpacked;
