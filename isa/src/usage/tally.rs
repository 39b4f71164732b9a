//! The registers and features that some code uses, each with the place of its first use.

use alloc::vec::Vec;

use super::{Citation, Gap, GapKind, Named, Usage};
use crate::operation::Operation;
use crate::place::Place;
use crate::program::{Function, Site};
use crate::register::SGPRS;
use crate::table::Amount;
use crate::{File, Instruction, Operand, Wave};

/// VCC, the XNACK mask and flat scratch.
const RESERVED_SGPRS: usize = 6;

/// A register's number, and where it is named.
type Use = (u16, Site);

#[derive(Clone, Copy)]
enum Feature {
    Vcc,
    FlatScratch,
    XnackMask,
    Scratch,
    Lds,
    Barrier,
    NamedBarrier,
    /// A scalar instruction names a half of EXEC. Code for waves of 64 that does so names both.
    ExecLow,
    ExecHigh,
    Wave32,
    Wave64,
}

const FEATURES: usize = Feature::Wave64 as usize + 1;

/// What one instruction uses, in a form that is quick to hold against a [`Tally`].
#[derive(Debug, Default)]
pub(crate) struct Footprint {
    /// The highest plus one.
    pub vgprs: u16,
    pub agprs: u16,
    /// A bit for each.
    sgprs: u128,
    features: u16,
    gap: Option<GapKind>,
    /// Whether it has a destination.
    pub has_results: bool,
    pub writes_exec: bool,
}

impl Footprint {
    pub fn of(instruction: &Instruction, wave: Wave) -> Self {
        let mut own = Self::default();
        let mut note =
            |feature: Feature, is_used: bool| own.features |= u16::from(is_used) << feature as u8;
        note(Feature::Lds, instruction.accesses_lds());
        note(Feature::Scratch, instruction.accesses_scratch());
        note(Feature::FlatScratch, instruction.accesses_scratch());
        note(
            Feature::Barrier,
            instruction.operation == Operation::Barrier(false),
        );
        note(
            Feature::NamedBarrier,
            instruction.operation == Operation::Barrier(true),
        );
        let sign = wave_sign(instruction, wave);
        note(Feature::Wave32, sign == Some(Wave::Wave32));
        note(Feature::Wave64, sign == Some(Wave::Wave64));
        for operand in instruction.operands() {
            own.has_results |= operand.is_written();
            own.writes_exec |= operand.is_written()
                && (Place::EXEC..Place::EXEC.plus(2u8)).contains(&operand.place);
            let is_half = operand.count == 1 && !operand.is_implicit();
            note(
                Feature::ExecLow,
                is_half && operand.place == Place::EXEC && instruction.mnemonic().starts_with("s_"),
            );
            note(
                Feature::ExecHigh,
                is_half && operand.place == Place::EXEC.plus(1u8),
            );
            let Some(registers) = operand.registers() else {
                continue;
            };
            match registers.file {
                File::Vgpr => own.vgprs = own.vgprs.max(registers.end()),
                File::Agpr => own.agprs = own.agprs.max(registers.end()),
                File::Sgpr => {
                    own.sgprs |= (1 << registers.end().min(SGPRS)) - (1 << registers.first);
                    note(Feature::Vcc, registers.end() > SGPRS);
                }
                File::Vcc => note(Feature::Vcc, true),
                File::FlatScratch => note(Feature::FlatScratch, true),
                File::XnackMask => note(Feature::XnackMask, true),
                _ => {}
            }
        }
        own.gap = match (instruction.operation, instruction.indexes()) {
            (Operation::Unread, _) => Some(GapKind::UnknownWord),
            (Operation::UnknownTarget, _) => Some(GapKind::UnknownTarget),
            (_, Some(File::Sgpr)) => Some(GapKind::SgprIndexing),
            (_, indexed) => indexed.map(|_| GapKind::VgprIndexing),
        };
        own
    }

    pub fn names_vgprs(&self) -> bool {
        self.vgprs > 0
    }
}

/// The wave size that an instruction gives away, even where it is read with the other.
fn wave_sign(instruction: &Instruction, wave: Wave) -> Option<Wave> {
    let by_count = |count| {
        if count == 1 {
            Wave::Wave32
        } else {
            Wave::Wave64
        }
    };
    let of_operand = |operand: &Operand| match instruction.operation {
        Operation::SaveExec(_) | Operation::WriteExec(_) if operand.place == Place::EXEC => {
            Some(by_count(operand.count))
        }
        _ if operand.is_implicit() => None,
        // Assembly spells out the width of a lane mask, and a pair starts at an even register.
        _ if operand.place.is_scalar()
            && matches!(operand.slot().width, Amount::ByWave([1, 2])) =>
        {
            match operand.count == 1 + wave as u8 {
                true => (operand.place.0 % 2 == 1 && operand.place < Place::TTMPS)
                    .then_some(Wave::Wave32),
                false => Some(by_count(operand.count)),
            }
        }
        Operation::Bitwise(_) if operand.place == Place::VCC && operand.count == 2 => {
            Some(Wave::Wave64)
        }
        _ => (operand.place == Place::EXEC && operand.count == 2).then_some(Wave::Wave64),
    };
    let dual = instruction.second.map(|_| Wave::Wave32);
    dual.or_else(|| instruction.operands().iter().find_map(of_operand))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    vgpr: Option<Use>,
    agpr: Option<Use>,
    /// Highest first.
    sgprs: Vec<Use>,
    named_sgprs: u128,
    features: [Option<Site>; FEATURES],
    gaps: Vec<(GapKind, Site)>,
}

