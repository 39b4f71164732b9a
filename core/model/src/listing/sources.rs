//! Which of a line's inlined frames stands for it.

use alloc::collections::BTreeMap;

use super::{Frame, Listing};

/// No deeper frames are looked at for being shared.
const MOST_SHARED: usize = 16;

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Listing {
    /// Counts the [shared frames](Self::shared_frames), once the lines have theirs.
    pub fn find_shared_frames(&mut self) {
        let all = || self.lines.iter().filter_map(|it| it.frames.as_deref());
        let total = all().count();
        let is_shared = |&depth: &usize| {
            let mut counts = BTreeMap::new();
            for frame in all().filter_map(|it| it.iter().skip(1).nth_back(depth)) {
                *counts.entry((&frame.file, frame.line)).or_insert(0) += 1;
            }
            counts
                .into_values()
                .any(|count: usize| 10 * count >= 9 * total)
        };
        self.shared_frames = (0..MOST_SHARED).take_while(is_shared).count();
    }

    /// The outermost frame that tells a line from others, of those that `accepts`. Inner ones change with nearly every instruction.
    pub fn telling_frame(&self, line: usize, accepts: impl Fn(&Frame) -> bool) -> Option<&Frame> {
        let frames = self.lines[line].frames.as_deref()?;
        let (own, shared) = frames.split_at(
            frames
                .len()
                .saturating_sub(self.shared_frames)
                .max(1)
                .min(frames.len()),
        );
        own.iter()
            .rev()
            .chain(shared)
            .find(|it| it.line.is_some() && accepts(it))
    }
}
