//! Memory faults, as the runtime and the kernel driver report them.

use kdscope_assembler::scan::{after, has, has_any, in_word, skip, span, starts_with_any};
use kdscope_model::crash::{Client, Event, MemoryFault, PAGE_BYTES};

use super::{Found, number_after, whole_number_after};
use crate::wrapping::Line;

pub const SIGNS: [&str; 8] = [
    "memory access fault",
    "memory fault error",
    "memory_fault_event",
    "faulting page:",
    "page fault (",
    "gpu fault detected",
    "protection_fault_status",
    "page starting at address",
];

const ADDRESS_LABELS: [&str; 5] = [
    "on address",
    "faulting addr:",
    "faulting page:",
    "page starting at address",
    "at page 0x",
];

/// The driver prints each fault on several lines, and a failing kernel causes many. Only the first is read.
#[derive(Default)]
pub struct Reader {
    faults: usize,
    /// Whether the driver's register says nothing, as it reads zero.
    is_blank: bool,
    /// Whether the fault is of the hub for all but the shaders.
    is_of_other_hub: bool,
}

/// By its number on the shaders' hub, which every generation since gfx9 has kept for these.
fn client_numbered(number: u64) -> Client {
    match number {
        4..=6 => Client::CommandProcessor,
        8 => Client::VectorMemory,
        9 => Client::InstructionFetch,
        10 => Client::ScalarMemory,
        _ => Client::Other,
    }
}

fn client_named(name: &str) -> Client {
    match name {
        _ if name.starts_with("tcp") => Client::VectorMemory,
        _ if name.starts_with("sqc (inst") => Client::InstructionFetch,
        _ if name.starts_with("sqc") => Client::ScalarMemory,
        _ if name.starts_with("sdma") => Client::CopyEngine,
        _ if starts_with_any(name, &["cpc", "cpf", "cpg"]) => Client::CommandProcessor,
        _ => Client::Other,
    }
}

impl Reader {
    pub fn take(&mut self, line: &Line, found: &mut Found) {
        let (text, crash) = (line.text, &mut found.crash);
        let opens = has(text, "gpu fault detected")
            || has(text, "page fault (") && has_any(text, &["hub", "vmid", "vm_id"]);
        self.faults += usize::from(opens);
        let is_fault = opens
            || has(text, SIGNS[0]) && has(text, "gpu")
            || has_any(text, &SIGNS[1..4])
            || has_any(text, &SIGNS[6..]);
        if is_fault && self.faults <= 1 {
            let event = match after(text, "reason:").unwrap_or("") {
                reason if has(reason, "ecc failure") => Event::Ecc,
                reason if has(reason, "hang recovery") => Event::Hang,
                _ => Event::MemoryFault,
            };
            crash.event = crash.event.filter(|&it| it != Event::Hang).or(Some(event));
            self.is_of_other_hub |= has_any(text, &["mmhub", "mmvm_"]);
            take_reason(text, &mut crash.fault);
        }
        if crash.event == Some(Event::MemoryFault) && self.faults <= 1 {
            crash.fault.address = crash
                .fault
                .address
                .or_else(|| address(text).filter(|_| is_fault || self.faults == 1));
            self.take_register(text, &mut crash.fault);
        }
    }

    /// The driver spells its register out on the lines below it, and those count for more.
    fn take_register(&mut self, text: &str, fault: &mut MemoryFault) {
        if let Some(status) = register_after(text, "l2_protection_fault_status:") {
            self.is_blank = status == 0;
            if !self.is_blank && !self.is_of_other_hub {
                (fault.client, fault.is_write) = (
                    Some(client_numbered(status >> 9 & 0x1ff)),
                    Some(status >> 18 & 1 == 1),
                );
            }
        }
        if self.is_blank {
            return;
        }
        if let Some(name) = after(text, "utcl2 client id:") {
            // The client's number follows its name, unless that was cut short.
            fault.client = has(name, "(0x")
                .then(|| client_named(skip(name, "")))
                .or(fault.client);
        } else if let Some(bit) = number_after(text, "rw:").filter(|_| has(text, "0x")) {
            fault.is_write = Some(bit == 1);
        } else if has(text, "vm fault (") && has(text, " from") {
            fault.is_write = Some(has(text, "write from"));
        }
    }
}

/// The driver prints all eight digits of a register, so one with fewer was cut short.
fn register_after(text: &str, label: &str) -> Option<u64> {
    let word = span(skip(after(text, label)?, ""), in_word).0;
    number_after(text, label).filter(|_| word.len() == "0x00000000".len())
}

fn address(text: &str) -> Option<u64> {
    let of_page = || register_after(text, "protection_fault_addr")?.checked_mul(PAGE_BYTES);
    // An address that ends its line may be the start of one, and would pass for a null pointer.
    let is_whole = |address: &u64| address >> 32 > 0 && address.is_multiple_of(PAGE_BYTES);
    let behind =
        |label| whole_number_after(text, label).or(number_after(text, label).filter(is_whole));
    let mut labelled = ADDRESS_LABELS.iter().filter(|it| has(text, it));
    labelled
        .find_map(|it| behind(it.trim_end_matches("0x")))
        .or_else(of_page)
}

fn take_reason(text: &str, fault: &mut MemoryFault) {
    if has(text, "write access to a read-only") {
        (fault.is_write, fault.is_mapped) = (Some(true), Some(true));
    } else if has(text, "execute access") {
        (fault.client, fault.is_mapped) = (Some(Client::InstructionFetch), Some(true));
    }
    if has(text, "page not present") {
        fault.is_mapped = Some(false);
    }
}
