//! The kernels that changed, each with the code of both its builds.

use std::sync::Arc;

use anyhow::Result;
use kdscope_engine::Compared;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::{Listing, Outline};

use crate::input::{Inputs, Listings};

/// Before and after.
pub struct Pair {
    /// With their outlines.
    pub descriptors: [Descriptor; 2],
    pub listings: [Option<Arc<Listing>>; 2],
}

/// Goes through them in the order of the newer build, while `take` returns true. A lone pair comes even if it is the same.
pub fn each(
    compared: &Compared,
    is_pair: bool,
    inputs: [&Inputs; 2],
    mut take: impl FnMut(Pair) -> Result<bool>,
) -> Result<()> {
    let changes = compared.comparison.changes.iter();
    let mut places = Vec::from_iter(
        changes.filter_map(|it| Some([it.before.as_ref()?.0, it.after.as_ref()?.0])),
    );
    places.extend((is_pair && places.is_empty()).then_some([0, 0]));
    places.sort_by_key(|&[_, new]| new);
    let [mut old, mut new] = inputs.map(Listings::new);
    for places in places {
        let listings = [
            old.of(compared.keys[0][places[0]])?,
            new.of(compared.keys[1][places[1]])?,
        ];
        let descriptors = [0, 1].map(|side| {
            let mut descriptor = compared.sides[side][places[side]].1.clone();
            if descriptor.outline().is_none() {
                descriptor.set_outline(
                    listings[side]
                        .as_deref()
                        .map(|it| Arc::new(Outline::of(it))),
                );
            }
            descriptor
        });
        if !take(Pair {
            descriptors,
            listings,
        })? {
            break;
        }
    }
    Ok(())
}
