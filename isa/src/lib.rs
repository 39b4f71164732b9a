//! Decode AMDGPU machine code, from gfx6 to gfx13, and find the registers that a kernel uses.
//!
//! A [`Decoder`] reads one instruction. A [`Reader`] follows a kernel from its entry, and sums it up as a [`Usage`].
//! An [`Assembly`] gives a reader of source text.
//!
//! ```
//! use kdscope_isa::{Decoder, EntryPoint, InstructionSet, Reader, Wave};
//!
//! let code = [0x14, 0x02, 0x1a, 0x7e, 0x00, 0x00, 0x81, 0xbf];
//! let gfx942 = InstructionSet::of("gfx942").unwrap();
//!
//! let first = Decoder::new(gfx942).decode(&code, Wave::Wave64).unwrap();
//! assert_eq!(first.to_string(), "v_mov_b32_e32 v13, s20");
//!
//! let usage = Reader::new(gfx942, &code).usage(EntryPoint::new(0, Wave::Wave64));
//! assert_eq!((usage.vgprs(), usage.sgprs()), (14, 21));
//! assert!(usage.is_whole());
//! assert_eq!(usage.inputs[0].register.to_string(), "s20");
//! ```
#![no_std]
#![deny(missing_docs)]

extern crate alloc;

mod assembly;
mod constant;
mod dataflow;
mod decoder;
mod format;
mod instruction;
mod listing;
mod modifier;
mod operand;
mod operation;
mod place;
mod place_set;
mod program;
mod reader;
mod register;
mod scalar;
mod set;
mod source_lines;
mod table;
mod usage;
mod values;

pub use assembly::Assembly;
pub use dataflow::LimitReached;
pub use decoder::Decoder;
pub use format::{Token, TokenKind};
pub use instruction::{Flow, Instruction};
pub use listing::{
    AccessKind, Base, Function, Line, Listing, LiveCounts, LiveRange, LiveValue, Loop, Origin,
    PendingAccess, Spill, SpillHome, Value, Values,
};
pub use modifier::{Modifier, ModifierKind};
pub use operand::{Access, Counters, Half, Operand, OperandValue};
pub use reader::{EntryPoint, Reader, Relocation};
pub use register::{File, Registers};
pub use set::{InstructionSet, Wave};
pub use source_lines::{DwarfError, Frame, SourceLines};
pub use usage::{Citation, Counted, Gap, GapKind, Input, Memory, Named, Need, Reach, Role, Usage};
