//! The instruction decoder and the reader of kernels, against LLVM and released libraries.

mod comparison;
mod compiled;
mod corpus;
mod findings;
mod libraries;
mod objdump;
mod seeded;
mod shortfalls;
mod usage;
