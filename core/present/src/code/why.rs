//! Why a kernel has so many VGPRs, and what would change that.

use alloc::format;
use alloc::string::String;
use core::fmt;

use kdscope_model::analysis::{Kernel, Limit, VgprCap, occupancy};
use kdscope_model::descriptor::{Descriptor, printable};
use kdscope_model::listing::{Outline, Part};
use kdscope_model::numbers::{grouped, several};

/// Two sentences under a question. It displays as one paragraph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Why {
    /// `Why 128 VGPRs`.
    pub question: String,
    /// What needs them, and what caps them.
    pub cause: String,
    /// What it spills, which ends the first sentence. It may be empty.
    pub spills: String,
    /// Whether those are of VGPRs, and lie in a loop.
    pub is_costly: bool,
    /// What would change that. It may be empty.
    pub remedy: String,
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            question,
            cause,
            spills,
            remedy,
            ..
        } = self;
        f.write_str(format!("{question}: {cause}{spills}. {remedy}").trim_end())
    }
}

/// It has no file's name, so that it can stand in a report.
pub(super) fn loop_name(part: &Part) -> String {
    match part.source.as_ref().and_then(|it| it.line) {
        Some(line) => format!("the loop at line {line}"),
        None => format!("the loop at {}", printable(&part.place)),
    }
}

fn spills_and_reloads(part: &Part) -> String {
    let [spills, reloads] =
        [(part.spills, "spills"), (part.reloads, "reloads")].map(|(count, what)| match count {
            0 => format!("no {what}"),
            _ => several(count as usize, what),
        });
    format!("{spills} and {reloads}")
}

/// `None` where neither spills nor an outline of the code give anything to say.
pub fn why(descriptor: &Descriptor) -> Option<Why> {
    let kernel = Kernel::new(descriptor);
    let (vgprs, cap) = (kernel.vgprs?, kernel.vgpr_cap()?);
    let mut why = Why {
        question: format!("Why {}", several(vgprs as usize, "VGPRs")),
        cause: String::new(),
        spills: String::new(),
        is_costly: false,
        remedy: String::new(),
    };
    match kernel.spills_vgprs() {
        true => of_spilling(&mut why, &kernel, cap),
        false => of_fitting(&mut why, &kernel, descriptor.outline()?)?,
    }
    Some(why)
}

fn of_spilling(why: &mut Why, kernel: &Kernel, cap: VgprCap) {
    const LOOK: &str = "Look for a bound on waves per EU, or a limit on registers, in the build.";
    let (limit, remedy) = match cap {
        VgprCap::LaunchBound(own, looser) => (
            format!("work-groups of {} cap them at {}", own.size, own.vgprs),
            format!(
                "A launch bound of {} would allow {}.",
                looser.size, looser.vgprs
            ),
        ),
        VgprCap::Processor => (
            "no instruction can name more".into(),
            "Only fewer values that are live at once would end that.".into(),
        ),
        VgprCap::Other(Some(own)) if Some(own.vgprs) > kernel.vgprs => (
            format!(
                "the compiler stopped there, though work-groups of {} allow {}",
                own.size, own.vgprs
            ),
            LOOK.into(),
        ),
        VgprCap::Other(_) => (
            "the compiler stopped there".into(),
            "Look for a launch bound, or a limit on registers, in the build.".into(),
        ),
    };
    let outline = kernel.descriptor.outline();
    let heaviest = outline
        .and_then(Outline::heaviest_loop)
        .filter(|it| it.vector_spills() > 0);
    let total = outline
        .map(|it| &it.total)
        .filter(|it| it.vector_spills() > 0);
    let needer = heaviest.map_or("the code".into(), loop_name);
    why.cause = format!("{limit}, and {needer} needs more, so ");
    why.spills = match (heaviest, total) {
        (Some(heaviest), _) if heaviest.spills == 0 => format!(
            "it has {} of what was spilt outside it",
            several(heaviest.reloads as usize, "reloads")
        ),
        (Some(heaviest), _) => format!("it has {}", spills_and_reloads(heaviest)),
        (_, Some(total)) => format!(
            "it has {}, but spills no VGPR inside a loop",
            spills_and_reloads(total)
        ),
        _ => format!(
            "it spills {}",
            several(kernel.metadata.vgpr_spills.unwrap_or(0) as usize, "VGPRs")
        ),
    };
    (why.is_costly, why.remedy) = (heaviest.is_some(), remedy);
}

fn of_fitting(why: &mut Why, kernel: &Kernel, outline: &Outline) -> Option<()> {
    let (code, vgprs, total) = (kernel.code?, kernel.vgprs?, &outline.total);
    let (peak, named) = (total.peak?.0, kernel.least_vgprs_for(code));
    let least = if code.is_whole() { "" } else { "at least " };
    let place = outline
        .loop_at_peak()
        .map(|it| format!(" in {}", loop_name(it)));
    let granule = kernel.processor.vgpr_encoding_granule(kernel.lanes);
    let rest = match vgprs.checked_sub(named) {
        None => format!(", and the code names {named}, which is more than it is given"),
        Some(0) if named == u32::from(peak) => String::new(),
        Some(0) => format!(", and the compiler laid them out over {named}"),
        Some(spare) if spare < granule => {
            format!(", and the {named} that the code names are rounded up")
        }
        Some(_) => {
            format!(", and the descriptor asks for more than the {named} that the code names")
        }
    };
    let verb = if peak == 1 { "is" } else { "are" };
    why.cause = match named {
        0 if code.is_whole() => "the code names none; ".into(),
        _ => format!(
            "{least}{peak} {verb} live at once{}{rest}; ",
            place.unwrap_or_default()
        ),
    };
    let in_loop = outline.heaviest_loop().filter(|it| it.of_sgprs > 0);
    why.spills = match (in_loop, total.of_sgprs) {
        (Some(own), _) => format!(
            "SGPRs go to or from lanes {} in {}",
            times(own.of_sgprs),
            loop_name(own)
        ),
        (None, 1..) => "SGPRs spill to lanes, but not inside a loop".into(),
        (None, 0) if total.spills > 0 && kernel.metadata.vgpr_spills.is_some() => {
            "the kernel itself spills nothing".into()
        }
        (None, 0) if total.spills > 0 => {
            "registers are put on the stack, though not for want of them".into()
        }
        (None, 0) => "nothing spills".into(),
    };
    why.remedy = cost_in_waves(kernel.descriptor).unwrap_or_default();
    Some(())
}

fn times(count: u32) -> String {
    if count == 1 {
        "once".into()
    } else {
        format!("{} times", grouped(count as usize))
    }
}

fn cost_in_waves(descriptor: &Descriptor) -> Option<String> {
    let found = occupancy(descriptor)?;
    let held = format!("They hold it at {} of {} waves", found.waves, found.maximum);
    let next = found.steps.iter().rfind(|step| step.waves > found.waves);
    Some(match (&found.limits[..], next) {
        ([Limit::Vgprs], Some(next)) => {
            format!("{held}, and {} would allow {}.", next.vgprs, next.waves)
        }
        (limits, _) if limits.contains(&Limit::Vgprs) => {
            format!("{held}, but fewer would not gain one by themselves.")
        }
        _ => "They cost no wave.".into(),
    })
}
