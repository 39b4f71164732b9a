//! The features that a command line or a sentence gives beside a processor.

use kdscope_assembler::Features;
use kdscope_assembler::scan::{self, after, span};
use kdscope_model::target::{Feature, Target};

/// The features of a command line that bear on the assembler.
pub fn assembler_features(command: &str) -> Features {
    let is_on = |name| switch(command, name) == Some(true);
    Features {
        wave64: is_on("wavefrontsize64"),
        cu_mode: is_on("cumode"),
        // LLVM 23 has no such feature, and its clang's -mtgsplit leaves the default alone.
        tg_split: command.contains("+tgsplit"),
    }
}

/// The last setting of a feature: `+name` or `-name` in a list of features, or clang's `-mname` or `-mno-name`.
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
pub fn apply(target: &mut Target, command: &str, prose: &str) {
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
