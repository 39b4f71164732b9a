//! Where a memory instruction reads or writes.

use super::execute::Results;
use super::inputs::Inputs;
use super::machine::Machine;
use super::value::{Aperture, Base, Content, Expression, Kind, Offset, STACK_POINTER, ValueId};
use crate::operation::{Addressing, Binary, Direction, Operation, Transfer, Unit};
use crate::place::Place;
use crate::table::Field;
use crate::{ModifierKind, Operand, Wave};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Space {
    Lds,
    /// The private memory of one lane.
    Stack,
    /// A 64-bit address. Only a flat one can lead to LDS or to the stack.
    Global {
        is_flat: bool,
    },
    /// A buffer that is not known to be the stack.
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub space: Space,
    /// With none, an offset in LDS or on the stack counts from the start, and a global address is unknown.
    pub base: Option<Base>,
    /// Where the first byte can be.
    pub offset: Offset,
    /// From the first byte to the end of the last.
    pub bytes: u32,
    /// In LDS, the VGPR's value and what is added to it, where those are all that there is.
    pub parts: Option<(ValueId, i64)>,
    pub inputs: Inputs,
}

/// Where a pair of registers points. Only a flat address can lead into an aperture.
pub(crate) fn pointer(low: Content, high: Content, is_flat: bool) -> (Space, Option<Base>, Offset) {
    match (high, sum([low])) {
        (Content::Low(Base::Aperture(Aperture::Shared), Offset::ZERO), (base, offset))
            if is_flat =>
        {
            (Space::Lds, base, offset)
        }
        (Content::Low(Base::Aperture(Aperture::Private), Offset::ZERO), (base, offset))
            if is_flat =>
        {
            (Space::Stack, base, offset)
        }
        _ => match Content::pair(low, high) {
            Some((base, offset)) => (Space::Global { is_flat }, Some(base), offset),
            None => (Space::Global { is_flat }, None, Offset::ANY),
        },
    }
}

/// A sum of 32-bit parts, of which one may have a base.
pub(crate) fn sum(parts: impl IntoIterator<Item = Content>) -> (Option<Base>, Offset) {
    let all = parts.into_iter().reduce(|a, b| a.combine(Binary::Add, b));
    match all {
        None => (None, Offset::ZERO),
        Some(Content::Low(base, offset)) => (Some(base), offset),
        Some(Content::Number(bounds)) if bounds.max < 1 << 31 => (None, bounds.into()),
        Some(_) => (None, Offset::ANY),
    }
}

impl<'a> Machine<'a> {
    pub fn field(&self, field: Field) -> impl Iterator<Item = &'a Operand> + use<'a> {
        self.step.instruction.operands.iter().filter(move |it| {
            it.slot().field == field && !matches!(it.place, Place::OFF | Place::NULL)
        })
    }

    fn content(&mut self, operand: &Operand, dword: u8) -> Content {
        let value = self.source(operand, dword);
        self.pool[value].content
    }

    /// Kernels that are written in assembly cut the kernarg pointer to the 48 bits that an address has.
    fn high_half(&mut self, pair: &Operand) -> Content {
        let value = self.source(pair, 1);
        match self.pool[value].expression {
            Expression::Binary(Binary::And, whole, mask)
                if self.pool[whole].kind == Kind::Input
                    && self.pool.bounds(mask).constant() == Some(0xffff) =>
            {
                self.pool[whole].content
            }
            _ => self.pool[value].content,
        }
    }

