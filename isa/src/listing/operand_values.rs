//! What the registers that each line reads are known to hold.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::{Listing, Routine};
use crate::place::Place;
use crate::program::BlockId;
use crate::values::{Aperture, Base, Content, Inputs, Machine, Observer, Offset, Pool};
use crate::{File, LimitReached, Operand, Registers};

/// What a value counts from. In a called function, the start is that of the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// What this register started with, such as half of the kernarg pointer, a work-group's id or the stack pointer.
    Start(Registers),
    /// The dword that was loaded from so many bytes behind the address that this pair started with: an argument.
    Loaded(Registers, u32),
    /// The first byte of the reader's code.
    Code,
    /// The start of the function's frame on the stack, for one lane.
    Frame,
    /// The high half of the flat addresses that lead to LDS.
    SharedAperture,
    /// The same for the stack.
    PrivateAperture,
}

/// What is known of a register, in every active lane.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// `None` for a plain number.
    pub origin: Option<Origin>,
    /// The register holds the low 32 bits of the origin plus one of these numbers. Of a value that is unknown, they are all there are.
    pub range: RangeInclusive<i64>,
    /// Whether it holds the high 32 bits of that sum instead, the origin being the first of two dwords.
    pub is_high_half: bool,
    /// The bits that may be set.
    pub possible_bits: u32,
    /// The starting registers that it was made from.
    pub inputs: Vec<Registers>,
}

/// The values of a [`Listing`].
#[derive(Debug)]
pub struct Values(BTreeMap<(usize, Place), (Content, Inputs)>);

struct Recorder<'a> {
    routine: &'a Routine,
    found: BTreeMap<(usize, Place), (Content, Inputs)>,
    is_repeat: bool,
}

impl Observer for Recorder<'_> {
    fn enter(&mut self, _: BlockId) {
        self.is_repeat = false;
    }

    fn repeat(&mut self) {
        self.is_repeat = true;
    }

    fn observe(&mut self, index: usize, machine: &mut Machine) {
        for place in machine
            .step
            .instruction
            .operands()
            .iter()
            .filter(|it| it.is_read())
            .flat_map(Operand::places)
        {
            let id = machine.register(place);
            let (key, value) = ((self.routine.lines[index], place), machine.pool[id]);
            let earlier = self.found.get(&key).filter(|_| self.is_repeat);
            let both = earlier.map(|it| (it.0.hull(value.content), it.1 | value.inputs));
            self.found
                .insert(key, both.unwrap_or((value.content, value.inputs)));
        }
    }
}

impl Listing {
    /// Follows constants, ranges and offsets through moves, integer arithmetic, masks and spills to lanes.
    pub fn values(&self) -> Result<Values, LimitReached> {
        let (mut all, mut pool) = (BTreeMap::new(), Pool::new());
        for routine in &self.routines {
            let mut recorder = Recorder {
                routine,
                found: BTreeMap::new(),
                is_repeat: false,
            };
            self.follow_values(routine, &mut pool, &mut recorder)?;
            for (key, value) in recorder.found {
                // Two functions that share a line start at different places.
                all.entry(key)
                    .and_modify(|it| *it = (Content::ANY, Inputs::NONE))
                    .or_insert(value);
            }
        }
        Ok(Values(all))
    }
}

pub(super) fn origin_of(base: Base) -> Option<Origin> {
    match base {
        Base::Start(place) => place.registers(1).map(Origin::Start),
        Base::Loaded(pointer, at) => {
            Some(Origin::Loaded(Registers::new(File::Sgpr, pointer.0, 2), at))
        }
        Base::Code => Some(Origin::Code),
        Base::Frame => Some(Origin::Frame),
        Base::Aperture(Aperture::Shared) => Some(Origin::SharedAperture),
        Base::Aperture(Aperture::Private) => Some(Origin::PrivateAperture),
    }
}

impl Values {
    /// What one register holds when a line reads it, or `None` if the line does not.
    pub fn of(&self, line: usize, register: Registers) -> Option<Value> {
        let &(content, inputs) = self
            .0
            .get(&(line, Place::of_register(register.file, register.first)))?;
        let (base, offset) = match content {
            Content::Number(bounds) => (None, Offset::from(bounds)),
            Content::Low(base, offset) | Content::High(base, offset) => (Some(base), offset),
        };
        Some(Value {
            origin: base.and_then(origin_of),
            range: if offset == Offset::ANY {
                i64::MIN..=i64::MAX
            } else {
                offset.min..=offset.max
            },
            is_high_half: matches!(content, Content::High(..)),
            possible_bits: content.bounds().ones,
            inputs: inputs.places().filter_map(|it| it.registers(1)).collect(),
        })
    }
}
