//! Watches the values go through a function, and notes what it needs.

use alloc::vec::Vec;

use super::arguments::ArgumentLoads;
use super::needs::{Fate, Needs, Span, flat_scratch};
use crate::constant::NumberType;
use crate::operation::{Binary, Control, Direction, Formula, Operation, Transfer, Unit};
use crate::place::Place;
use crate::program::{BlockId, Exit, Function, Site, Start};
use crate::table::Field;
use crate::values::{
    self, Address, Aperture, Base, Content, Expression, Inputs, Kind, Machine, Observer, Offset,
    Pool, Reads, STACK_POINTER, Space, ValueId, WorkItems,
};
use crate::{ModifierKind, Operand, Wave};

const MOST_IMAGE_ADDRESSES: u8 = 16;

/// An access to LDS whose range passes the size, and that its work-item ids may yet show to fit.
#[derive(Clone, Copy)]
struct Doubtful {
    value: ValueId,
    added: i64,
    guard: ValueId,
    offset: Offset,
    span: Span,
}

/// All that has been seen. A pass over a loop starts again from what was seen before the loop.
#[derive(Clone, Default)]
struct Seen {
    needs: Needs,
    loads: ArgumentLoads,
    moves_stack_pointer: Option<Site>,
}

pub(super) struct Collector<'a> {
    function: &'a Function,
    /// `None` for a function of the same cycle.
    needs_of: &'a dyn Fn(Start) -> Option<&'a Needs>,
    block: BlockId,
    is_repeat: bool,
    seen: Seen,
    doubtful: Vec<Doubtful>,
    /// The header of the outermost loop, with what was seen and how many were doubtful when it was entered.
    before_loop: Option<(BlockId, Seen, usize)>,
}

/// Whether an instruction needs a dword of a source to have a value. Compilers copy, spill and merge registers that have none.
pub(super) fn works_with(machine: &Machine, operand: &Operand, dword: u8) -> bool {
    let instruction = &machine.step.instruction;
    // The high half of an integer is often left undefined, where only low bits of the result matter.
    let is_whole =
        operand.slot().number_type == NumberType::F64 || operand.slot().field != Field::Value;
    match instruction.operation {
        _ if instruction.second.is_some() => !instruction
            .halves()
            .any(|(row, _)| matches!(row.operation(), Operation::Move | Operation::Select)),
        Operation::Move
        | Operation::PackedMove
        | Operation::Swap
        | Operation::Select
        | Operation::Blend => false,
        Operation::ReadLane
        | Operation::ReadFirstLane
        | Operation::WriteLane
        | Operation::IndexVgprs
        | Operation::IndexSgprs => false,
        Operation::Memory(_) | Operation::Send => is_whole || operand.count == 1,
        _ => {
            is_whole
                || operand.count == 1
                || dword == 0 && instruction.modifier(ModifierKind::OpSel).is_none()
        }
    }
}

impl<'a> Collector<'a> {
    pub fn new(function: &'a Function, needs_of: &'a dyn Fn(Start) -> Option<&'a Needs>) -> Self {
        Self {
            function,
            needs_of,
            block: 0,
            is_repeat: false,
            seen: Seen::default(),
            doubtful: Vec::new(),
            before_loop: None,
        }
    }

    fn site(&self, machine: &Machine) -> Site {
        self.function.site(self.block, machine.step)
    }

