use std::any::Any;

use crate::shared::Shared;

/// Something of the browser's, such as a file, that the state only keeps and hands back.
#[derive(Clone, Debug, PartialEq)]
pub struct Handle(Shared<Box<dyn Any>>);

impl Handle {
    pub fn new(value: impl Any) -> Self {
        Self(Shared::new(Box::new(value)))
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }
}

/// A file that the user chose, or an example's.
#[derive(Clone, Debug, PartialEq)]
pub struct DiskFile {
    pub name: String,
    /// Its folders from the one that was opened down, each with its slash. Empty for a lone file.
    pub folder: String,
    pub handle: Handle,
}
