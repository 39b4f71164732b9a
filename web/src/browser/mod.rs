//! Thin wrappers around the browser's own services.

pub mod address;
pub mod clipboard;
pub mod crash;
pub mod dom;
pub mod download;
pub mod files;
pub mod folders;
pub mod server;
pub mod site;
pub mod theme;