    /// The address of a memory instruction. For one that loads to LDS, it is the address that is read.
    pub fn address(&mut self) -> Option<Address> {
        let instruction = &self.step.instruction;
        let Operation::Memory(transfer) = instruction.operation else {
            return None;
        };
        let (vector, scalar) = (
            self.field(Field::Address).next(),
            self.field(Field::Base).next(),
        );
        let mut address = Address {
            space: Space::Lds,
            base: None,
            offset: Offset::ANY,
            bytes: transfer.bytes.into(),
            parts: None,
            inputs: Inputs::NONE,
        };
        for operand in vector
            .into_iter()
            .chain(scalar)
            .chain(self.field(Field::Offset))
        {
            address.inputs = address.inputs | self.inputs(core::slice::from_ref(operand));
        }
        (address.base, address.offset) = match transfer.unit {
            Unit::Lds if !instruction.accesses_lds => return None,
            Unit::Lds => self.lds(transfer, vector, &mut address),
            Unit::Scratch | Unit::ScalarScratch => {
                address.space = Space::Stack;
                let parts = vector
                    .into_iter()
                    .chain(scalar)
                    .map(|it| self.content(it, 0));
                match sum(parts) {
                    _ if transfer.unit == Unit::ScalarScratch => (None, Offset::ANY),
                    other => other,
                }
            }
            Unit::Buffer if self.is_stack(scalar?) => {
                address.space = Space::Stack;
                self.buffer_stack(vector)
            }
            Unit::Buffer | Unit::ScalarBuffer => {
                address.space = Space::Buffer;
                (None, Offset::ANY)
            }
            Unit::Scalar | Unit::Flat | Unit::Global => {
                let (space, base, offset) = self.global(transfer, vector, scalar)?;
                address.space = space;
                (base, offset)
            }
        };
        let is_known = !instruction.has_unknown_modifier
            && instruction.modifier(ModifierKind::ScaleOffset).is_none();
        let constant = instruction.modifier(ModifierKind::Offset).unwrap_or(0);
        address.offset = match is_known && transfer.bytes > 0 {
            true => address.offset.plus(Offset::exactly(constant.into())),
            false => Offset::ANY,
        };
        Some(address)
    }

    fn lds(
        &mut self,
        transfer: Transfer,
        vector: Option<&Operand>,
        address: &mut Address,
    ) -> (Option<Base>, Offset) {
        let modifier = |kind| self.step.instruction.modifier(kind).unwrap_or(0) as u32;
        let added = match transfer.addressing {
            Addressing::Plain => 0,
            Addressing::Pair(stride) => {
                let [a, b] = [ModifierKind::Offset0, ModifierKind::Offset1]
                    .map(|it| modifier(it) * u32::from(stride) * address.bytes);
                address.bytes += a.abs_diff(b);
                a.min(b)
            }
            // A lane's own dword, or one counter, counted from M0.
            Addressing::Other if vector.is_none() && transfer.bytes > 0 => {
                let has_lanes = transfer.direction != Direction::Atomic;
                return (None, self.past_m0(if has_lanes { 4 } else { 0 }));
            }
            Addressing::Other => return (None, Offset::ANY),
        };
        let constant = i64::from(added + modifier(ModifierKind::Offset));
        address.parts = vector
            .filter(|_| !self.step.instruction.has_unknown_modifier)
            .map(|it| (self.source(it, 0), constant));
        let (base, offset) = sum(vector.map(|it| self.content(it, 0)));
        (base, offset.plus(Offset::exactly(added.into())))
    }

    /// M0 plus so many bytes for each earlier lane.
    fn past_m0(&mut self, stride: i64) -> Offset {
        let (m0, last_lane) = (self.register(Place::M0), (32 << self.layout.wave as u8) - 1);
        match self.pool.bounds(m0).unsigned() {
            (min, max @ ..0x4_0000) => {
                Offset::between(min.into(), i64::from(max) + stride * last_lane)
            }
            _ => Offset::ANY,
        }
    }

    /// The part of LDS that is accessed by an instruction of another unit, such as a load straight to LDS.
    pub fn lds_side(&mut self) -> Option<Address> {
        let instruction = &self.step.instruction;
        let transfer = match instruction.operation {
            _ if !instruction.accesses_lds => return None,
            Operation::Memory(transfer) if transfer.unit == Unit::Lds => return None,
            Operation::Memory(transfer) => {
                Some(transfer).filter(|it| it.bytes > 0 && !instruction.has_unknown_modifier)
            }
            _ => None,
        };
        let bytes = transfer.map_or(0, |it| u32::from(it.bytes));
        let constant = Offset::exactly(
            instruction
                .modifier(ModifierKind::Offset)
                .unwrap_or(0)
                .into(),
        );
        // From gfx12.5 a VGPR has each lane's address. Before, the lanes are a dword apart, or four for a wider load.
        let (base, offset) = match self.field(Field::Value).find(|it| it.place.is_vgpr()) {
            _ if transfer.is_none() => (None, Offset::ANY),
            Some(vector) => sum([self.content(vector, 0)]),
            None => (None, self.past_m0(if bytes > 4 { 16 } else { 4 })),
        };
        let inputs = self.inputs(&instruction.operands);
        Some(Address {
            space: Space::Lds,
            base,
            offset: offset.plus(constant),
            bytes,
            parts: None,
            inputs,
        })
    }

