//! The registers and features that some code uses, each with the place of its first use.

use alloc::vec::Vec;

use super::{Citation, Gap, GapKind, Line, Named, Usage};
use crate::register::SGPRS;
use crate::table::Effect;
use crate::{File, Instruction, Registers, Wave};

/// VCC, the XNACK mask and flat scratch.
const RESERVED_SGPRS: usize = 6;

/// A register's number, and where it is named.
type Use = (u16, Line);

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    vgpr: Option<Use>,
    agpr: Option<Use>,
    /// Highest first.
    sgprs: Vec<Use>,
    named_sgprs: u128,
    features: [Option<Line>; Feature::Exec64 as usize + 1],
    gaps: Vec<(GapKind, Line)>,
}

#[derive(Clone, Copy)]
enum Feature {
    Vcc,
    FlatScratch,
    XnackMask,
    Scratch,
    Lds,
    Exec32,
    Exec64,
}

fn raise(highest: &mut Option<Use>, number: u16, line: Line) {
    if highest.is_none_or(|(so_far, _)| number > so_far) {
        *highest = Some((number, line));
    }
}

impl Tally {
    pub fn name(&mut self, registers: Registers, line: Line) {
        match registers.file {
            File::Vgpr => raise(&mut self.vgpr, registers.end() - 1, line),
            File::Agpr => raise(&mut self.agpr, registers.end() - 1, line),
            File::Sgpr => {
                for number in registers.first..registers.end().min(SGPRS) {
                    self.name_sgpr(number, line);
                }
                if registers.end() > SGPRS {
                    self.note(Feature::Vcc, line);
                }
            }
            File::Vcc => self.note(Feature::Vcc, line),
            File::FlatScratch => self.note(Feature::FlatScratch, line),
            File::XnackMask => self.note(Feature::XnackMask, line),
            _ => {}
        }
    }

    fn name_sgpr(&mut self, number: u16, line: Line) {
        if self.named_sgprs >> number & 1 == 1 {
            return;
        }
        let higher = (self.named_sgprs >> number).count_ones() as usize;
        if higher < RESERVED_SGPRS {
            self.sgprs.truncate(RESERVED_SGPRS - 1);
            self.sgprs.insert(higher, (number, line));
        }
        self.named_sgprs |= 1 << number;
    }

    /// Notes what an instruction does besides naming registers.
    pub fn note_effects(&mut self, instruction: &Instruction, line: Line) {
        if instruction.accesses_lds() {
            self.note(Feature::Lds, line);
        }
        match instruction.effect {
            Effect::Scratch => {
                self.note(Feature::Scratch, line);
                self.note(Feature::FlatScratch, line);
            }
            Effect::SaveExec | Effect::Or => match instruction.exec_width() {
                Some(Wave::Wave32) => self.note(Feature::Exec32, line),
                Some(Wave::Wave64) => self.note(Feature::Exec64, line),
                None => {}
            },
            Effect::IndexVgprs => self.gap(GapKind::VgprIndexing, line),
            Effect::IndexSgprs => self.gap(GapKind::SgprIndexing, line),
            Effect::Unread => self.gap(GapKind::UnknownWord, line),
            Effect::UnknownTarget => self.gap(GapKind::UnknownTarget, line),
            _ => {}
        }
    }

    fn note(&mut self, feature: Feature, line: Line) {
        self.features[feature as usize].get_or_insert(line);
    }

    pub fn gap(&mut self, kind: GapKind, line: Line) {
        if self.gaps.iter().all(|&(known, _)| known != kind) {
            self.gaps.push((kind, line));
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
            if let Some((number, line)) = other {
                raise(own, number, line);
            }
        }
        for &(number, line) in &other.sgprs {
            self.name_sgpr(number, line);
        }
        self.named_sgprs |= other.named_sgprs;
        for (own, other) in self.features.iter_mut().zip(other.features) {
            *own = own.or(other);
        }
        for &(kind, line) in &other.gaps {
            self.gap(kind, line);
        }
    }

    /// A usage with all that a tally knows filled in.
    pub fn usage(&self, cite: impl Fn(Line) -> Citation) -> Usage {
        let named = |(number, line): Use| Named::new(number, cite(line));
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
            exec32: feature(Feature::Exec32),
            exec64: feature(Feature::Exec64),
            gaps: self
                .gaps
                .iter()
                .map(|&(kind, line)| Gap::new(kind, cite(line)))
                .collect(),
            ..Usage::default()
        }
    }
}
