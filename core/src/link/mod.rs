//! A view to a URL fragment and back.
