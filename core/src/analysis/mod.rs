//! What follows from a descriptor: resources, occupancy, starting registers, checks and diffs.
