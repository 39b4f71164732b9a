//! "Limited by", in a few words.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::{Limit, listed};
use kdscope_model::descriptor::counted;
use kdscope_model::numbers::size;

use super::Summary;

/// This many registers are often to be had by a small change in the source.
pub const FEW_REGISTERS: u32 = 8;

impl Summary {
    /// What holds occupancy down and what to cut: `VGPRs: 3 fewer give 3`. Empty at full occupancy.
    pub(super) fn advice(&self) -> Option<String> {
        let limits = Vec::from_iter(self.limits?.iter());
        let names = listed(&Vec::from_iter(limits.iter().map(|limit| limit.name())));
        let Some(next) = self.next_wave.filter(|_| !limits.is_empty()) else {
            let spills = self.vgpr_spills > Some(0) && limits.contains(&Limit::Vgprs);
            return Some(if spills {
                names + ": it spills already"
            } else {
                names
            });
        };
        let amount = |(limit, excess): (Limit, u32)| match limit {
            Limit::Lds => format!("{} less LDS", size(excess)),
            _ => counted(excess, &format!("fewer {}", limit.name())),
        };
        let is_alone = |limit| limits == [limit];
        let cut = match Vec::from_iter(next.excesses())[..] {
            [] => {
                let most = Limit::ALL.into_iter().filter_map(|it| next.most(it));
                let most = Vec::from_iter(most.map(|count| format!("{count}")));
                format!("padded; a count of {} gives", most.join(" and "))
            }
            [(Limit::Lds, bytes)] if is_alone(Limit::Lds) => format!("{} less gives", size(bytes)),
            [(limit, 1)] if is_alone(limit) => "1 fewer gives".into(),
            [(limit, excess)] if is_alone(limit) => format!("{excess} fewer give"),
            [only @ (Limit::Lds, _)] => amount(only) + " gives",
            ref cuts => Vec::from_iter(cuts.iter().copied().map(amount)).join(" and ") + " give",
        };
        let cut_limits = next.excesses().map(|(limit, _)| limit);
        let gain = match self.resources.occupancy_is_upper_bound {
            true => format!("{}, if LDS allows", next.waves),
            false => format!("{}", next.waves),
        };
        Some(match limits.len() > 1 && cut_limits.eq(limits) {
            true => format!("{cut} {gain}"),
            false => format!("{names}: {cut} {gain}"),
        })
    }

    /// How many registers stand between the kernel and more waves, if nothing else does.
    pub(super) fn registers_to_cut(&self) -> Option<u32> {
        let next = (self.next_wave).filter(|next| Some(next.waves) > self.resources.occupancy)?;
        let registers = |(limit, excess)| (limit != Limit::Lds).then_some(excess);
        next.excesses().map(registers).sum()
    }

    pub(super) fn is_close_to_another_wave(&self) -> bool {
        (self.registers_to_cut()).is_some_and(|registers| registers <= FEW_REGISTERS)
    }
}
