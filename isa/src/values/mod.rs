//! What the registers hold: constants, ranges, and offsets from what a function started with.
//!
//! Two things are taken on trust, as the calling convention has them: a call leaves EXEC as it was, and nothing writes over the
//! registers that a prologue has saved on the stack.

mod address;
mod arithmetic;
mod bounds;
mod conditions;
mod exec;
mod execute;
mod inputs;
mod layout;
mod machine;
mod masks;
mod pool;
mod side_effects;
mod state;
mod value;
mod work_items;

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

pub(crate) use self::address::{Address, Space, pointer, sum};
pub(crate) use self::bounds::Bounds;
pub(crate) use self::inputs::Inputs;
use self::layout::Layout;
pub(crate) use self::machine::{Machine, Reads};
pub(crate) use self::pool::Pool;
use self::state::State;
pub(crate) use self::value::{
    Aperture, Base, Content, Expression, Kind, Offset, STACK_POINTER, Value, ValueId,
};
pub(crate) use self::work_items::WorkItems;
use crate::Operand;
use crate::dataflow::{self, Analysis, Direction, LimitReached, Meeting};
use crate::operation::{self, Binary, Condition, Control, Operation};
use crate::place::Place;
use crate::place_set::PlaceSet;
use crate::program::{BlockId, Exit, Function, Site, Start};

/// From this pass over a loop on, all that the loop writes is given up. A shift register would take a pass for each place.
const LAST_EXACT_PASS: usize = 8;
/// A loop of one block is followed turn by turn while its branch is decided, for so many turns or instructions.
const MOST_TURNS: usize = 32;
const MOST_REPEATED_STEPS: usize = 1024;

/// What a function does to its caller's registers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effect {
    /// Those that it may return with another value in.
    pub changed: PlaceSet,
    /// For those of them that may come back with something made from its inputs, which inputs.
    pub results: BTreeMap<Place, Inputs>,
    /// The pair whose first value it returns to, with a jump that does so.
    pub returns_by: Option<(Place, Site)>,
}

impl Effect {
    /// What the calling convention lets a function change. It keeps the SGPRs from s32, and the upper half of each 16 VGPRs from v40.
    pub fn of_unknown_function() -> Self {
        let mut changed = PlaceSet::ALL.without(&PlaceSet::between(Place(32)..Place::VCC));
        (40..256)
            .filter(|vgpr| vgpr % 16 >= 8)
            .for_each(|vgpr: u16| changed.remove(Place::VGPRS.plus(vgpr)));
        Self {
            changed,
            ..Self::default()
        }
    }
}

/// Where a call, a jump through registers, or the return of a tail leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Code(i64),
    /// The address that this pair started with.
    Start(Place),
    Unknown,
}

/// What the values say of a function's ways out.
#[derive(Debug)]
pub(crate) struct Outcome {
    /// For each block that has an exit.
    pub targets: Vec<Option<Target>>,
    /// Without the pair that it returns by.
    pub effect: Effect,
}

/// Is shown each instruction with the state before it. In a loop it sees each several times, and the last counts.
pub(crate) trait Observer {
    fn observe(&mut self, _index: usize, _machine: &mut Machine) {}

    /// The same with what the instruction reads, which the analysis has to work out anyway.
    fn observe_reads(&mut self, index: usize, machine: &mut Machine, _reads: &Reads) {
        self.observe(index, machine);
    }

    /// The state after the instruction.
    fn executed(&mut self, _machine: &mut Machine, _reads: &Reads) {}

    fn enter(&mut self, _block: BlockId) {}

    /// The block runs again with other values. What was seen since it was entered counts too.
    fn repeat(&mut self) {}

    /// The state in which a known function, or a tail, is entered.
    fn call(&mut self, _callee: Start, _machine: &mut Machine) {}
}

impl Observer for () {}