fn raise(highest: &mut Option<Use>, number: u16, site: Site) {
    if highest.is_none_or(|(so_far, _)| number > so_far) {
        *highest = Some((number, site));
    }
}

impl Tally {
    pub fn of(function: &Function) -> Self {
        let (mut tally, mut seen) = (Self::default(), Footprint::default());
        for block in 0..function.blocks.len() {
            for step in function.steps_of(block) {
                let own = &step.instruction.footprint;
                let is_higher = own.vgprs > seen.vgprs || own.agprs > seen.agprs;
                if is_higher
                    || own.sgprs & !tally.named_sgprs != 0
                    || own.features & !seen.features != 0
                    || own.gap.is_some()
                {
                    tally.add(own, function.site(block, step));
                    (seen.vgprs, seen.agprs) =
                        (seen.vgprs.max(own.vgprs), seen.agprs.max(own.agprs));
                    seen.features |= own.features;
                }
            }
        }
        function
            .gaps
            .iter()
            .for_each(|&(kind, site)| tally.gap(kind, site));
        tally
    }

    fn add(&mut self, used: &Footprint, site: Site) {
        for (highest, count) in [(&mut self.vgpr, used.vgprs), (&mut self.agpr, used.agprs)] {
            count
                .checked_sub(1)
                .inspect(|&number| raise(highest, number, site));
        }
        let mut new = used.sgprs & !self.named_sgprs;
        while new != 0 {
            self.name_sgpr(new.trailing_zeros() as u16, site);
            new &= new - 1;
        }
        for feature in (0..FEATURES).filter(|feature| used.features >> feature & 1 == 1) {
            self.features[feature].get_or_insert(site);
        }
        used.gap.inspect(|&kind| self.gap(kind, site));
    }

    fn name_sgpr(&mut self, number: u16, site: Site) {
        if self.named_sgprs >> number & 1 == 1 {
            return;
        }
        let higher = (self.named_sgprs >> number).count_ones() as usize;
        if higher < RESERVED_SGPRS {
            self.sgprs.truncate(RESERVED_SGPRS - 1);
            self.sgprs.insert(higher, (number, site));
        }
        self.named_sgprs |= 1 << number;
    }

    pub fn gap(&mut self, kind: GapKind, site: Site) {
        if self.gaps.iter().all(|&(known, _)| known != kind) {
            self.gaps.push((kind, site));
        }
    }

    /// Whether a path was given up that might write registers and join the others again.
    pub fn has_lost_paths(&self) -> bool {
        use GapKind::{IndirectCall, NoEnd, SgprIndexing, VgprIndexing};
        let mut kinds = self.gaps.iter().map(|(kind, _)| kind);
        kinds.any(|kind| !matches!(kind, VgprIndexing | SgprIndexing | IndirectCall | NoEnd))
    }

    pub fn absorb(&mut self, other: &Self) {
        for (own, other) in [(&mut self.vgpr, other.vgpr), (&mut self.agpr, other.agpr)] {
            if let Some((number, site)) = other {
                raise(own, number, site);
            }
        }
        for &(number, site) in &other.sgprs {
            self.name_sgpr(number, site);
        }
        self.named_sgprs |= other.named_sgprs;
        for (own, other) in self.features.iter_mut().zip(other.features) {
            *own = own.or(other);
        }
        for &(kind, site) in &other.gaps {
            self.gap(kind, site);
        }
    }

    /// A usage with all that a tally knows filled in.
    pub fn usage(&self, cite: impl Fn(Site) -> Citation) -> Usage {
        let named = |(number, site): Use| Named::new(number, cite(site));
        let feature = |feature: Feature| self.features[feature as usize].map(&cite);
        Usage {
            highest_vgpr: self.vgpr.map(named),
            highest_agpr: self.agpr.map(named),
            highest_sgprs: self.sgprs.iter().copied().map(named).collect(),
            named_sgprs: self.named_sgprs,
            vcc: feature(Feature::Vcc),
            flat_scratch: feature(Feature::FlatScratch),
            xnack_mask: feature(Feature::XnackMask),
            scratch: feature(Feature::Scratch),
            lds: feature(Feature::Lds),
            exec32: feature(Feature::Wave32).or_else(|| {
                feature(Feature::ExecLow)
                    .filter(|_| self.features[Feature::ExecHigh as usize].is_none())
            }),
            exec64: feature(Feature::Wave64),
            barrier: feature(Feature::Barrier),
            named_barrier: feature(Feature::NamedBarrier),
            gaps: self
                .gaps
                .iter()
                .map(|&(kind, site)| Gap::new(kind, cite(site)))
                .collect(),
            ..Usage::default()
        }
    }
}
