//! Counting the files of a folder or archive that hold no GPU code, rather than naming each.

use alloc::collections::BTreeSet;
use alloc::string::String;
use core::fmt;

use kdscope_model::numbers::grouped;

use super::item::Item;
use super::notice::NoticeKind;
use super::region::Region;

/// How many files were looked at. It displays as `12 of 2,613 files hold no AMDGPU code`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// All of them.
    pub files: usize,
    /// Those that are sound, and hold no descriptors.
    pub without_code: usize,
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (some, all) = (grouped(self.without_code), grouped(self.files));
        match (self.without_code, self.files) {
            (_, 0) => f.write_str("there are no files in it"),
            (1, 1) => f.write_str("its only file holds no AMDGPU code"),
            (1, _) => write!(f, "1 of {all} files holds no AMDGPU code"),
            _ => write!(f, "{some} of {all} files hold no AMDGPU code"),
        }
    }
}

/// What became of the members of a scan's zip archives.
#[derive(Default)]
pub(super) struct Members {
    /// `None` until there is an archive.
    files: Option<usize>,
    /// Those that gave kernels, or a notice of damage.
    with_results: BTreeSet<String>,
}

impl Members {
    pub fn open(&mut self, archive: &Region, files: usize) {
        let was_counted = usize::from(!archive.location.member.is_empty());
        self.files = Some((self.files.unwrap_or(0) + files).saturating_sub(was_counted));
    }

    /// Counts an item, and returns whether to pass it on. A notice that a member has no code is only counted.
    pub fn admit(&mut self, item: &Item) -> bool {
        let (member, is_result) = match item {
            Item::Object(object) => (&object.location.member, !object.kernels.is_empty()),
            Item::Notice(notice) => (&notice.member, notice.kind != NoticeKind::NoDescriptors),
        };
        if is_result && !member.is_empty() {
            self.with_results.insert(member.clone());
        }
        is_result || member.is_empty() || matches!(item, Item::Object(_))
    }

    /// The count, if any member has no code. Only the first call gives it.
    pub fn finish(&mut self) -> Option<Census> {
        let files = self.files.take()?;
        let without_code = files.saturating_sub(self.with_results.len());
        (without_code > 0 || files == 0).then_some(Census {
            files,
            without_code,
        })
    }
}