struct Values<'a, O> {
    function: &'a Function,
    layout: &'a Layout,
    pool: &'a mut Pool,
    /// For a function that is not known, it is given `None`.
    effect_of: &'a dyn Fn(Option<Start>) -> &'a Effect,
    observer: &'a mut O,
    /// The frame offset of each column for a saved register.
    saves: Vec<i64>,
    /// What the loop that is being given up writes, with its first block.
    written_in_loop: Option<(BlockId, PlaceSet)>,
    /// Whether the last block was a loop that was followed to its end.
    has_left_loop: bool,
    outcome: Outcome,
}

/// Follows the values through a function.
pub(crate) fn analyse<'a>(
    function: &Function,
    pool: &mut Pool,
    effect_of: &dyn Fn(Option<Start>) -> &'a Effect,
    observer: &mut impl Observer,
) -> Result<Outcome, LimitReached> {
    pool.trim();
    let outcome = Outcome {
        targets: vec![None; function.blocks.len()],
        effect: Effect::default(),
    };
    let (layout, effect_of) = (&Layout::of(function), &|start| effect_of(start));
    let mut values = Values {
        function,
        layout,
        pool,
        effect_of,
        observer,
        saves: Vec::new(),
        written_in_loop: None,
        has_left_loop: false,
        outcome,
    };
    dataflow::solve(&function.graph, function.steps.len(), &mut values)?;
    Ok(values.outcome)
}

fn target(low: Content, high: Content) -> Target {
    match Content::pair(low, high).and_then(|(base, offset)| Some((base, offset.constant()?))) {
        Some((Base::Code, offset)) => Target::Code(offset),
        Some((Base::Start(pair), 0)) => Target::Start(pair),
        _ => Target::Unknown,
    }
}

