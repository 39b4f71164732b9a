//! Reads and writes an instruction's operands in a state.

use super::inputs::Inputs;
use super::layout::Layout;
use super::masks::MaskBits;
use super::pool::Pool;
use super::state::{State, mask_bits};
use super::value::{Aperture, Base, Content, Expression, Kind, Offset, ValueId};
use crate::constant::NumberType;
use crate::operand::{ABS, NEG};
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::{Function, Step};
use crate::{Modifier, Operand, OperandValue};

pub(crate) struct Machine<'a> {
    pub pool: &'a mut Pool,
    pub(super) state: &'a mut State,
    pub(super) layout: &'a Layout,
    pub function: &'a Function,
    pub step: &'a Step,
}

/// What the registers that an instruction reads were made from. EXEC does not count.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reads {
    /// For each half of `v_dual_*`.
    pub inputs: [Inputs; 2],
    /// The inputs that a register holds unmixed.
    pub direct: Inputs,
    /// Whether a register holds a dword just as it was loaded through a starting pointer.
    pub has_argument: bool,
}

impl Machine<'_> {
    /// Whether any lane can be active, so that a vector instruction does anything.
    pub fn has_active_lanes(&self) -> bool {
        self.state.active != 0
    }

    /// The only modifier of `v_dual_*` is the table of a `bitop2` half, whose result is not followed.
    pub(super) fn modifiers(&self) -> &[Modifier] {
        let instruction = &self.step.instruction;
        instruction.second.map_or(instruction.modifiers(), |_| &[])
    }

    /// What the comparisons that turned other lanes off say of the active ones.
    pub fn guard(&self) -> ValueId {
        if self.state.active == 1 {
            self.state.guards[0]
        } else {
            ValueId::UNKNOWN
        }
    }

    #[inline]
    pub(super) fn reads(&mut self) -> Reads {
        let (mut reads, instruction) = (Reads::default(), &self.step.instruction);
        let second = instruction
            .second
            .map_or(usize::MAX, |(_, start)| start.into());
        for (index, operand) in instruction.operands.iter().enumerate() {
            if !operand.is_read() || operand.place == Place::EXEC {
                continue;
            }
            let inputs = &mut reads.inputs[usize::from(index >= second)];
            if !operand.place.is_register() {
                *inputs = *inputs | aperture_of(operand).map_or(Inputs::NONE, Inputs::of_aperture);
            }
            for place in operand.places() {
                let id = self.register(place);
                let value = &self.pool[id];
                *inputs = *inputs | value.inputs;
                match value.kind {
                    Kind::Plain => {}
                    Kind::Input => reads.direct = reads.direct | value.inputs,
                    Kind::Argument => reads.has_argument = true,
                }
            }
        }
        reads
    }

    /// What a function that is called here makes from these of its inputs, and which of those are this function's own, unmixed.
    pub fn passed(&mut self, inputs: Inputs) -> (Inputs, Inputs) {
        let (mut all, mut direct) = (inputs.without(Inputs::REGISTERS), Inputs::NONE);
        for (place, first_bit) in inputs.each().filter_map(Inputs::field) {
            let id = self.register(place);
            match (self.pool[id], first_bit) {
                (value, 1..) if let Expression::Start(packed) = value.expression => {
                    let id = Inputs::of_field(packed, first_bit);
                    (all, direct) = (all | id, direct | id);
                }
                (value, 0) if value.kind == Kind::Input => {
                    (all, direct) = (all | value.inputs, direct | value.inputs)
                }
                (value, _) => all = all | value.inputs,
            }
        }
        (all, direct)
    }

    /// The high half of the flat addresses in an aperture.
    pub(super) fn aperture(&mut self, aperture: Aperture) -> ValueId {
        self.pool.opaque(
            Content::Low(Base::Aperture(aperture), Offset::ZERO),
            Inputs::of_aperture(aperture),
        )
    }

    /// What a register holds, in the active lanes if it is a vector register.
    #[inline]
    pub fn register(&mut self, place: Place) -> ValueId {
        if place.is_scalar() {
            return self.state.scalars[usize::from(place.0)];
        }
        let column = self.layout.column(place);
        column.map_or(ValueId::UNKNOWN, |column| {
            self.state.vector(self.state.active, column, self.pool)
        })
    }

    /// A dword of a source. A float's sign modifiers leave it unknown.
    #[inline]
    pub fn source(&mut self, operand: &Operand, dword: u8) -> ValueId {
        let value = match operand.place.is_register() {
            true if dword < operand.count => self.register(operand.place.plus(dword)),
            true => ValueId::UNKNOWN,
            false if let Some(aperture) = aperture_of(operand) => match operand.value() {
                OperandValue::Special(name) if name.ends_with("_base") && dword == 1 => {
                    self.aperture(aperture)
                }
                _ => self.pool.unknown(Inputs::of_aperture(aperture)),
            },
            false => self
                .constant(operand, dword)
                .map_or(ValueId::UNKNOWN, |it| self.pool.constant(it)),
        };
        if operand.flags & (NEG | ABS) == 0 {
            value
        } else {
            self.pool.unknown(self.pool[value].inputs)
        }
    }

    fn constant(&self, operand: &Operand, dword: u8) -> Option<u32> {
        let number_type = operand.slot().number_type;
        let bits = match operand.place {
            Place::LITERAL | Place::LITERAL_64
                if self.function.relocations.of(self.step).is_some() =>
            {
                return None;
            }
            Place::LITERAL if number_type == NumberType::F64 => operand.number << 32,
            // Whether it is sign-extended depends on the opcode and the generation.
            Place::LITERAL if dword > 0 && operand.number >> 31 != 0 => return None,
            Place::IMMEDIATE => (operand.number as i16).into(),
            _ => match (operand.integer(), operand.value()) {
                (Some(integer), _) => integer,
                (None, OperandValue::Float(bits))
                    if number_type == NumberType::B32 || number_type.is_64_bit() =>
                {
                    bits as i64
                }
                _ => return None,
            },
        };
        (dword < 2).then(|| (bits >> (32 * dword)) as u32)
    }

    /// A dword of a source as a lane mask.
    pub(super) fn mask(&mut self, operand: &Operand, dword: u8) -> MaskBits {
        match operand.place.is_scalar() && dword < operand.count {
            true => self.state.masks[usize::from(operand.place.plus(dword).0)],
            false => mask_bits(self.source(operand, dword), MaskBits::UNKNOWN),
        }
    }

    /// What the registers that these operands read were made from. EXEC does not count.
    #[inline]
    pub fn inputs(&mut self, operands: &[Operand]) -> Inputs {
        let mut inputs = Inputs::NONE;
        for operand in operands
            .iter()
            .filter(|it| it.is_read() && it.place != Place::EXEC)
        {
            for place in operand.places() {
                let value = self.register(place);
                inputs = inputs | self.pool[value].inputs;
            }
        }
        inputs
    }

    #[inline]
    pub(super) fn set(&mut self, place: Place, value: ValueId, bits: MaskBits) {
        if place.is_scalar() {
            self.state.set_scalar(place.0.into(), value, bits);
        } else if let Some(column) = self.layout.column(place) {
            self.state.set_vector(self.state.active, column, value);
            self.forget_lanes(place);
        }
    }

    #[inline]
    pub(super) fn forget_lanes(&mut self, place: Place) {
        if let Some(lanes) = self.layout.lanes(place) {
            self.state.scalars[lanes.clone()].fill(ValueId::UNKNOWN);
            self.state.masks[lanes].fill(MaskBits::UNKNOWN);
        }
    }

    /// Gives every register of a destination one value.
    #[inline]
    pub(super) fn fill(&mut self, destination: &Operand, value: ValueId) {
        destination
            .places()
            .for_each(|place| self.set(place, value, MaskBits::UNKNOWN));
    }

    /// Gives these registers a value in all their lanes, active or not. EXEC stays as it is.
    pub(super) fn overwrite(&mut self, places: &PlaceSet, value: ValueId) {
        for place in places.iter() {
            if place.is_scalar() && !(Place::EXEC..Place::FLAT_SCRATCH).contains(&place) {
                self.set(place, value, MaskBits::UNKNOWN);
            } else if let Some(column) = place
                .is_vector()
                .then(|| self.layout.column(place))
                .flatten()
            {
                self.state.set_vector(self.state.present, column, value);
                self.forget_lanes(place);
            }
        }
    }
}

/// The aperture whose base a special source gives.
#[inline]
fn aperture_of(operand: &Operand) -> Option<Aperture> {
    match operand.place.code()? {
        235 => Some(Aperture::Shared),
        230 | 231 | 237 => Some(Aperture::Private),
        _ => None,
    }
}
