//! What changed in the code between two builds of a kernel.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_library::{Cause, Summary};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::Outline;
use kdscope_model::numbers::grouped;

use super::why::loop_name;

/// The cause where the figures show one, and what became of the heaviest loop where both sides have an outline.
pub fn change_sentences(sides: [&Descriptor; 2]) -> Vec<String> {
    let [old, new] = sides.map(Summary::unchecked);
    let mut sentences =
        Vec::from_iter(Cause::between([&old, &new]).map(|it| it.sentence([&old, &new])));
    let [old, new] = sides.map(|it| it.outline());
    let ([Some(old), Some(new)], [old_loop, new_loop]) =
        ([old, new], [old, new].map(|it| it?.heaviest_loop()))
    else {
        return sentences;
    };
    let (place, old, new) = match old_loop.zip(new_loop) {
        Some((old, new)) => (format!("In {}, the", loop_name(new)), old, new),
        None => ("The".into(), &old.total, &new.total),
    };
    let moved = |what: &str, old: u32, new: u32| {
        let verb = if new > old { "rose" } else { "fell" };
        (old != new).then(|| {
            format!(
                "{what} {verb} from {} to {}",
                grouped(old as usize),
                grouped(new as usize)
            )
        })
    };
    let peaks = old
        .peak
        .zip(new.peak)
        .and_then(|(old, new)| moved("peak of live VGPRs", old.0.into(), new.0.into()));
    let [old, new] = [old, new].map(|it| it.spills.saturating_add(it.reloads));
    let clauses = Vec::from_iter(
        peaks
            .into_iter()
            .chain(moved("spills and reloads", old, new)),
    );
    sentences
        .extend((!clauses.is_empty()).then(|| format!("{place} {}.", clauses.join(", and the "))));
    sentences
}

/// A side's figures in a line: `343 instructions · peak 33 · 2 spills · 2 reloads`.
pub fn change_figures(outline: &Outline) -> String {
    let [_, pressure] = super::part_figures(&outline.total);
    format!("{} instructions · {pressure}", grouped(outline.lines))
}
