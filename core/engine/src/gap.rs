//! What keeps an answer about a build from being final.

use kdscope_binary::NoticeKind;

/// Something that is not known about a build. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
pub enum Gap {
    /// A file is still to be listed, or its listing was cancelled.
    #[error("not every file was read, so the result is incomplete")]
    Unlisted,
    /// A file or a part of one is damaged or past a limit.
    #[error("parts of the input could not be read, so the result is incomplete")]
    Unreadable,
    /// A pass for the metadata or the code is still to come, or was cancelled.
    #[error("not every kernel was checked, so the result is incomplete")]
    Unchecked,
    /// Descriptors were read, but their metadata was not.
    #[error("some metadata is damaged or past a limit, so the result is incomplete")]
    Metadata,
    /// Code could not be decoded or followed.
    #[error("some code could not be read, so the result is incomplete")]
    Code,
    /// There is bitcode, or a reference to a kpack archive.
    #[error("some GPU code has no descriptors here, so the result is incomplete")]
    CodeElsewhere,
    /// So many descriptors are for a processor that is not in the table.
    #[error("most checks could not run on the descriptors for an unknown processor ({0})")]
    UnknownProcessor(usize),
    /// A text is only a log.
    #[error("the log was held against no kernel, so the result is incomplete")]
    NoKernel,
    /// The metadata lists a kernel that has no descriptor.
    #[error("a kernel has lost its descriptor, though the metadata still lists it")]
    MissingDescriptor,
}

impl Gap {
    pub(super) fn of(kind: NoticeKind) -> Option<Self> {
        Some(match kind {
            NoticeKind::NoDescriptors => return None,
            NoticeKind::Unreadable | NoticeKind::Refused => Self::Unreadable,
            NoticeKind::Metadata => Self::Metadata,
            NoticeKind::Code => Self::Code,
            NoticeKind::Elsewhere => Self::CodeElsewhere,
            NoticeKind::NoKernel => Self::NoKernel,
            NoticeKind::MissingDescriptor => Self::MissingDescriptor,
        })
    }

    /// Whether a file is not as its tools wrote it.
    pub fn is_damage(self) -> bool {
        matches!(
            self,
            Self::Unreadable | Self::Metadata | Self::MissingDescriptor
        )
    }

    /// Whether there may be kernels that the build does not have, so that every count is a lower bound.
    pub fn hides_kernels(self) -> bool {
        matches!(self, Self::Unlisted | Self::Unreadable)
    }
}
