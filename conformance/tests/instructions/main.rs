//! The instruction decoder and the reader of kernels, against LLVM and released libraries.

mod comparison;
mod compiled;
mod corpus;
mod counters;
mod findings;
mod libraries;
mod llvm_23;
mod model;
mod objdump;
mod paste;
mod promises;
mod seeded;
mod shortfalls;
mod tally;
mod texts;
mod usage;
