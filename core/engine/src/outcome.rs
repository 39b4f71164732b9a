//! What a check or a comparison comes to.

use kdscope_library::Doubt;

use super::Gap;

/// The three answers, of which the last has two causes. A failure counts even where the input is incomplete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Everything was looked at, and nothing was found.
    Passed,
    /// A finding, a difference or a loss.
    Failed,
    /// Nothing was found, but not everything was read.
    Incomplete(Gap),
    /// Everything was read, but a gate could not compare it all.
    Undecided(Doubt),
}