impl<O: Observer> Values<'_, O> {
    /// The ids of a compute kernel's work-items: in a VGPR each, or all in v0.
    fn set_work_item_ids(&mut self, state: &mut State, sizes: [u16; 3]) {
        let highest = sizes.map(|size| Bounds::between(0, i64::from(size.max(1)) - 1));
        let pack = |all: Bounds, id: Bounds| {
            all.combine(Binary::ShiftLeft, Bounds::exactly(10))
                .combine(Binary::Or, id)
        };
        let registers = match self.function.set.packs_work_item_ids() {
            true => [highest.into_iter().rev().reduce(pack), None, None],
            false => [0, 1, 2].map(|dimension| {
                Some(highest[dimension]).filter(|_| dimension == 0 || sizes[dimension] > 1)
            }),
        };
        for (column, bounds) in registers
            .into_iter()
            .enumerate()
            .filter_map(|(column, it)| Some((column, it?)))
        {
            let start = self.pool[ValueId::at_start(Place::VGPRS.plus(column as u8))];
            let id = self.pool.intern(Value {
                content: Content::Number(bounds),
                ..start
            });
            state.set_vector(0b01, column, id);
            state.set_vector(0b10, column, self.pool.unknown(start.inputs));
        }
    }

    /// Keeps what a prologue saves on the stack, for each partition by itself, and gives it back to the epilogue.
    fn save_or_restore(
        saves: &mut Vec<i64>,
        machine: &mut Machine,
        (offset, data): (i64, &Operand),
    ) {
        for (offset, place) in (offset..).step_by(4).zip(data.places()) {
            let is_new = data.is_read()
                && machine.register(place) == ValueId::at_start(place)
                && !saves.contains(&offset);
            if is_new && saves.len() < machine.layout.saves {
                saves.push(offset);
            }
            let (Some(save), Some(register)) = (
                saves.iter().position(|&it| it == offset),
                machine.layout.column(place),
            ) else {
                continue;
            };
            let save = machine.layout.first_save() + save;
            let (from, to) = if data.is_read() {
                (register, save)
            } else {
                (save, register)
            };
            for partition in masks::each(machine.state.active) {
                machine
                    .state
                    .set_vector(1 << partition, to, machine.state.cell(partition, from));
            }
        }
    }

    fn note_return(&mut self, state: &State) {
        let effect = &mut self.outcome.effect;
        let mut note = |place: Place, value: &Value| {
            effect.changed.insert(place);
            if !value.inputs.is_empty() {
                let inputs = effect.results.entry(place).or_default();
                *inputs = *inputs | value.inputs;
            }
        };
        for (place, &value) in (0..Place::SCALARS_END.0).map(Place).zip(&state.scalars) {
            if self.pool[value].content != self.pool[ValueId::at_start(place)].content {
                note(place, &self.pool[value]);
            }
        }
        for (column, place) in self.layout.vectors().enumerate() {
            if masks::each(state.present)
                .any(|it| state.cell(it, column) != ValueId::at_start(place))
            {
                let value = state.vector(state.active, column, self.pool);
                note(place, &self.pool[value]);
            }
        }
    }

    fn apply(&mut self, callee: Option<Start>, block: BlockId, state: &mut State) {
        let effect = (self.effect_of)(callee);
        let mut unfollowed = effect.changed.intersection(&PlaceSet::VECTORS);
        self.layout
            .vectors()
            .for_each(|place| unfollowed.remove(place));
        self.outcome.effect.changed.absorb(&unfollowed);
        let Some(step) = self
            .function
            .steps_of(block)
            .last()
            .or(self.function.steps.first())
        else {
            return;
        };
        let mut machine = Machine {
            pool: self.pool,
            state,
            layout: self.layout,
            function: self.function,
            step,
        };
        callee.inspect(|&callee| self.observer.call(callee, &mut machine));
        let results = Vec::from_iter(
            effect
                .results
                .iter()
                .map(|(&place, &inputs)| (place, machine.passed(inputs).0)),
        );
        machine.overwrite(&effect.changed, ValueId::UNKNOWN);
        for (place, inputs) in results
            .into_iter()
            .filter(|it| it.0.0 / 2 != Place::EXEC.0 / 2)
        {
            let value = machine.pool.unknown(inputs);
            machine.set(place, value, masks::MaskBits::UNKNOWN);
        }
    }

    fn pair(&self, state: &State, pair: Option<Place>) -> Target {
        let half = |place: Place| self.pool[state.scalars[usize::from(place.0)]].content;
        pair.filter(|it| it.plus(1u8).is_scalar())
            .map_or(Target::Unknown, |it| target(half(it), half(it.plus(1u8))))
    }

    /// Carries the state through a block's instructions, and tells where a jump through registers leads.
    fn run(&mut self, block: BlockId, state: &mut State) -> Option<Target> {
        let (steps, mut leads_to) = (self.function.blocks[block].steps.clone(), None);
        for (index, step) in steps.zip(self.function.steps_of(block)) {
            let operation = step.instruction.operation;
            if let Operation::Control(control @ (Control::SetPc | Control::SwapPc)) = operation {
                let pair = step
                    .instruction
                    .operands
                    .get(usize::from(control == Control::SwapPc));
                leads_to = Some(self.pair(state, pair.map(|it| it.place)));
            }
            let mut machine = Machine {
                pool: self.pool,
                state,
                layout: self.layout,
                function: self.function,
                step,
            };
            let reads = machine.reads();
            self.observer.observe_reads(index, &mut machine, &reads);
            let may_save = self.layout.saves > 0
                && matches!(operation, Operation::Memory(it) if it.direction != operation::Direction::Atomic);
            let slot = may_save.then(|| machine.frame_slot()).flatten();
            machine.execute(&reads);
            self.observer.executed(&mut machine, &reads);
            slot.inspect(|&slot| Self::save_or_restore(&mut self.saves, &mut machine, slot));
        }
        state.gather_active(self.function.last_site(block).offset, self.pool);
        leads_to
    }

    /// Whether a block that branches to itself does so in this state, if that is known.
    fn repeats(&self, block: BlockId, state: &State) -> Option<bool> {
        self.function.blocks[block]
            .taken
            .filter(|&to| to == block)?;
        match self.function.steps_of(block).last()?.instruction.operation {
            Operation::Control(Control::Branch(Condition::SccSet)) => state.scc(self.pool),
            Operation::Control(Control::Branch(Condition::SccClear)) => {
                Some(!state.scc(self.pool)?)
            }
            _ => None,
        }
    }

    /// Makes all that the loop writes unknown in `state`.
    fn give_up(&mut self, blocks: &[BlockId], state: &mut State) {
        let function = self.function;
        if self
            .written_in_loop
            .is_none_or(|(first, _)| first != blocks[0])
        {
            let operands = blocks
                .iter()
                .flat_map(|&it| function.steps_of(it))
                .flat_map(|it| it.instruction.operands());
            let mut written = PlaceSet::NONE;
            operands
                .filter(|it| it.is_written())
                .for_each(|it| written.insert_operand(it));
            self.written_in_loop = Some((blocks[0], written));
        }
        if let (Some((_, written)), Some(step)) = (&self.written_in_loop, function.steps.first()) {
            let all = self.pool.unknown(state.inputs(self.pool));
            Machine {
                pool: self.pool,
                state,
                layout: self.layout,
                function: self.function,
                step,
            }
            .overwrite(written, all);
        }
    }
}

