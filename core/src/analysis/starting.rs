//! What each register holds when a wave starts.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::kernel::Kernel;
use crate::descriptor::{Descriptor, printable};
use crate::layout::{Setting, Slot, Stage, Subject};

/// Who fills a starting register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterKind {
    /// A user SGPR, the same for every wave of the dispatch.
    User,
    /// A user SGPR that holds part of the arguments.
    Preload,
    /// A user SGPR that the count covers but nothing fills.
    Padding,
    /// An input that is enabled but lies past the user SGPR count.
    CutOff,
    /// A system SGPR, which differs from wave to wave.
    System,
    /// A trap temporary.
    Trap,
    /// A VGPR.
    Vector,
    /// The input did not give the bits that decide it.
    Unknown,
}

impl RegisterKind {
    /// A word for it, in lower case and without spaces.
    pub fn name(self) -> &'static str {
        [
            "user", "preload", "padding", "cut-off", "system", "trap", "vector", "unknown",
        ][self as usize]
    }
}

/// A register, or a run of them, as the wave finds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StartingRegister {
    /// As the assembler writes it: `s[4:5]`, `ttmp9`, `v0[9:0]`. `s?` where the place is not known.
    pub register: String,
    /// What it holds.
    pub holds: String,
    /// Who fills it.
    pub kind: RegisterKind,
    /// The id of the field that enables it.
    pub field: String,
}

/// The user inputs, by their bit in the properties. Only `amd_kernel_code_t` has the last three.
const USER_INPUTS: [(&str, u32); 10] = [
    ("private segment buffer", 4),
    ("dispatch packet address", 2),
    ("queue address", 2),
    ("kernarg segment address", 2),
    ("dispatch id", 2),
    ("flat scratch init", 2),
    ("private segment size", 1),
    ("work-group count X", 1),
    ("work-group count Y", 1),
    ("work-group count Z", 1),
];
const AXES: [&str; 3] = ["X", "Y", "Z"];

/// Each user input that the layout has: its flag, its name and its SGPRs.
pub(super) fn user_inputs(kernel: &Kernel) -> impl Iterator<Item = (Slot, &'static str, u32)> {
    let properties = kernel.slot(Setting::ScratchBuffer).map(|slot| slot.word);
    let flags = properties.into_iter().flat_map(|word| word.named_slots());
    flags.filter_map(|slot| {
        USER_INPUTS
            .get(slot.low)
            .map(|&(name, size)| (slot, name, size))
    })
}

/// The flags that each take one system SGPR, in order.
pub(super) fn system_inputs(kernel: &Kernel) -> impl Iterator<Item = (Setting, &'static str)> {
    let ids = !kernel.processor.has_architected_sgprs();
    let [x, y, z] = Setting::GROUP_IDS;
    let inputs = [
        (ids, x, "work-group id X"),
        (ids, y, "work-group id Y"),
        (ids, z, "work-group id Z"),
        (true, Setting::GroupInfo, "work-group info"),
        (
            !kernel.processor.has_architected_flat_scratch(),
            Setting::ScratchOn,
            "scratch wave offset",
        ),
    ];
    inputs
        .into_iter()
        .filter(|input| input.0)
        .map(|(_, setting, name)| (setting, name))
}

/// Hands out the registers of one file in order.
struct Map<'a> {
    kernel: &'a Kernel<'a>,
    rows: Vec<StartingRegister>,
    file: char,
    /// Unknown once an earlier flag is.
    next: Option<u32>,
}

