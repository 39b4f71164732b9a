//! What a log says went wrong. It holds numbers and names of code, and never the log's own words or paths.

mod status;
mod stop;

use alloc::string::String;

pub use self::status::{Cause, Status};
pub use self::stop::{Access, AccessKind, Miss, PAGE_BYTES, Pointer, Precision, Stop};

/// One failure, from all that a log gives of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Crash {
    /// The number of an HSA [`Status`].
    pub status: Option<u32>,
    /// Who gave that status, where the text shows it.
    pub reporter: Option<Reporter>,
    pub event: Option<Event>,
    pub fault: MemoryFault,
    /// A size that a compiler or a runtime refused.
    pub excess: Option<Excess>,
    pub counter: ProgramCounter,
    /// The offset in its file of the code object that was running.
    pub object_offset: Option<u64>,
    /// That code object's size.
    pub object_size: Option<u64>,
    /// Where the counter leads in the kernel's code, once that has been read.
    pub stop: Option<Result<Stop, Miss>>,
}

/// The two parts of the runtime give the same numbers for different causes. Links keep this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Reporter {
    Queue,
    Loader,
}

/// What happened to the waves. Links keep this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    MemoryFault,
    /// An address lay outside all that can be mapped.
    AddressError,
    IllegalInstruction,
    /// A failed assertion, an abort or a trap instruction.
    Trap,
    /// An arithmetic exception that the descriptor enables.
    Arithmetic,
    /// The memory itself failed.
    Ecc,
    /// The runtime printed the packet that a queue was stuck at, and no cause.
    Hang,
}

/// What is known of the access behind a memory fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MemoryFault {
    /// Mostly that of its page.
    pub address: Option<u64>,
    pub is_write: Option<bool>,
    /// Whether the page was there, and did not allow the access.
    pub is_mapped: Option<bool>,
    pub client: Option<Client>,
}

/// The part of the GPU that made an access. Links keep this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Client {
    VectorMemory,
    ScalarMemory,
    InstructionFetch,
    CommandProcessor,
    CopyEngine,
    /// Some part that runs no kernel.
    Other,
}

/// More was asked for than is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Excess {
    pub resource: Resource,
    pub needed: Option<u64>,
    pub limit: Option<u64>,
}

/// What an [`Excess`] is of, and who refused it. Links keep this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Resource {
    Stack,
    Lds,
    Sgprs,
    /// HIP refused a work-group past the kernel's bound.
    LaunchBound,
    TritonLds,
    TritonWorkgroup,
    /// HIP on Windows refused a launch's scratch.
    Scratch,
}

/// Where a wave stopped, in each of the ways that a text gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ProgramCounter {
    pub in_memory: Option<u64>,
    pub in_object: Option<u64>,
    /// In bytes from the kernel's entry.
    pub in_kernel: Option<i64>,
    /// In bytes from the start of `function`.
    pub in_function: Option<i64>,
    /// The kernel, or a function that it calls, in any spelling; may be empty.
    pub function: String,
    /// As the text disassembles it; may be empty.
    pub instruction: String,
    /// The name of the source file, without its folders, and the line.
    pub source: Option<(String, u32)>,
}

impl Crash {
    /// The status, if it is in the table.
    pub fn status(&self) -> Option<&'static Status> {
        Status::with_code(self.status?)
    }

    /// The event, as the text or its status gives it.
    pub fn event(&self) -> Option<Event> {
        let of_status = self.status().and_then(|it| it.event);
        let known = self.event.filter(|&it| it != Event::Hang).or(of_status);
        known.or(self.event.filter(|_| self.status.is_none()))
    }
}

impl ProgramCounter {
    /// Whether it gives a place at all.
    pub fn is_given(&self) -> bool {
        let offset = self.in_kernel.or(self.in_function);
        self.in_memory.or(self.in_object).is_some() || offset.is_some() || self.source.is_some()
    }
}
