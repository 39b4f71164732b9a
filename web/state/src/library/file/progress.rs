//! How far a file has been read.

use super::File;

/// The passes over a file, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Listing,
    Metadata,
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// Kernels are being found, and this many bytes are dealt with.
    Listing(u64),
    /// The file turned out to be text.
    ReadingText,
    /// Every kernel is listed, and this many code objects have had their metadata read.
    Checking(u64),
    /// This many code objects have had their code read, and every check run.
    ReadingCode(u64),
    Done,
    ListingCancelled,
    CheckingCancelled,
    CodeCancelled,
}

impl File {
    /// Whether more kernels may come.
    pub fn is_listing(&self) -> bool {
        matches!(self.progress, Progress::Listing(_) | Progress::ReadingText)
    }

    pub fn is_reading(&self) -> bool {
        self.pass().is_some()
    }

    pub(crate) fn pass(&self) -> Option<Pass> {
        match self.progress {
            Progress::Listing(_) | Progress::ReadingText => Some(Pass::Listing),
            Progress::Checking(_) => Some(Pass::Metadata),
            Progress::ReadingCode(_) => Some(Pass::Code),
            _ => None,
        }
    }

    pub(crate) fn is_cut_short(&self) -> bool {
        matches!(
            self.progress,
            Progress::ListingCancelled | Progress::CheckingCancelled
        )
    }

    /// Whether all but its code is read.
    pub fn lacks_code(&self) -> bool {
        matches!(
            self.progress,
            Progress::ReadingCode(_) | Progress::CodeCancelled
        )
    }

    /// How far the present stage of reading has come.
    pub fn percent(&self) -> u64 {
        let (done, all) = match self.progress {
            Progress::Listing(bytes) => (bytes, self.size),
            Progress::Checking(objects) | Progress::ReadingCode(objects) => {
                (objects, self.groups.len() as u64)
            }
            _ => (0, 0),
        };
        done * 100 / all.max(1)
    }

    /// Moves on once a job on the file has ended well.
    pub(crate) fn finish_pass(&mut self) {
        self.progress = match self.progress {
            Progress::ReadingText => Progress::ReadingText,
            Progress::Checking(_) if self.kernel_count() > 0 => Progress::ReadingCode(0),
            _ => Progress::Done,
        };
    }

    pub(crate) fn cancel(&mut self) {
        self.progress = match self.progress {
            Progress::Listing(_) | Progress::ReadingText => Progress::ListingCancelled,
            Progress::Checking(_) => Progress::CheckingCancelled,
            Progress::ReadingCode(_) => Progress::CodeCancelled,
            ended => ended,
        };
    }
}
