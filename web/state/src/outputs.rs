//! The files that edits can be saved in.

use kdscope_binary::Member;
use kdscope_model::descriptor::printable;

use crate::library::{FileId, KernelId};
use crate::workspace::Workspace;

/// A file that can be downloaded with its edits: one that was opened or, as a zip archive cannot be
/// written, a member of one.
#[derive(Clone, Debug)]
pub struct Output {
    /// One of its kernels.
    pub kernel: KernelId,
    /// Its path in its folder or archive.
    pub path: String,
    /// The archive's name, if it is a member of one.
    pub archive: Option<String>,
    pub(crate) member: Option<Member>,
}

impl PartialEq for Output {
    fn eq(&self, other: &Self) -> bool {
        (self.file(), &self.member) == (other.file(), &other.member)
    }
}

impl Output {
    /// `None` for a kernel that came from text.
    pub(crate) fn of(kernel: KernelId, workspace: &Workspace) -> Option<Self> {
        let build = workspace.library.build(kernel.build)?;
        let member = build.code_object(kernel)?.location.in_member();
        let member = member.map(|(member, _)| member);
        let title = build.file_title(kernel.file());
        Some(Self {
            kernel,
            path: (member.as_ref()).map_or(title.into(), |it| printable(&it.path).into()),
            archive: member.is_some().then(|| title.into()),
            member,
        })
    }

    pub(crate) fn file(&self) -> FileId {
        self.kernel.file()
    }
}

impl Workspace {
    /// Those that have edits, each once.
    pub fn edited_outputs(&self) -> Vec<Output> {
        self.outputs_of(self.edited_kernels().map(|(kernel, _)| kernel))
    }

    /// Those that have edits which were not downloaded.
    pub(crate) fn unsaved_outputs(&self) -> Vec<Output> {
        let unsaved = self.edited_kernels().filter(|it| it.1.has_unsaved_edits());
        self.outputs_of(unsaved.map(|(kernel, _)| kernel))
    }

    fn outputs_of(&self, kernels: impl Iterator<Item = KernelId>) -> Vec<Output> {
        let mut outputs = Vec::from_iter(kernels.filter_map(|it| Output::of(it, self)));
        // Kernels are in the order of their files and members.
        outputs.dedup();
        outputs
    }
}
