//! The `.amdhsa_` directives, by LLVM 23's rules. Names here lack that prefix.

mod decode;
mod encode;
mod encoder;

pub use encode::forget;
pub use encoder::{Encoder, Features, PREFIX, directive_default, extra_sgprs};
