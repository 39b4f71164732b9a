//! A listing on its way from the worker.

use std::collections::HashMap;
use std::sync::Arc;

use kdscope_model::listing::{Frame, Listing, file_name};
use serde::{Deserialize, Serialize};

/// Each stack of frames is sent once, and without what the page never shows. Those of templates would be most of the message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SentListing {
    /// Its lines have no frames.
    listing: Listing,
    stacks: Vec<Arc<[Frame]>>,
    /// For each line, its place in `stacks`.
    places: Vec<Option<usize>>,
}

fn shown(frame: &Frame) -> (Option<&str>, Option<u32>) {
    (frame.file.as_deref().map(file_name), frame.line)
}

impl From<Listing> for SentListing {
    fn from(mut listing: Listing) -> Self {
        let all = Vec::from_iter(listing.lines.iter_mut().map(|it| it.frames.take()));
        let (mut stacks, mut known) = (Vec::new(), HashMap::new());
        let mut places = Vec::with_capacity(all.len());
        for run in all.chunk_by(|a, b| a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)) {
            let place = run[0].as_deref().map(|frames| {
                let key = Vec::from_iter(frames.iter().map(shown));
                *known.entry(key).or_insert_with_key(|key| {
                    let frame = |&(file, line): &(Option<&str>, _)| Frame {
                        function: None,
                        file: file.map(Into::into),
                        line,
                        column: None,
                    };
                    stacks.push(key.iter().map(frame).collect());
                    stacks.len() - 1
                })
            });
            places.extend(run.iter().map(|_| place));
        }
        Self {
            listing,
            stacks,
            places,
        }
    }
}

impl From<SentListing> for Listing {
    fn from(mut sent: SentListing) -> Self {
        for (line, place) in sent.listing.lines.iter_mut().zip(sent.places) {
            line.frames = place.and_then(|it| sent.stacks.get(it).cloned());
        }
        sent.listing
    }
}
