//! The starting registers that a kernel reads, and what it takes them for.

use super::Citation;
use super::needs::{Fate, Needs};
use crate::Registers;
use crate::program::Site;
use crate::values::Inputs;

/// A register whose starting value the code reads, or one of the ids that a register packs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Input {
    /// One register.
    pub register: Registers,
    /// Where the id starts in a register that packs several, and otherwise 0.
    pub first_bit: u8,
    /// How sure it is that the code needs a value there.
    pub need: Need,
    /// What the code takes it for.
    pub role: Role,
    /// Whether the path starts at the second entry, which is taken only if arguments are preloaded.
    pub after_preload: bool,
    /// The instruction that shows its role, or else the first that reads it.
    pub at: Citation,
}

impl Input {
    /// Puts together one that was stored.
    pub fn new(register: Registers, need: Need, at: Citation) -> Self {
        Self {
            register,
            first_bit: 0,
            need,
            role: Role::Other,
            after_preload: false,
            at,
        }
    }
}

/// How much the code needs a starting value, weakest first. Compilers spill, copy and merge registers that have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Need {
    /// It is read, and nothing comes of it.
    Idle,
    /// It may reach an address, a branch or a result, but only on some paths or mixed with other values.
    Perhaps,
    /// An instruction works with it on every path there, and it reaches an address, a branch or a result.
    Sure,
}

/// What the use of a starting value says about its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Role {
    /// Nothing.
    Other,
    /// It is half of an address.
    Address,
    /// It is part of a buffer's resource.
    Resource,
    /// It is multiplied or shifted left, as an id is and no half of an address.
    Scaled,
}

/// Where paths were lost, they may write a register and join the others again, so that no need is sure.
pub(super) fn of(
    needs: &Needs,
    has_lost_paths: bool,
    cite: impl Fn(Site) -> Citation,
) -> impl Iterator<Item = Input> {
    let fates = [Fate::Read, Fate::Used, Fate::Matters, Fate::Kept];
    let all = fates
        .iter()
        .fold(Inputs::NONE, |all, &fate| all | needs.fate(fate).inputs);
    all.each().filter_map(move |one| {
        let ((place, first_bit), site) = (one.field()?, |fate| needs.fate(fate).site(one));
        let sink = site(Fate::Matters).or(site(Fate::Kept));
        let need = match (site(Fate::Used).and(site(Fate::Matters)), sink) {
            (Some(_), _) if !has_lost_paths => Need::Sure,
            (_, Some(_)) => Need::Perhaps,
            _ => Need::Idle,
        };
        let roles = [
            (Fate::Address, Role::Address),
            (Fate::Resource, Role::Resource),
            (Fate::Scaled, Role::Scaled),
        ];
        let shown = roles
            .into_iter()
            .find_map(|(fate, role)| Some((role, site(fate)?)))
            .filter(|_| first_bit == 0);
        let first = site(Fate::Read).or(site(Fate::Used)).or(sink);
        let (role, at) = shown.or(Some((Role::Other, first?)))?;
        Some(Input {
            first_bit,
            role,
            ..Input::new(place.registers(1)?, need, cite(at))
        })
    })
}
