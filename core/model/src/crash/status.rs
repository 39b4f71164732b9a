//! The statuses of `hsa.h` and `hsa_ext_amd.h`, and what raises each in ROCr.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Event, Reporter};

/// Something that can make a launch fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    WorkgroupSize,
    Dimensions,
    Lds,
    Scratch,
    DeviceMemory,
    Registers,
    KernelAddress,
    PacketType,
    Pointer,
    Stack,
    Arguments,
    Inputs,
    OwnRegisters,
    OtherProcessor,
    Entry,
    Assertion,
    Unloadable,
    UndefinedSymbol,
    NewerFile,
    KernelName,
}

/// One status.
#[derive(Debug, PartialEq, Eq)]
pub struct Status {
    pub code: u32,
    /// Without `HSA_STATUS_ERROR_`.
    pub name: &'static str,
    pub event: Option<Event>,
    of_queue: &'static [Cause],
    of_loader: &'static [Cause],
}

const fn status(
    code: u32,
    name: &'static str,
    of_queue: &'static [Cause],
    of_loader: &'static [Cause],
) -> Status {
    Status {
        code,
        name,
        event: None,
        of_queue,
        of_loader,
    }
}

const fn of_wave(code: u32, name: &'static str, event: Event) -> Status {
    Status {
        event: Some(event),
        ..status(code, name, &[], &[])
    }
}

/// One that no kernel and no launch brings about.
const fn other(code: u32, name: &'static str) -> Status {
    status(code, name, &[], &[])
}

#[rustfmt::skip]
static STATUSES: &[Status] = {
    use Cause::*;
    &[
        status(0x1001, "INVALID_ARGUMENT", &[WorkgroupSize, Scratch], &[]),
        status(0x1003, "INVALID_ALLOCATION", &[Lds], &[]),
        status(0x1008, "OUT_OF_RESOURCES", &[Scratch, DeviceMemory], &[DeviceMemory]),
        status(0x1009, "INVALID_PACKET_FORMAT", &[PacketType], &[]),
        status(0x100d, "INCOMPATIBLE_ARGUMENTS", &[Dimensions], &[OtherProcessor]),
        status(0x100f, "INVALID_ISA", &[Registers], &[OtherProcessor]),
        status(0x1010, "INVALID_CODE_OBJECT", &[KernelAddress, Entry], &[Unloadable, NewerFile]),
        status(0x1013, "INVALID_SYMBOL_NAME", &[], &[KernelName, Unloadable]),
        status(0x1015, "VARIABLE_UNDEFINED", &[], &[UndefinedSymbol]),
        status(0x1017, "INVALID_ISA_NAME", &[], &[NewerFile]),
        status(45, "OUT_OF_REGISTERS", &[Registers], &[]),
        status(49, "INVALID_DISPATCH_PARAMETERS", &[Registers], &[]),
        of_wave(0x1016, "EXCEPTION", Event::Trap),
        of_wave(41, "MEMORY_APERTURE_VIOLATION", Event::AddressError),
        of_wave(42, "ILLEGAL_INSTRUCTION", Event::IllegalInstruction),
        of_wave(43, "MEMORY_FAULT", Event::MemoryFault),
        other(0x1000, ""), other(0x1002, "INVALID_QUEUE_CREATION"), other(0x1004, "INVALID_AGENT"), other(0x1005, "INVALID_REGION"),
        other(0x1006, "INVALID_SIGNAL"), other(0x1007, "INVALID_QUEUE"), other(0x100a, "RESOURCE_FREE"), other(0x100b, "NOT_INITIALIZED"),
        other(0x100c, "REFCOUNT_OVERFLOW"), other(0x100e, "INVALID_INDEX"), other(0x1011, "INVALID_EXECUTABLE"), other(0x1012, "FROZEN_EXECUTABLE"),
        other(0x1014, "VARIABLE_ALREADY_DEFINED"), other(0x1018, "INVALID_CODE_SYMBOL"), other(0x1019, "INVALID_EXECUTABLE_SYMBOL"),
        other(0x1020, "INVALID_FILE"), other(0x1021, "INVALID_CODE_OBJECT_READER"), other(0x1022, "INVALID_CACHE"), other(0x1023, "INVALID_WAVEFRONT"),
        other(0x1024, "INVALID_SIGNAL_GROUP"), other(0x1025, "INVALID_RUNTIME_STATE"), other(0x1026, "FATAL"),
        other(40, "INVALID_MEMORY_POOL"), other(46, "RESOURCE_BUSY"), other(47, "NOT_SUPPORTED"), other(48, "XNACK_DISABLED"), other(50, "RESOURCE_NOT_READY"),
    ]
};

impl Status {
    pub fn all() -> &'static [Self] {
        STATUSES
    }

    pub fn with_code(code: u32) -> Option<&'static Self> {
        STATUSES.iter().find(|it| it.code == code)
    }

    /// By what follows `HSA_STATUS_ERROR_`, in either case.
    pub fn named(name: &str) -> Option<&'static Self> {
        STATUSES
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name))
    }

    /// As the header spells it.
    pub fn full_name(&self) -> String {
        let name = format!("HSA_STATUS_ERROR_{}", self.name);
        name.trim_end_matches('_').into()
    }

    /// What makes this reporter give it. Without one, what makes either do so.
    pub fn causes(&self, reporter: Option<Reporter>) -> Vec<Cause> {
        let mut causes = match reporter {
            Some(Reporter::Queue) => self.of_queue.into(),
            Some(Reporter::Loader) => self.of_loader.into(),
            None => [self.of_queue, self.of_loader].concat(),
        };
        causes.dedup();
        causes
    }
}

impl Event {
    /// What can bring it about.
    pub fn causes(self) -> &'static [Cause] {
        use Cause::*;
        match self {
            Self::MemoryFault | Self::AddressError => {
                &[Pointer, Stack, Arguments, Inputs, OwnRegisters]
            }
            Self::IllegalInstruction => &[OtherProcessor, Entry],
            Self::Trap => &[Assertion],
            Self::Arithmetic | Self::Ecc | Self::Hang => &[],
        }
    }
}