impl<O: Observer> Analysis for Values<'_, O> {
    type State = State;
    const DIRECTION: Direction = Direction::Forward;

    fn start(&mut self) -> State {
        let mut state = State::at_start(self.layout);
        self.function
            .start
            .work_items
            .inspect(|&sizes| self.set_work_item_ids(&mut state, sizes));
        state
    }

    fn transfer(&mut self, block: BlockId, state: &mut State) {
        let (steps, exit) = (
            self.function.steps_of(block).len(),
            self.function.blocks[block].exit,
        );
        self.observer.enter(block);
        let mut leads_to = self.run(block, state);
        for _ in 1..MOST_TURNS.min(MOST_REPEATED_STEPS / steps.max(1)) {
            if self.repeats(block, state) != Some(true) {
                break;
            }
            self.observer.repeat();
            self.run(block, state);
        }
        self.has_left_loop = self.repeats(block, state) == Some(false);
        match exit {
            Exit::Call(callee) => self.apply(callee, block, state),
            Exit::Tail(tail) => {
                let effect = (self.effect_of)(Some(tail));
                leads_to = effect
                    .returns_by
                    .map(|(pair, _)| self.pair(state, Some(pair)));
                self.apply(Some(tail), block, state);
            }
            Exit::IndirectJump(_) | Exit::None => {}
        }
        if matches!(
            (exit, leads_to),
            (Exit::Tail(_) | Exit::IndirectJump(None), Some(_))
        ) {
            self.note_return(state);
        }
        self.outcome.targets[block] = leads_to;
    }

    fn follow(&mut self, from: BlockId, to: BlockId, state: &mut State) -> bool {
        let last = self
            .function
            .steps_of(from)
            .last()
            .map(|it| it.instruction.operation);
        let is_taken = self.function.blocks[from].taken == Some(to);
        let has_two_ways = self
            .function
            .graph
            .successors
            .of(from)
            .iter()
            .any(|&other| other != to);
        if let Some(Operation::Control(Control::Branch(
            condition @ (Condition::NoLaneActive | Condition::AnyLaneActive),
        ))) = last
            && has_two_ways
        {
            state.assume_any_lane_active(is_taken == (condition == Condition::AnyLaneActive));
        }
        from != to || !self.has_left_loop
    }

    fn join(&mut self, into: &mut State, other: &State, meeting: Meeting) -> bool {
        match meeting {
            Meeting::Paths => into.join(other, self.pool, Pool::join),
            Meeting::Loop(pass, blocks) => {
                let has_changed =
                    into.join(other, self.pool, |pool, a, b| pool.widen(a, b, pass == 0));
                if has_changed && pass >= LAST_EXACT_PASS {
                    self.give_up(blocks, into);
                }
                has_changed
            }
        }
    }

    fn state_bytes(&self) -> usize {
        self.layout.state_bytes()
    }
}
