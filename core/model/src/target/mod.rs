//! Processors and their capabilities, target ids and `e_flags`.

mod compute_units;
mod e_flags;
mod family;
mod id;
mod names;
mod processor;
mod table;
mod triple;

pub use compute_units::Product;
pub use e_flags::ElfFlags;
pub use family::{Families, Family};
pub use id::{Feature, Target, TargetError};
pub use processor::{Agprs, Processor};
pub use triple::id_in_triple;
