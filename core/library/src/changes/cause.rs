//! Why a kernel changed, where the figures of its two builds show that.

use alloc::format;
use alloc::string::String;

use kdscope_model::analysis::Limit;
use kdscope_model::numbers::{grouped, several};

use crate::Summary;

/// One reason that many kernels of a build may share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    WaveSize,
    LaunchBounds,
    MoreSpills,
    FewerSpills,
    LdsToScratch,
    ScratchToLds,
    MoreStack,
    LessStack,
    MoreRegisters,
    FewerRegisters,
    MoreLds,
    LessLds,
}

/// Each with its name in a filter, and in a few words.
#[rustfmt::skip]
const NAMES: [(Cause, &str, &str); 12] = [
    (Cause::WaveSize, "wave-size", "another wave size"),
    (Cause::LaunchBounds, "launch-bounds", "other launch bounds"),
    (Cause::MoreSpills, "more-spills", "more spills"),
    (Cause::FewerSpills, "fewer-spills", "fewer spills"),
    (Cause::LdsToScratch, "lds-to-scratch", "an array moved from LDS to scratch"),
    (Cause::ScratchToLds, "scratch-to-lds", "an array moved from scratch to LDS"),
    (Cause::MoreStack, "more-stack", "more stack, and no more spills"),
    (Cause::LessStack, "less-stack", "less stack, and no fewer spills"),
    (Cause::MoreRegisters, "more-registers", "more registers cost waves"),
    (Cause::FewerRegisters, "fewer-registers", "fewer registers gain waves"),
    (Cause::MoreLds, "more-lds", "more LDS costs waves"),
    (Cause::LessLds, "less-lds", "less LDS gains waves"),
];

/// A figure before and after, if both give it.
fn both(sides: [&Summary; 2], figure: impl Fn(&Summary) -> Option<u32>) -> Option<(u32, u32)> {
    figure(sides[0]).zip(figure(sides[1]))
}

fn workgroup_size(summary: &Summary) -> Option<u32> {
    let basis = summary
        .basis
        .filter(|it| it.launch_workgroup_size.is_none())?;
    basis.workgroup_size
}

/// The LDS that a work-item has more on the first side, if its whole group accounts for the difference.
fn more_lds_of_an_item(sides: [&Summary; 2]) -> Option<u32> {
    let (more, less) = both(sides, |it| it.resources.lds_bytes)?;
    let (bytes, size) = (more.checked_sub(less)?, workgroup_size(sides[0])?);
    // The arrays are aligned, and so is their sum.
    let share = bytes.checked_div(size).filter(|_| bytes % size < 16);
    share.filter(|&it| it > 0)
}