    /// Notes the inputs that these operands hold unmixed, and that the instruction works with.
    fn note_direct<'o>(
        &mut self,
        fate: Fate,
        machine: &mut Machine,
        operands: impl Iterator<Item = &'o Operand>,
    ) {
        for operand in operands.filter(|it| it.is_read()) {
            for (dword, place) in (0..).zip(operand.places()) {
                let id = machine.register(place);
                if machine.pool[id].kind == Kind::Input && works_with(machine, operand, dword) {
                    self.seen.needs.note(
                        fate,
                        machine.pool[id].inputs.lowest(),
                        self.site(machine),
                    );
                }
            }
        }
    }

    fn note_direct_reads(&mut self, machine: &mut Machine, direct: Inputs) {
        let instruction = &*machine.step.instruction;
        self.seen.needs.note(Fate::Read, direct, self.site(machine));
        let is_new = |fate| !direct.without(self.seen.needs.fate(fate).inputs).is_empty();
        let (is_unused, is_unscaled) = (is_new(Fate::Used), is_new(Fate::Scaled));
        if is_unused && !matches!(instruction.operation, Operation::Memory(_)) {
            self.note_direct(Fate::Used, machine, instruction.operands.iter());
        }
        let factors = match instruction.operation {
            Operation::Integer(Formula {
                first:
                    Binary::Multiply | Binary::Multiply24 | Binary::MultiplySigned24 | Binary::ShiftLeft,
                ..
            }) => 2,
            Operation::WideAdd(Binary::Multiply) => 2,
            Operation::ShiftAdd(_) => 1,
            _ => 0,
        };
        if is_unscaled {
            self.note_direct(
                Fate::Scaled,
                machine,
                instruction
                    .operands
                    .iter()
                    .filter(|it| it.is_read())
                    .take(factors),
            );
        }
    }

    fn access(&mut self, index: usize, machine: &mut Machine, transfer: Transfer, reads: &Reads) {
        let is_scalar = matches!(
            transfer.unit,
            Unit::Scalar | Unit::ScalarBuffer | Unit::ScalarScratch
        );
        let Some(address) = (is_scalar || machine.has_active_lanes())
            .then(|| machine.address())
            .flatten()
        else {
            return;
        };
        let (site, operands) = (self.site(machine), &machine.step.instruction.operands);
        let is_data = |it: &&Operand| it.slot().field == Field::Value;
        if !reads.direct.is_empty() {
            // What goes on the stack may only be a spill.
            self.note_direct(
                Fate::Used,
                machine,
                operands
                    .iter()
                    .filter(|it| !is_data(it) || address.space != Space::Stack),
            );
            let base = operands.iter().filter(|it| it.slot().field == Field::Base);
            match transfer.unit {
                Unit::Buffer | Unit::ScalarBuffer => {
                    self.note_direct(Fate::Resource, machine, base)
                }
                Unit::Scalar | Unit::Global => self.note_direct(Fate::Address, machine, base),
                _ => {}
            }
        }
        self.seen.needs.note(Fate::Matters, address.inputs, site);
        if transfer.direction != Direction::Load {
            let stored = operands
                .iter()
                .filter(is_data)
                .fold(Inputs::NONE, |all, it| {
                    all | machine.inputs(core::slice::from_ref(it))
                });
            self.seen.needs.note(
                if address.space == Space::Stack {
                    Fate::Kept
                } else {
                    Fate::Matters
                },
                stored,
                site,
            );
            self.seen.needs.note(Fate::Lost, stored, site);
        }
        let is_private = address.space == Space::Stack
            || address
                .inputs
                .intersects(Inputs::of_aperture(Aperture::Private));
        if is_private && matches!(transfer.unit, Unit::Flat | Unit::Scratch) {
            self.use_flat_scratch(machine, site);
        }
        match address.space {
            Space::Stack => self
                .seen
                .needs
                .note(Fate::StackAddress, address.inputs, site),
            // It may be the private segment buffer after a spill.
            Space::Buffer
                if machine
                    .field(Field::Base)
                    .next()
                    .is_some_and(|it| is_from_s3(machine, it)) =>
            {
                self.seen
                    .needs
                    .add_unbounded(Space::Stack, Inputs::NONE, site, 1);
            }
            _ => {}
        }
        if !self
            .seen
            .loads
            .add(self.block, index, transfer, &address, site)
        {
            self.add(machine, address, site);
        }
    }

    /// Before gfx10 an image access names only the first register of its address, and takes as many as the image needs.
    fn send(&mut self, machine: &mut Machine, reads: &Reads) {
        let site = self.site(machine);
        self.seen.needs.note(Fate::Matters, reads.inputs[0], site);
        let address = machine
            .field(Field::Address)
            .filter(|_| self.function.set.version().0 < 10);
        for place in
            address.flat_map(|first| (1..MOST_IMAGE_ADDRESSES).map(|it| first.place.plus(it)))
        {
            let value = machine.register(place);
            self.seen
                .needs
                .note(Fate::Kept, machine.pool[value].inputs, site);
        }
    }

    /// Before flat scratch was architected, the code has to set it up.
    fn use_flat_scratch(&mut self, machine: &mut Machine, site: Site) {
        for place in flat_scratch()
            .into_iter()
            .filter(|_| !self.function.set.has_architected_flat_scratch())
        {
            let id = machine.register(place);
            self.seen
                .needs
                .note(Fate::Matters, machine.pool[id].inputs, site);
            if machine.pool[id].kind == Kind::Input {
                self.seen
                    .needs
                    .note(Fate::Used, machine.pool[id].inputs, site);
            }
        }
    }

    fn add(&mut self, machine: &Machine, address: Address, site: Site) {
        let (mut span, offset) = (Span::of(address.bytes, site), address.offset);
        // A later turn of a loop may run with no lane active.
        span.least.take_if(|_| self.is_repeat);
        let is_within = offset.min >= 0
            && offset.max + i64::from(address.bytes) <= self.function.start.lds_bytes.into();
        match address.parts {
            Some((value, added))
                if !is_within
                    && address.base.is_none()
                    && WorkItems::may_bound(machine.pool, value) =>
            {
                self.doubtful.push(Doubtful {
                    value,
                    added,
                    guard: machine.guard(),
                    offset,
                    span,
                });
            }
            _ => self
                .seen
                .needs
                .add(address.space, (address.base, offset), span, address.inputs),
        }
    }

    /// Tries the doubtful accesses on each work-item, from the highest, for as long as all of LDS may yet be bounded.
    fn settle_doubtful(&mut self, pool: &Pool) {
        let start = self.function.start;
        let make = |sizes| WorkItems::new(sizes, self.function.set.packs_work_item_ids());
        let mut work_items = start
            .work_items
            .filter(|_| !self.doubtful.is_empty())
            .and_then(make);
        self.doubtful
            .sort_by_key(|it| core::cmp::Reverse(it.offset.max));
        let (needs, mut enough) = (&mut self.seen.needs, i64::from(start.lds_bytes));
        for Doubtful {
            value,
            added,
            guard,
            mut offset,
            span,
        } in self.doubtful.drain(..)
        {
            let is_open = needs.unbounded_lds.is_none()
                && (offset.min < 0 || offset.max + span.most.0 > enough);
            if let Some(work_items) = work_items.as_mut().filter(|_| is_open) {
                let Some(bounds) = work_items.bounds(pool, value, guard) else {
                    continue;
                };
                offset = values::sum([Content::Number(bounds)])
                    .1
                    .plus(Offset::exactly(added));
                enough = enough.max(offset.max + span.most.0);
            }
            needs.add(
                Space::Lds,
                (None, if offset.min < 0 { Offset::ANY } else { offset }),
                span,
                Inputs::NONE,
            );
        }
    }

    pub fn finish(mut self, pool: &Pool) -> Needs {
        self.settle_doubtful(pool);
        let Seen {
            mut needs,
            loads,
            moves_stack_pointer,
        } = self.seen;
        loads.add_to(&mut needs, self.function);
        let is_stack_pointer = needs
            .fate(Fate::StackAddress)
            .inputs
            .intersects(stack_pointer());
        needs.alloca = needs
            .alloca
            .or(moves_stack_pointer.filter(|_| is_stack_pointer));
        needs
    }
}

