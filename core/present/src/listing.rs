//! The words beside a listing.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::printable;
use kdscope_model::listing::{Frame, Loop};
use kdscope_model::numbers::several;

/// `loop at depth 1: 90 instructions, 2 spills, 1 reload, at most 128 live VGPRs`, without the figures that are not known.
pub fn loop_summary(own: &Loop) -> String {
    let figures = [
        (Some(own.instructions), "", "instructions"),
        (own.spills, "", "spills"),
        (own.reloads, "", "reloads"),
        (own.peak_vgprs.map(u32::from), "at most ", "live VGPRs"),
    ];
    let said = figures.into_iter().filter_map(|(count, before, what)| {
        Some(format!("{before}{}", several(count? as usize, what)))
    });
    let said = Vec::from_iter(said).join(", ");
    format!("loop at depth {}: {said}", own.depth)
}

/// `norm.h:2, inlined at k.cl:7`: printable, without folders, and with `?` for what the compiler left open.
pub fn source_place(frames: &[Frame]) -> String {
    let places = frames.iter().map(|frame| {
        let file = frame
            .file
            .as_deref()
            .and_then(|it| it.rsplit(['/', '\\']).next());
        let file = printable(file.unwrap_or("?"));
        match frame.line {
            Some(line) => format!("{file}:{line}"),
            None => format!("{file}:?"),
        }
    });
    Vec::from_iter(places).join(", inlined at ")
}
