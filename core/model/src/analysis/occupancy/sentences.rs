//! The figures in words.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Cut, Limit, Model, SizeSource, UnknownLds};
use crate::analysis::listed;
use crate::descriptor::counted;
use crate::layout::Setting;

const FAILS: &str = "Not even one work-group of this size fits, so such a launch would fail.";

pub(super) fn reason(model: &Model, limits: &[Limit]) -> String {
    let names: Vec<_> = limits.iter().map(|limit| limit.name()).collect();
    if !model.can_start() {
        return format!(
            "Limited by {}: the kernel asks for more than {} can give, so such a launch would fail.",
            listed(&names),
            model.kernel.processor.name
        );
    }
    let fails = model.resident_waves() == 0;
    let mut reason = match names[..] {
        [] if fails => return FAILS.into(),
        [] if model.is_upper_bound() => "Nothing that is known holds waves back.".into(),
        [] => "Every wave slot can be filled.".into(),
        [name] => format!("Limited by {name}."),
        _ => format!(
            "Limited by {}; more waves need each of them to give.",
            listed(&names)
        ),
    };
    if fails {
        reason = format!("{reason} {FAILS}");
    }
    reason
}

pub(super) fn workgroup(model: &Model) -> String {
    let source = match model.source {
        SizeSource::Launch => "as launched",
        SizeSource::Required => "the size that the metadata requires",
        SizeSource::Largest => "the largest that the metadata allows",
        SizeSource::Assumed => "assumed because nothing gives a size",
        SizeSource::Inferred => "assumed because that gives the occupancy that was reported",
    };
    format!("For work-groups of {}, {source}.", model.size)
}

pub(super) fn caveats(model: &Model) -> Vec<String> {
    let (waves, resident) = (model.waves(), model.resident_waves());
    let processor = model.kernel.processor;
    let mut caveats = Vec::new();
    // What is unknown or assumed could only lower a figure, and this one is 0.
    if !model.can_start() {
        return caveats;
    }
    let uncounted: Vec<_> = model.uncounted().map(Limit::name).collect();
    if !uncounted.is_empty() {
        caveats.push(format!(
            "This is an upper bound: the counts leave out {}.",
            listed(&uncounted)
        ));
    }
    if let Some(reported) = model.disputed_report() {
        caveats.push(format!(
            "The text reports {reported}. That may be for another processor, wave size or work-group size, or for a limit set in the source."
        ));
    }
    if !model.kernel.is_shader()
        && !model.kernel.encodes(Setting::WgpMode)
        && processor.records_wgp_mode()
        && model.kernel.metadata.wgp_mode.is_none()
    {
        caveats.push("WGP mode is assumed, which is the compiler's default.".into());
    }
    caveats.extend(model.unknown_lds().map(|cause| {
        let cause = match cause {
            UnknownLds::Argument => "the kernel takes dynamic LDS, and no launch says how much",
            UnknownLds::Used => {
                "the code uses LDS and the kernel declares none, so the launch gives it, and no launch says how much"
            }
            UnknownLds::CodeUnread => {
                "the kernel declares no LDS, and code that was not read may take some from the launch"
            }
            UnknownLds::Profiler => "the profiler leaves out the LDS that the launch adds",
            UnknownLds::Stated => "the input marks it so",
        };
        let least = model.least_lds().map(|bytes| format!(" It is worked out with the {bytes} bytes that the code needs at least."));
        format!("This is an upper bound: {cause}.{}", least.unwrap_or_default())
    }));
    if (1..waves).contains(&resident) {
        caveats.push(format!(
            "Resident waves: {resident}. The compiler's {waves} counts part of a work-group, but only whole ones start."
        ));
    }
    if let Some(older) = model.older_llvm_waves() {
        let cause = match model.limits().contains(&Limit::Sgprs) || older < waves {
            true => "takes the limit by SGPRs from a table that LLVM 23 corrected",
            false => "does not round LDS up to its block",
        };
        caveats.push(format!(
            "Older compilers print another figure. LLVM 22 gives {older}: it {cause}."
        ));
    }
    if processor.has_wgp_mode() && !processor.records_wgp_mode() {
        caveats.push(format!(
            "WGP mode is assumed: compilers do not record the mode on {}.",
            processor.family.name()
        ));
    }
    caveats
}

pub(super) fn advice(model: &Model, cuts: &[Cut]) -> Vec<String> {
    let mut advice = Vec::new();
    if !cuts.is_empty() {
        advice.push(cut_advice(model, cuts));
    }
    let spills = model.kernel.spills_vgprs() && model.limits().contains(&Limit::Vgprs);
    let size_matters = model.limits().contains(&Limit::WorkgroupSize)
        || model.resident_waves() < model.compilers_waves();
    if let Some(better) = model.at_better_size().filter(|_| size_matters) {
        advice.push(format!(
            "Work-groups of {} would leave room for {}.",
            better.size,
            counted(better.resident_waves(), "waves")
        ));
    } else if size_matters && cuts.is_empty() && !spills && model.can_start() {
        advice.push(
            "Another work-group size helps only together with fewer registers or less LDS.".into(),
        );
    }
    if model.unknown_lds().is_some() {
        for sentence in &mut advice {
            *sentence += " The LDS that a launch adds may undo that gain.";
        }
    }
    advice
        .extend(spills.then(|| "It spills already, so fewer VGPRs would only add spills.".into()));
    advice
}

/// All cuts in one sentence, since each alone gains nothing.
fn cut_advice(model: &Model, cuts: &[Cut]) -> String {
    let (kernel, resident) = (model.kernel, model.resident_waves());
    let gain = match model.after(cuts).resident_waves() {
        waves if resident == 0 || resident < model.waves() => counted(waves, "resident waves"),
        waves if waves == resident + 1 => "another wave".into(),
        waves => counted(waves, "waves"),
    };
    let (mut real, mut padded) = (Vec::new(), Vec::new());
    for cut @ &Cut { limit, from, to } in cuts {
        let (unit, of) = match limit {
            Limit::Lds => ("bytes", " of LDS"),
            _ => (limit.name(), ""),
        };
        match model.excess(cut) {
            0 => padded.push(format!("{from} {unit} to {to}")),
            excess => real.push(format!(
                "{}{of}, from {} to {to},",
                counted(excess, unit),
                to + excess
            )),
        }
    }
    let (real, padded) = (real.join(" and "), padded.join(" and from "));
    let why = format!(
        "{} says that the code needs no more. Compilers pad a count when something else already limits occupancy, or when told to.",
        kernel.count_source()
    );
    match (real.is_empty(), padded.is_empty()) {
        (_, true) => format!("Cut {real} for {gain}."),
        (true, _) => format!("Lower the descriptor from {padded} for {gain}: {why}"),
        _ => format!(
            "Cut {real} for {gain}. The descriptor must also come down from {padded}, and can: {why}"
        ),
    }
}