fn stack_pointer() -> Inputs {
    Inputs::STACK_POINTER | Inputs::of(STACK_POINTER)
}

fn is_from_s3(machine: &mut Machine, resource: &Operand) -> bool {
    let last = machine.source(resource, 3);
    machine.pool[last].inputs.intersects(Inputs::of(Place(3)))
}

impl Observer for Collector<'_> {
    fn enter(&mut self, block: BlockId) {
        (self.block, self.is_repeat) = (block, false);
        match &self.before_loop {
            Some((header, seen, doubtful)) if *header == block => {
                self.seen.clone_from(seen);
                self.doubtful.truncate(*doubtful);
            }
            _ if self.function.graph.loops.outermost_header(block) == Some(block) => {
                self.before_loop = Some((block, self.seen.clone(), self.doubtful.len()));
            }
            _ => {}
        }
    }

    fn repeat(&mut self) {
        self.is_repeat = true;
    }

    #[inline]
    fn observe_reads(&mut self, index: usize, machine: &mut Machine, reads: &Reads) {
        let instruction = &*machine.step.instruction;
        if !reads.direct.is_empty() {
            self.note_direct_reads(machine, reads.direct);
        }
        if reads.has_argument {
            self.seen.loads.note_reads(machine);
        }
        match instruction.operation {
            Operation::Memory(transfer) => self.access(index, machine, transfer, reads),
            Operation::Control(Control::Branch(_) | Control::SetPc | Control::SwapPc) => {
                self.seen
                    .needs
                    .note(Fate::Matters, reads.inputs[0], self.site(machine));
            }
            Operation::Send => self.send(machine, reads),
            _ if instruction.footprint.writes_exec => {
                self.seen
                    .needs
                    .note(Fate::Matters, reads.inputs[0], self.site(machine))
            }
            _ => {}
        }
        if instruction.accesses_lds
            && let Some(address) = machine.lds_side()
        {
            self.seen
                .needs
                .note(Fate::Matters, address.inputs, self.site(machine));
            self.add(machine, address, self.site(machine));
        }
    }

    #[inline]
    fn executed(&mut self, machine: &mut Machine, reads: &Reads) {
        let (instruction, moves_stack) = (
            &machine.step.instruction,
            reads.inputs[0].intersects(stack_pointer()),
        );
        if reads.direct.is_empty() && !moves_stack {
            return;
        }
        let Some(destination) = instruction
            .operands
            .first()
            .filter(|it| it.is_written() && it.place.is_register())
        else {
            return;
        };
        let id = machine.register(destination.place);
        let value = machine.pool[id];
        // It took an id out of a register that packs several.
        if value.kind == Kind::Input {
            self.seen
                .needs
                .note(Fate::Read, value.inputs, self.site(machine));
        }
        let is_variable = |it| machine.pool.bounds(it).constant().is_none();
        let adds_variable = match value.expression {
            Expression::Binary(Binary::Add, a, b) => [a, b]
                .into_iter()
                .any(|it| is_variable(it) && !machine.pool[it].inputs.intersects(stack_pointer())),
            _ => instruction.operation == Operation::ReadFirstLane && value.content == Content::ANY,
        };
        if moves_stack && destination.place == STACK_POINTER && adds_variable {
            self.seen.moves_stack_pointer =
                self.seen.moves_stack_pointer.or(Some(self.site(machine)));
        }
    }

    fn call(&mut self, callee: Start, machine: &mut Machine) {
        let Some(theirs) = (self.needs_of)(callee) else {
            return;
        };
        let own = &mut self.seen.needs;
        own.absorb_unplaced(theirs);
        // Other paths may join a tail's with the register written, so no use there is sure.
        let is_tail = matches!(self.function.blocks[self.block].exit, Exit::Tail(_));
        for fate in Fate::ALL
            .into_iter()
            .filter(|&it| !is_tail || it != Fate::Used)
        {
            for &(inputs, site) in &theirs.fate(fate).sites {
                let (all, direct) = machine.passed(inputs);
                own.note(fate, if fate.is_direct() { direct } else { all }, site);
            }
        }
        let mut private = theirs
            .fate(Fate::LostFlat)
            .sites
            .iter()
            .find(|it| {
                machine
                    .passed(it.0)
                    .0
                    .intersects(Inputs::of_aperture(Aperture::Private))
            })
            .map(|it| it.1);
        for (&(space, base), &span) in &theirs.spans {
            let (space, address, inputs) = in_caller(machine, space, base);
            own.add(space, address, span, inputs);
            private = private.or(inputs
                .intersects(Inputs::of_aperture(Aperture::Private))
                .then_some(span.most.1));
        }
        private.inspect(|&site| self.use_flat_scratch(machine, site));
    }
}

/// Where the base of a called function's accesses lies for its caller, and what it was made from.
fn in_caller(
    machine: &mut Machine,
    space: Space,
    base: Option<Base>,
) -> (Space, (Option<Base>, Offset), Inputs) {
    let wave = machine.function.start.site.wave;
    let mut value = |place| {
        let id = machine.register(place);
        machine.pool[id]
    };
    match (space, base) {
        (Space::Global { is_flat }, Some(Base::Start(first))) => {
            let (low, high) = (value(first), value(first.plus(1u8)));
            let (space, base, offset) = values::pointer(low.content, high.content, is_flat);
            (space, (base, offset), low.inputs | high.inputs)
        }
        (_, Some(Base::Start(place))) => (
            space,
            values::sum([value(place).content]),
            value(place).inputs,
        ),
        (_, Some(Base::Frame)) => {
            let shift = Content::Number(values::Bounds::exactly(if wave == Wave::Wave32 {
                5
            } else {
                6
            }));
            (
                space,
                values::sum([value(STACK_POINTER)
                    .content
                    .combine(Binary::ShiftRight, shift)]),
                Inputs::NONE,
            )
        }
        _ => (space, (base, Offset::ZERO), Inputs::NONE),
    }
}
