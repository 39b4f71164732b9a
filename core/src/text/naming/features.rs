//! The features that a command line or a sentence gives beside a processor.

use crate::target::{Feature, Target};
use crate::text::scan::{self, after, span};

/// The features on a command line that change the assembler's defaults.
#[derive(Clone, Copy, Default)]
pub(in crate::text) struct Modes {
    pub wave64: bool,
    pub cu_mode: bool,
    pub tg_split: bool,
}

impl Modes {
    pub fn of(command: &str) -> Self {
        let is_on = |name| switch(command, name) == Some(true);
        Self {
            wave64: is_on("wavefrontsize64"),
            cu_mode: is_on("cumode"),
            // LLVM 23 has no such feature, and its clang's -mtgsplit leaves the default alone.
            tg_split: command.contains("+tgsplit"),
        }
    }
}

/// The last word on a feature: `+name` or `-name` in a list of features, or clang's `-mname` or `-mno-name`.
fn switch(command: &str, feature: &str) -> Option<bool> {
    command.rmatch_indices(feature).find_map(|(at, _)| {
        let lead = &command[..at];
        let is_in_list = || lead.contains("-mattr") || lead.contains("-target-feature");
        let is_listed_off = lead
            .strip_suffix('-')
            .is_some_and(|lead| lead.ends_with([',', '=', ' ', '"', '\'']) && is_in_list());
        if lead.ends_with(" -mno-") || is_listed_off {
            Some(false)
        } else {
            let is_listed = lead.ends_with(['=', ',']) && is_in_list();
            (lead.ends_with('+') || lead.ends_with(" -m") || is_listed).then_some(true)
        }
    })
}

/// Gives a target the settings of its command line, and of the prose that follows its name: "gfx90a xnack off".
pub(super) fn apply(target: &mut Target, command: &str, prose: &str) {
    for (name, feature) in [
        ("xnack", &mut target.xnack),
        ("sramecc", &mut target.sramecc),
    ] {
        if let Some(is_on) = switch(command, name).filter(|_| *feature != Feature::Unsupported) {
            *feature = if is_on { Feature::On } else { Feature::Off };
        }
    }
    let setting = after(prose, "xnack ").map(|rest| span(rest, scan::in_word).0);
    match (target.xnack, setting) {
        (Feature::Any, Some("off")) => target.xnack = Feature::Off,
        (Feature::Any, Some("on")) => target.xnack = Feature::On,
        _ => {}
    }
}
