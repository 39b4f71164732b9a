//! Pasted text to descriptors, and descriptors to directives and dumps.