    /// What the address in a buffer instruction's resource counts from. Its high half shares a dword with the stride.
    pub fn buffer_base(&mut self) -> Option<Base> {
        let resource = self.field(Field::Base).next()?;
        sum([self.content(resource, 0)]).0
    }

    /// The private segment buffer is the first of the starting registers. A kernel adds its wave's offset to it.
    fn is_stack(&mut self, resource: &Operand) -> bool {
        let is_from_start = self
            .content(resource, 1)
            .as_high()
            .is_some_and(|(base, _)| base == Base::Start(Place(0)));
        is_from_start && self.source(resource, 3) == ValueId::at_start(Place(3))
    }

    /// The scalar offset counts the bytes of all the lanes, and the vector offset those of one.
    fn buffer_stack(&mut self, vector: Option<&Operand>) -> (Option<Base>, Offset) {
        let has = |kind| self.step.instruction.modifier(kind).is_some();
        if has(ModifierKind::Idxen) || has(ModifierKind::Addr64) {
            return (None, Offset::ANY);
        }
        let shift = if self.layout.wave == Wave::Wave32 {
            5
        } else {
            6
        };
        let of_wave = self
            .field(Field::Offset)
            .next()
            .map(|it| match self.content(it, 0) {
                Content::Low(base @ Base::Start(start), at) => {
                    let base = if start == STACK_POINTER {
                        Base::Frame
                    } else {
                        base
                    };
                    Content::Low(base, Offset::between(at.min >> shift, at.max >> shift))
                }
                other => other.combine(
                    Binary::ShiftRightSigned,
                    Content::Number(super::Bounds::exactly(shift)),
                ),
            });
        sum(of_wave
            .into_iter()
            .chain(vector.map(|it| self.content(it, 0))))
    }

    fn global(
        &mut self,
        transfer: Transfer,
        vector: Option<&Operand>,
        scalar: Option<&Operand>,
    ) -> Option<(Space, Option<Base>, Offset)> {
        let pair = scalar.or(vector)?;
        let (low, high) = (self.content(pair, 0), self.high_half(pair));
        let (space, base, mut offset) = pointer(low, high, transfer.unit == Unit::Flat);
        for part in scalar
            .and(vector)
            .into_iter()
            .chain(self.field(Field::Offset))
        {
            // Before gfx8, an offset that is no register counts dwords.
            let is_in_dwords = transfer.unit == Unit::Scalar
                && self.step.instruction.set.version().0 < 8
                && !part.place.is_register();
            let by = match (part.place, self.content(part, 0).bounds()) {
                (Place::IMMEDIATE, _) => Offset::exactly(part.number),
                (_, bounds) if bounds.min >= 0 && bounds.max < 1 << 31 => bounds.into(),
                _ => Offset::ANY,
            };
            offset =
                (0..if is_in_dwords { 4 } else { 1 }).fold(offset, |offset, _| offset.plus(by));
        }
        Some((space, base, offset))
    }

    /// A scalar load through a pointer that the function started with gives values that can be named.
    pub(super) fn load_arguments(
        &mut self,
        destination: &Operand,
        results: &mut Results,
    ) -> Option<()> {
        let Address {
            base: Some(Base::Start(pointer)),
            offset,
            ..
        } = self.address()?
        else {
            return None;
        };
        let first = u32::try_from(offset.constant()?)
            .ok()
            .filter(|it| it % 4 == 0 && *it < 1 << 24)?;
        for dword in 0..destination.count {
            let loaded = Content::Low(
                Base::Loaded(pointer, first + 4 * u32::from(dword)),
                Offset::ZERO,
            );
            results.set(destination, dword, self.pool.opaque(loaded, Inputs::NONE));
        }
        Some(())
    }

    /// The offset in the function's frame of a load or store of whole registers, and the first of them.
    pub(super) fn frame_slot(&mut self) -> Option<(i64, &'a Operand)> {
        let address = self.address().filter(|it| {
            it.space == Space::Stack
                && matches!(it.base, Some(Base::Frame | Base::Start(STACK_POINTER)))
        })?;
        let data = self
            .field(Field::Value)
            .find(|it| it.place.is_vector() && u32::from(it.count) * 4 == address.bytes)?;
        Some((address.offset.constant()?, data))
    }
}
