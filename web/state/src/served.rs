//! The files of `kdscope open`, which are read again when they are rebuilt.

use std::rc::Rc;

use kdscope_model::descriptor::Descriptor;

use crate::library::{Build, KernelId};
use crate::shared::Shared;

#[derive(Clone, Debug, Default)]
pub struct Served {
    /// Whether the command has stopped answering.
    pub is_lost: bool,
    /// What the last rebuild did.
    pub news: Option<Rc<str>>,
    /// The latest version of each, as it was before any of it was read.
    pub(crate) builds: Vec<Shared<Build>>,
    /// A rebuilt kernel whose details are awaited, and what it was before.
    pub(crate) awaited: Option<(KernelId, Rc<Descriptor>)>,
}
