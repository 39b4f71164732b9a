//! One kernel that the options select, as a command sees it.

use kdscope_binary::CodeObject;
use kdscope_engine::Work;
use kdscope_library::Row;
use kdscope_model::descriptor::Descriptor;

use super::Input;

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// With its index in its code object or text.
    Descriptor(usize, &'a Descriptor),
    /// A kernel that only this code object's metadata has.
    Missing(&'a str, &'a CodeObject),
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub input: &'a Input,
    pub subject: Subject<'a>,
    /// The file that holds it: the input, or a member of that.
    pub file: &'a std::sync::Arc<str>,
    pub(super) work: &'a Work,
    pub(super) is_single: bool,
}

impl<'a> Hit<'a> {
    pub fn descriptor(self) -> Option<&'a Descriptor> {
        match self.subject {
            Subject::Descriptor(_, descriptor) => Some(descriptor),
            Subject::Missing(..) => None,
        }
    }

    /// `None` in a text.
    pub fn object(self) -> Option<&'a CodeObject> {
        self.work.object()
    }

    pub fn row(self) -> Option<Row> {
        match self.subject {
            Subject::Descriptor(index, _) => Some(self.work.row(index, self.file.clone())),
            Subject::Missing(..) => None,
        }
    }

    /// If it is the first selected kernel of its code object or text, all of those with their indices.
    pub fn kernels_from_first(self) -> Option<Vec<(usize, &'a Descriptor)>> {
        let (first, _) = self.work.kernels().next()?;
        let is_first = matches!(self.subject, Subject::Descriptor(index, _) if index == first);
        is_first.then(|| self.work.kernels().collect())
    }

    /// The file, unless that is simply the one input.
    pub fn file_if_several(self) -> Option<&'a str> {
        Some(&**self.file).filter(|&file| !self.is_single || file != self.input.name)
    }

    /// Where in a binary it came from; may be empty.
    pub fn place(self) -> &'a str {
        self.object().map_or("", |object| &object.location.place)
    }
}