impl Cause {
    /// All of them.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|it| it.0)
    }

    /// Its name in a filter and in JSON.
    pub fn id(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// In a few words.
    pub fn title(self) -> &'static str {
        NAMES[self as usize].2
    }

    /// The cause of what changed in spills, scratch or occupancy between two builds of a kernel.
    pub fn between(sides @ [old, new]: [&Summary; 2]) -> Option<Self> {
        use core::cmp::Ordering::{Equal, Greater, Less};
        let moved = |figure: fn(&Summary) -> Option<u32>| {
            both(sides, figure).map(|(old, new)| new.cmp(&old))
        };
        let (spills, scratch) = (
            moved(|it| it.vgpr_spills),
            moved(|it| it.resources.scratch_bytes),
        );
        let are_alike = old
            .basis
            .map(|it| (it.launch_workgroup_size, it.launch_lds_bytes, it.code))
            == new
                .basis
                .map(|it| (it.launch_workgroup_size, it.launch_lds_bytes, it.code));
        let waves = moved(|it| it.resources.occupancy).filter(|_| are_alike);
        let differs = |order| matches!(order, Some(Less | Greater));
        [spills, scratch, waves]
            .into_iter()
            .any(differs)
            .then_some(())?;
        let holds_back = |side: &Summary, limit| side.limits.is_some_and(|it| it.has(limit));
        let registers = |order, side| {
            moved(|it| it.resources.vgprs) == Some(order) && holds_back(side, Limit::Vgprs)
                || moved(|it| it.resources.sgprs) == Some(order) && holds_back(side, Limit::Sgprs)
        };
        let lds = |order, side| {
            moved(|it| it.resources.lds_bytes) == Some(order) && holds_back(side, Limit::Lds)
        };
        Some(match (spills, scratch, waves) {
            _ if differs(moved(|it| it.resources.wave_size)) => Self::WaveSize,
            _ if differs(spills) && moved(workgroup_size) == spills => Self::LaunchBounds,
            (Some(Greater), ..) => Self::MoreSpills,
            (Some(Less), ..) => Self::FewerSpills,
            (Some(Equal), Some(Greater), _) if more_lds_of_an_item([old, new]).is_some() => {
                Self::LdsToScratch
            }
            (Some(Equal), Some(Less), _) if more_lds_of_an_item([new, old]).is_some() => {
                Self::ScratchToLds
            }
            (Some(Equal), Some(Greater), _) => Self::MoreStack,
            (Some(Equal), Some(Less), _) => Self::LessStack,
            (.., Some(Less)) if registers(Greater, new) => Self::MoreRegisters,
            (.., Some(Greater)) if registers(Less, old) => Self::FewerRegisters,
            (.., Some(Less)) if lds(Greater, new) => Self::MoreLds,
            (.., Some(Greater)) if lds(Less, old) => Self::LessLds,
            _ => return None,
        })
    }

    /// It as a sentence, with the figures of the builds that it was found between.
    pub fn sentence(self, sides @ [old, new]: [&Summary; 2]) -> String {
        let from_to = |figure: fn(&Summary) -> Option<u32>| {
            let (old, new) = both(sides, figure).unwrap_or_default();
            format!(
                "from {} to {}",
                grouped(old as usize),
                grouped(new as usize)
            )
        };
        let scratch = match both(sides, |it| it.resources.scratch_bytes) {
            Some((0, _)) => "Scratch is new".into(),
            Some((_, 0)) => "Scratch is gone".into(),
            _ => format!(
                "Scratch went {} B",
                from_to(|it| it.resources.scratch_bytes)
            ),
        };
        let spills = if new.vgpr_spills == Some(0) {
            "nothing spills"
        } else {
            "the spills are the same"
        };
        let (spilt, waves) = (
            from_to(|it| it.vgpr_spills),
            from_to(|it| it.resources.occupancy),
        );
        let share = |sides| more_lds_of_an_item(sides).unwrap_or(0);
        match self {
            Self::WaveSize => format!(
                "The wave size went {}.",
                from_to(|it| it.resources.wave_size)
            ),
            Self::LaunchBounds => format!(
                "The largest work-group went {}, and with it the spilt VGPRs {spilt}.",
                from_to(workgroup_size)
            ),
            Self::MoreSpills | Self::FewerSpills => {
                let vgprs = several(new.resources.vgprs.unwrap_or(0) as usize, "VGPRs");
                format!("The spilt VGPRs went {spilt}, and the kernel now has {vgprs}.")
            }
            Self::LdsToScratch => format!(
                "{scratch} and {spills}, while LDS fell by {} B a work-item: a private array is no longer kept in LDS.",
                share([old, new])
            ),
            Self::ScratchToLds => format!(
                "{scratch} and {spills}, while LDS rose by {} B a work-item: a private array is now kept in LDS.",
                share([new, old])
            ),
            Self::MoreStack | Self::LessStack => format!(
                "{scratch} and {spills}: the change is in a private array or a called function's frame."
            ),
            Self::MoreRegisters | Self::FewerRegisters
                if old.resources.vgprs == new.resources.vgprs =>
            {
                format!(
                    "SGPRs went {}, and so the waves {waves}.",
                    from_to(|it| it.resources.sgprs)
                )
            }
            Self::MoreRegisters | Self::FewerRegisters => format!(
                "VGPRs went {}, and so the waves {waves}.",
                from_to(|it| it.resources.vgprs)
            ),
            Self::MoreLds | Self::LessLds => format!(
                "LDS went {} B, and so the waves {waves}.",
                from_to(|it| it.resources.lds_bytes)
            ),
        }
    }
}
