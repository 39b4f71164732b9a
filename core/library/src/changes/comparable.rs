//! Whether two figures of a kernel can be held against each other.

use alloc::format;
use alloc::string::String;

use kdscope_model::analysis;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::numbers::several;

use crate::column::Unit;
use crate::summary::Basis;
use crate::{Column, Stage, Summary};

/// Why two figures are not compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incomparable {
    /// Only one side gives the figure.
    Missing,
    /// Only one side had the metadata or the code to find faults in.
    Evidence,
    /// The sides were judged by different launches.
    Launch,
    /// The work-group size of one side is only assumed.
    WorkgroupSize,
    /// One side is an upper bound, and the other lies within it.
    UpperBound,
    /// The baseline does not record its launch, and its figure does not fit the present one.
    UnrecordedLaunch,
}

impl Incomparable {
    pub const ALL: [Self; 6] = [
        Self::Missing,
        Self::Evidence,
        Self::Launch,
        Self::WorkgroupSize,
        Self::UpperBound,
        Self::UnrecordedLaunch,
    ];

    /// The cause, as a clause.
    pub(super) fn cause(self, column: &Column, kernels: usize) -> String {
        let (id, kernels) = (column.id, several(kernels, "kernels"));
        match self {
            Self::Missing => format!("only one build gives {id} for {kernels}"),
            Self::Evidence => format!(
                "only one build gives {id}, or the metadata and code behind them, for {kernels}"
            ),
            Self::Launch => format!("the builds give {id} for different launches in {kernels}"),
            Self::WorkgroupSize => {
                format!("only one build gives the work-group size behind {id} for {kernels}")
            }
            Self::UpperBound => format!("{id} is an upper bound in only one build for {kernels}"),
            Self::UnrecordedLaunch => {
                format!("the baseline may give {id} for another launch in {kernels}")
            }
        }
    }

    /// What settles it on the command line.
    pub(super) fn remedy(self) -> &'static str {
        match self {
            Self::Missing | Self::WorkgroupSize => "A baseline needs `list --json --columns all`.",
            Self::Evidence => "Give both the same `--no-code`.",
            Self::Launch => "Give both the same `--workgroup-size` and `--dynamic-lds`.",
            Self::UpperBound => "Give both the same `--no-code`, and the launch's `--dynamic-lds`.",
            Self::UnrecordedLaunch => "Record it again with `list --json --columns all`.",
        }
    }
}

/// A column's figures before and after. `None` where neither side gives it.
pub(super) fn figures(
    column: &Column,
    sides @ [before, after]: [&Summary; 2],
) -> Option<Result<(u32, u32), Incomparable>> {
    let (old, new) = match sides.map(|side| column.number(side)) {
        [Some(old), Some(new)] => (old, new),
        [None, None] => return None,
        _ => return Some(Err(Incomparable::Missing)),
    };
    let is_occupancy = column.unit() == Some(Unit::Waves);
    let is_bound = sides.map(|side| column.is_upper_bound(side));
    let obstacle = match before.basis.zip(after.basis) {
        _ if !column.depends_on_launch() => None,
        None => is_occupancy.then_some(Incomparable::UnrecordedLaunch),
        Some((a, b)) if !is_same_launch([(before, a), (after, b)]) => Some(Incomparable::Launch),
        // The same bytes get more findings where there is metadata or code to hold them against.
        Some((a, b)) if column.stage == Stage::Complete => {
            let has_as_much = b.metadata >= a.metadata && b.code >= a.code;
            let is_fair = (a.metadata, a.code) == (b.metadata, b.code)
                || (has_as_much && (old, new) == (0, 0));
            (!is_fair).then_some(Incomparable::Evidence)
        }
        Some((a, b)) if a.workgroup_size.is_some() != b.workgroup_size.is_some() => {
            Some(Incomparable::WorkgroupSize)
        }
        Some(_) => match is_bound {
            [false, true] if new >= old => Some(Incomparable::UpperBound),
            [true, false] if new < old => Some(Incomparable::UpperBound),
            _ => None,
        },
    };
    Some(obstacle.map_or(Ok((old, new)), Err))
}

/// A log gives a launch's LDS as a total, of which each build has its own fixed part.
fn is_same_launch(sides @ [(_, a), (_, b)]: [(&Summary, Basis); 2]) -> bool {
    let [old, new] = sides.map(|(summary, basis)| {
        let fixed = summary.resources.lds_bytes.unwrap_or(0);
        (basis.launch_lds_bytes).map(|added| added.saturating_add(fixed))
    });
    let added = |basis: Basis| basis.launch_lds_bytes.unwrap_or(0);
    a.launch_workgroup_size == b.launch_workgroup_size && (added(a) == added(b) || old == new)
}

/// The first baselines record no launch and no upper bounds. Such a kernel takes those of the other
/// side, if its bytes under that launch lead to the same verdict as its recorded occupancy.
pub(super) fn infer_basis(own: &mut Summary, bytes: &Descriptor, other: &Summary, is_same: bool) {
    let (None, Some(recorded)) = (own.basis, own.resources.occupancy) else {
        return;
    };
    let (basis, waves) = (other.basis.unwrap_or_default(), other.resources.occupancy);
    let agrees = || {
        let mut kernel = bytes.clone();
        kernel.facts.wave_size = own.resources.wave_size;
        kernel.facts.launch.workgroup_size = basis.workgroup_size;
        kernel.facts.launch.dynamic_lds = basis.launch_lds_bytes;
        let again = analysis::resources(&kernel).occupancy.unwrap_or(recorded);
        waves.cmp(&Some(again)) == waves.cmp(&Some(recorded))
    };
    if other.basis.is_none() || (is_same && waves == Some(recorded)) || agrees() {
        own.basis = Some(basis);
        // LDS that was fixed and no longer is has moved to the launch.
        let has_moved = own.resources.lds_bytes > Some(0) && other.resources.lds_bytes == Some(0);
        own.resources.occupancy_is_upper_bound =
            other.resources.occupancy_is_upper_bound && !has_moved;
    }
}