impl Map<'_> {
    fn push(&mut self, register: &str, holds: &str, kind: RegisterKind, slot: &Slot) {
        self.rows.push(StartingRegister {
            register: register.into(),
            holds: holds.into(),
            kind,
            field: slot.id(),
        });
    }

    fn take(&mut self, size: u32, holds: &str, kind: RegisterKind, slot: &Slot) {
        let register = match self.next {
            None => format!("{}?", self.file),
            Some(first) if size == 1 => format!("{}{first}", self.file),
            Some(first) => format!("{}[{first}:{}]", self.file, first + size - 1),
        };
        self.next = self.next.map(|first| first + size);
        let count = self.kernel.amount(Setting::UserSgprs);
        let is_user = matches!(kind, RegisterKind::User | RegisterKind::Preload);
        if is_user && self.next.zip(count).is_some_and(|(end, count)| end > count) {
            self.push(
                &register,
                &format!("{holds}: reaches past the user SGPR count"),
                RegisterKind::CutOff,
                slot,
            );
        } else {
            self.push(&register, holds, kind, slot);
        }
    }

    /// The field's value. Where that is unknown, so is every later place.
    fn read(&mut self, slot: &Slot, subject: &str) -> Option<u64> {
        let value = self.kernel.descriptor.value(slot);
        if value.is_none() {
            self.next = None;
            let holds = format!("{subject}: the input does not give these bits");
            if self.rows.last().is_none_or(|last| last.holds != holds) {
                self.push(
                    &format!("{}?", self.file),
                    &holds,
                    RegisterKind::Unknown,
                    slot,
                );
            }
        }
        value
    }

    fn user_sgprs(&mut self) {
        for (slot, name, size) in user_inputs(self.kernel) {
            if self.read(&slot, "user inputs") == Some(1) {
                self.take(size, name, RegisterKind::User, &slot);
            }
        }
        self.preload();
        let count = self.kernel.amount(Setting::UserSgprs);
        if let (Some(slot), Some((count, next))) =
            (self.kernel.slot(Setting::UserSgprs), count.zip(self.next))
            && count > next
        {
            match self.kernel.is_shader() {
                true => self.take(count, "the driver's user data", RegisterKind::User, &slot),
                false => self.take(
                    count - next,
                    "nothing: the user SGPR count is padded",
                    RegisterKind::Padding,
                    &slot,
                ),
            }
        }
        self.next = count;
    }

    fn preload(&mut self) {
        let Some(slot) = self.kernel.slot(Setting::PreloadLength) else {
            return;
        };
        let Some(length @ 1..) = self.read(&slot, "user inputs") else {
            return;
        };
        let (length, kind) = (length as u32, RegisterKind::Preload);
        let Some(start) = self.kernel.amount(Setting::PreloadOffset) else {
            return self.take(length, "preloaded arguments", kind, &slot);
        };
        let names: Vec<String> = (0..length)
            .map(|dword| self.arguments_at(start + dword * 4, start..start + length * 4))
            .collect();
        let mut offset = start;
        for run in names.chunk_by(|a, b| a == b) {
            let size = run.len() as u32;
            let bytes = format!("kernarg bytes {offset}–{}", offset + size * 4 - 1);
            self.take(
                size,
                if run[0].is_empty() { &bytes } else { &run[0] },
                kind,
                &slot,
            );
            offset += size * 4;
        }
    }

    /// The names of the arguments in the dword at `offset`.
    fn arguments_at(&self, offset: u32, preloaded: core::ops::Range<u32>) -> String {
        let mut names: Vec<String> = Vec::new();
        for (index, argument) in self.kernel.metadata.arguments.iter().enumerate() {
            let end = argument.offset.saturating_add(argument.size);
            if argument.offset < offset + 4 && end > offset && names.len() < 4 {
                let is_whole = argument.offset >= preloaded.start && end <= preloaded.end;
                let part = if is_whole { "" } else { "part of " };
                names.push(
                    match printable(if argument.is_hidden() {
                        &argument.kind
                    } else {
                        &argument.name
                    }) {
                        name if name.is_empty() => format!("{part}argument {index}"),
                        name => format!("{part}argument {name}"),
                    },
                );
            }
        }
        names.join(", ")
    }

    fn system_sgprs(&mut self) {
        let kernel = self.kernel;
        for (setting, name) in system_inputs(kernel) {
            if let Some(slot) = kernel.slot(setting)
                && self.read(&slot, "system SGPRs") == Some(1)
            {
                self.take(1, name, RegisterKind::System, &slot);
            }
        }
        if !kernel.processor.has_architected_sgprs() {
            return;
        }
        let clusters = kernel.processor.has_clusters();
        let mut last = None;
        for ((setting, register), axis) in Setting::GROUP_IDS
            .into_iter()
            .zip(["ttmp9", "ttmp7[15:0]", "ttmp7[31:16]"])
            .zip(AXES)
        {
            if let Some(slot) = kernel.slot(setting).filter(|_| kernel.is_on(setting)) {
                let or_cluster = if clusters {
                    ", or the cluster's in a clustered launch"
                } else {
                    ""
                };
                self.push(
                    register,
                    &format!("work-group id {axis}{or_cluster}"),
                    RegisterKind::Trap,
                    &slot,
                );
                last = Some(slot);
            }
        }
        if let Some(slot) = last.filter(|_| clusters) {
            self.push(
                "ttmp6",
                "in a clustered launch, the ids within the cluster and their maxima",
                RegisterKind::Trap,
                &slot,
            );
        }
    }

    fn workitem_ids(&mut self) {
        let Some(slot) = self.kernel.slot(Setting::ItemIds) else {
            return;
        };
        let is_packed = self.kernel.processor.packs_workitem_ids();
        let registers = if is_packed {
            ["v0[9:0]", "v0[19:10]", "v0[29:20]"]
        } else {
            ["v0", "v1", "v2"]
        };
        let more = self.kernel.descriptor.value(&slot).filter(|&more| more < 3);
        for (register, axis) in registers
            .into_iter()
            .zip(AXES)
            .take(1 + more.unwrap_or(0) as usize)
        {
            self.push(
                register,
                &format!("work-item id {axis}"),
                RegisterKind::Vector,
                &slot,
            );
        }
        if more.is_none() {
            self.push(
                "v?",
                "work-item ids Y and Z: the field is not given, or undefined",
                RegisterKind::Unknown,
                &slot,
            );
        }
    }

    /// INPUT_ADDR gives each input its place, and INPUT_ENA says which are filled.
    fn pixel_inputs(&mut self) {
        let descriptor = self.kernel.descriptor;
        let Some(first) = descriptor.slot("spi_ps_input_addr.persp_sample_ena") else {
            return;
        };
        self.file = 'v';
        for slot in first.word.named_slots() {
            if let Some(Setting::PixelInput { vgprs: size }) = slot.field.setting
                && self.read(&slot, "pixel inputs") == Some(1)
            {
                let name = slot.field.name.trim_end_matches("_ena").replace('_', " ");
                match descriptor.get(&format!("spi_ps_input_ena.{}", slot.field.name)) {
                    Some(0) => self.take(
                        size.into(),
                        &format!("nothing: kept for {name}"),
                        RegisterKind::Padding,
                        &slot,
                    ),
                    _ => self.take(size.into(), &name, RegisterKind::Vector, &slot),
                }
            }
        }
    }
}

/// The SGPRs, trap temporaries and VGPRs of a kernel or compute shader, or the VGPRs of a pixel shader.
pub fn starting_registers(descriptor: &Descriptor) -> Vec<StartingRegister> {
    let kernel = Kernel::new(descriptor);
    let mut map = Map {
        kernel: &kernel,
        rows: Vec::new(),
        file: 's',
        next: Some(0),
    };
    match (descriptor.layout().row().subject, kernel.stage) {
        _ if !kernel.knows_processor() => {}
        (Subject::Kernel, _) | (_, Some(Stage::Cs)) => {
            map.user_sgprs();
            map.system_sgprs();
            map.workitem_ids();
        }
        (_, Some(Stage::Ps)) => map.pixel_inputs(),
        _ => {}
    }
    map.rows
}
