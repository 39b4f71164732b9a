//! Files to descriptors, and edits back into files.
