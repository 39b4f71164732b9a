//! The descriptor's promises: sound kernels break none, and a kernel that one edit has broken is never said to fit.

mod build;
mod mutants;
mod oracle;
mod sound;
