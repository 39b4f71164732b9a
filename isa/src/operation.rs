//! What an instruction does, as far as following the code and its integer values needs to know.
//!
//! `build/operations.rs` gives each mnemonic its operation.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// Its results are not followed.
    Other,

    /// Copies a source of any width.
    Move,
    /// `v_pk_mov_b32`, which takes a register from each of two pairs.
    PackedMove,
    Swap,
    /// The first source if SCC is set, or for a vector instruction the second where the lane's bit is.
    Select,
    /// Combines two sources, and then the result with a third.
    Integer(Formula),
    /// An addition or subtraction that may have a carry on either side. SCC is its carry, and not its overflow.
    Carrying(Binary, Order),
    /// An operation on a 64-bit source. A shift's amount has 32 bits.
    Wide(Binary, Order),
    /// Combines two sources, and adds a third of 64 bits.
    WideAdd(Binary),
    /// Shifts the first source left by so many bits, and adds the second.
    ShiftAdd(u8),
    /// A function of two bits, applied to each bit of the sources.
    Bitwise(TruthTable),
    /// The same on the source and EXEC, into EXEC. The destination gets the old EXEC.
    SaveExec(TruthTable),
    /// The same, where the destination gets the new EXEC.
    WriteExec(TruthTable),
    /// `s_bfe`, whose second source has the offset and the width.
    ExtractField(Binary),
    /// Keeps so many low bits, and repeats the highest.
    SignExtend(u8),
    /// Adds up to 32 to the second source, as `v_mbcnt` and `v_bcnt` do.
    AddCount(Counted),
    /// With the relation, if it is between integers of 32 bits.
    Compare(Option<Relation>),
    ReadLane,
    ReadFirstLane,
    WriteLane,
    Memory(Transfer),
    /// Sends its sources out of the wave by other means, as an image access, an export or a message does.
    Send,
    /// Takes some bits of one source and some of another, so that either may be left undefined.
    Blend,
    /// With whether it sets up or joins a named barrier.
    Barrier(bool),
    GetRegister,

    GetPc,
    SetVgprMsb,
    SetRegister,
    /// Reads or writes VGPRs by an index.
    IndexVgprs,
    /// Has the vector instructions after it do so.
    StartIndexing,
    StopIndexing,
    IndexSgprs,
    /// May never come back.
    Trap,
    Control(Control),
    /// In assembly, a statement that is not understood.
    Unread,
    /// In assembly, a branch or call that names no label of the text.
    UnknownTarget,
}

impl Operation {
    /// Whether it changes more than whole registers that its operands name.
    pub fn writes_unnamed_registers(self) -> bool {
        use Operation::*;
        matches!(
            self,
            WriteLane
                | SetRegister
                | IndexVgprs
                | StartIndexing
                | StopIndexing
                | IndexSgprs
                | Unread
                | UnknownTarget
        )
    }
}

/// The instructions that end a basic block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    End,
    /// `s_code_end`, which fills the space behind a function.
    Padding,
    Jump,
    Branch(Condition),
    Call,
    SetPc,
    SwapPc,
    AddPc,
    /// Goes on at an address that is never followed.
    ComputedJump,
}

/// When a branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    SccClear,
    SccSet,
    NoLaneActive,
    AnyLaneActive,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Formula {
    pub first: Binary,
    pub order: Order,
    pub second: Option<Binary>,
    /// Whether it works on the low 16 bits.
    pub is_short: bool,
}

/// Instructions with `rev` in their names take their sources the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Plain,
    Reversed,
}

/// An operation on two integers of 32 bits. A shift takes five bits of its amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    MultiplyHigh,
    /// On the low 24 bits of each.
    Multiply24,
    MultiplySigned24,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Minimum,
    Maximum,
    MinimumSigned,
    MaximumSigned,
    /// Keeps as many low bits as five bits of the second say.
    LowBits,
    /// The same, and repeats the highest of them.
    LowBitsSigned,
}

/// Bit `2 * a + b` is the result for the bits `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TruthTable(pub u8);

impl TruthTable {
    pub const AND: Self = Self(0b1000);
    pub const OR: Self = Self(0b1110);
    pub const XOR: Self = Self(0b0110);
    pub const AND_NOT: Self = Self(0b0100);
    pub const OR_NOT: Self = Self(0b1101);
    pub const NOT_AND: Self = Self(0b0010);
    pub const NOT_OR: Self = Self(0b1011);
    pub const NAND: Self = Self(0b0111);
    pub const NOR: Self = Self(0b0001);
    pub const XNOR: Self = Self(0b1001);
    pub const NOT: Self = Self(0b0011);

    pub fn of(self, a: bool, b: bool) -> bool {
        self.0 >> (2 * u8::from(a) + u8::from(b)) & 1 == 1
    }
}

/// The set bits of the first source that are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counted {
    All,
    /// Those that stand for earlier lanes, among the lanes 0 to 31.
    LowLanes,
    /// The same among the lanes 32 to 63.
    HighLanes,
}

/// The outcomes of a comparison that make it true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Relation {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub is_signed: bool,
}

impl Relation {
    pub fn negated(self) -> Self {
        Self {
            less: !self.less,
            equal: !self.equal,
            greater: !self.greater,
            ..self
        }
    }
}

/// A memory instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transfer {
    pub unit: Unit,
    pub direction: Direction,
    /// For each address. 0 if the mnemonic does not say.
    pub bytes: u8,
    pub addressing: Addressing,
    /// Whether a short load clears the rest of its register.
    pub is_zero_extended: bool,
}

/// The family of instructions, which says what its address means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Scalar,
    ScalarBuffer,
    ScalarScratch,
    Lds,
    Buffer,
    Flat,
    Global,
    Scratch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Load,
    Store,
    Atomic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Addressing {
    /// The registers and the offset, added.
    Plain,
    /// Two addresses, whose offsets count so many elements.
    Pair(u8),
    /// The lane's number counts too, or the address comes from elsewhere.
    Other,
}
