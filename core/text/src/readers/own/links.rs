//! Permalinks, wherever they stand in a text.

use alloc::format;

use kdscope_link as link;

use crate::error::Error;
use crate::evidence::Evidence;
use crate::reading::{Outcome, Reading, Shape};
use crate::wrapping::Line;

pub fn read(lines: &[Line]) -> Outcome {
    let (mut reading, mut failure) = (Reading::default(), None);
    for view in link::find(lines.iter().map(|line| line.raw)) {
        match view {
            Ok(view) if reading.descriptors.last() == Some(&view.shown.descriptor) => {}
            Ok(view) => reading.add(view.shown.descriptor, Shape::Links)?,
            Err(error) => {
                reading.notes.add(&format!("A link was skipped: {error}."));
                failure = Some(Error::nothing(&format!("{error}")));
            }
        }
    }
    match failure {
        Some(error) if reading.descriptors.is_empty() => Err(error),
        _ => reading.offer(Evidence::Syntax),
    }
}
