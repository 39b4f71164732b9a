//! The front end of LLVM's AMDGPU assembler: macros, expressions, and the directives that make a descriptor.
//!
//! It takes lines and a target, and gives descriptors and the bytes of data directives. Instructions are
//! summarised, not encoded. To assemble a text, call `kdscope_text::read`.
#![no_std]

extern crate alloc;

mod amdhsa;
mod block;
mod code;
mod comments;
mod counts;
mod data;
mod demangled;
mod disassembled;
mod error;
mod expand;
mod expression;
pub mod field_names;
pub mod kernel_code;
mod line;
mod program;
pub mod scan;
mod statements;
mod value;

pub use amdhsa::{Encoder, Features, PREFIX, directive_default};
pub use comments::Comments;
pub use counts::ARCH_VGPRS;
pub use counts::descriptor_from_counts;
pub use error::Error;
pub use expand::ExpansionSize;
pub use line::Line;
pub use program::{DataBytes, Output, Program};
