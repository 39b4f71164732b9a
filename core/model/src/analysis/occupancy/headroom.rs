//! What holds occupancy down and what would lift it, small enough for a row of a list.

use super::{Cut, Limit, Model};

/// A set of [`Limit`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Limits([bool; Limit::ALL.len()]);

impl Limits {
    pub fn has(self, limit: Limit) -> bool {
        self.0[limit as usize]
    }

    pub fn iter(self) -> impl Iterator<Item = Limit> {
        Limit::ALL.into_iter().filter(move |&limit| self.has(limit))
    }
}

impl FromIterator<Limit> for Limits {
    fn from_iter<I: IntoIterator<Item = Limit>>(limits: I) -> Self {
        let mut set = Self::default();
        for limit in limits {
            set.0[limit as usize] = true;
        }
        set
    }
}

/// The smallest cuts that together make more waves resident.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NextWave {
    /// The resident waves after them.
    pub waves: u32,
    /// For VGPRs, SGPRs and LDS: the most that may be left, and how much the code has to give up for that.
    cuts: [Option<(u32, u32)>; 3],
}

impl NextWave {
    /// The most of this resource that may be left, if it has to come down.
    pub fn most(&self, limit: Limit) -> Option<u32> {
        Some((*self.cuts.get(limit as usize)?)?.0)
    }

    /// What the code has to give up. A count that is only padded is left out.
    pub fn excesses(&self) -> impl Iterator<Item = (Limit, u32)> {
        let cuts = Limit::ALL.into_iter().zip(self.cuts);
        cuts.filter_map(|(limit, cut)| Some((limit, cut?.1)))
            .filter(|&(_, excess)| excess > 0)
    }
}

impl Model<'_> {
    /// How much of a cut falls on what the code uses, rather than on padding.
    pub(super) fn excess(&self, cut: &Cut) -> u32 {
        let used = match cut.limit {
            Limit::Vgprs => self.kernel.used_vgprs(),
            Limit::Sgprs => self.kernel.used_sgprs(),
            _ => None,
        };
        let used = used.unwrap_or(cut.from).min(cut.from);
        used.saturating_sub(cut.to)
    }

    pub fn next_wave(&self) -> Option<NextWave> {
        let cuts = self.cuts();
        let of = |limit| {
            let cut = cuts.iter().find(|cut| cut.limit == limit)?;
            Some((cut.to, self.excess(cut)))
        };
        (!cuts.is_empty()).then(|| NextWave {
            waves: self.after(&cuts).resident_waves(),
            cuts: [Limit::Vgprs, Limit::Sgprs, Limit::Lds].map(of),
        })
    }
}
