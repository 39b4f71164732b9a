//! Hands out the starting registers in the hardware's order.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_isa::{File, Registers};

use super::RegisterKind;
use crate::analysis::kernel::Kernel;
use crate::descriptor::printable;
use crate::layout::{Setting, Slot, Stage, Subject};

pub const KERNARG_POINTER: &str = "kernarg segment address";

/// The user inputs, by their bit in the properties. Only `amd_kernel_code_t` has the last three.
const USER_INPUTS: [(&str, u32); 10] = [
    ("private segment buffer", 4),
    ("dispatch packet address", 2),
    ("queue address", 2),
    (KERNARG_POINTER, 2),
    ("dispatch id", 2),
    ("flat scratch init", 2),
    ("private segment size", 1),
    ("work-group count X", 1),
    ("work-group count Y", 1),
    ("work-group count Z", 1),
];
pub const GROUP_IDS: [&str; 3] = ["work-group id X", "work-group id Y", "work-group id Z"];
pub const ITEM_IDS: [&str; 3] = ["work-item id X", "work-item id Y", "work-item id Z"];
/// The first bit and the name of a part that is all of its register.
const WHOLE: (u8, &str) = (0, "");

/// Each user input that the layout has: its flag, its name and its SGPRs.
pub fn user_inputs(kernel: &Kernel) -> impl Iterator<Item = (Slot, &'static str, u32)> {
    let properties = kernel.slot(Setting::ScratchBuffer).map(|slot| slot.word);
    let flags = properties.into_iter().flat_map(|word| word.named_slots());
    flags.filter_map(|slot| {
        USER_INPUTS
            .get(slot.low)
            .map(|&(name, size)| (slot, name, size))
    })
}

/// The flags that each take one system SGPR, in order.
pub fn system_inputs(kernel: &Kernel) -> impl Iterator<Item = (Setting, &'static str)> {
    let ids = !kernel.processor.has_architected_sgprs();
    let [x, y, z] = Setting::GROUP_IDS;
    let inputs = [
        (ids, x, GROUP_IDS[0]),
        (ids, y, GROUP_IDS[1]),
        (ids, z, GROUP_IDS[2]),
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

/// A row of the map before it is put into words.
pub struct Place {
    pub(super) file: File,
    /// Unknown where an earlier flag is.
    pub registers: Option<Registers>,
    /// The part of a register, as `[9:0]`; mostly empty.
    pub(super) bits: &'static str,
    pub first_bit: u8,
    pub holds: Cow<'static, str>,
    pub kind: RegisterKind,
    pub slot: Slot,
}

impl Place {
    /// Whether the wave finds a value in this register.
    pub fn fills(&self, register: Registers) -> bool {
        let is_filled = !matches!(self.kind, RegisterKind::Padding | RegisterKind::CutOff);
        let holds = |own: Registers| {
            own.file == register.file && (own.first..own.end()).contains(&register.first)
        };
        is_filled && self.registers.is_some_and(holds)
    }
}

/// Hands out the registers of one file in order.
struct Map<'a> {
    kernel: &'a Kernel<'a>,
    rows: Vec<Place>,
    file: File,
    /// Unknown once an earlier flag is.
    next: Option<u32>,
}

impl Map<'_> {
    /// Adds a single register whose place is fixed.
    fn fixed(
        &mut self,
        (file, number, (first_bit, bits)): (File, u16, (u8, &'static str)),
        holds: impl Into<Cow<'static, str>>,
        slot: &Slot,
    ) {
        let kind = if file == File::Ttmp {
            RegisterKind::Trap
        } else {
            RegisterKind::Vector
        };
        let registers = Some(Registers::new(file, number, 1));
        self.rows.push(Place {
            file,
            registers,
            bits,
            first_bit,
            holds: holds.into(),
            kind,
            slot: *slot,
        });
    }

    fn take(
        &mut self,
        size: u32,
        holds: impl Into<Cow<'static, str>>,
        mut kind: RegisterKind,
        slot: &Slot,
    ) {
        let (file, mut holds) = (self.file, holds.into());
        let registers = self
            .next
            .map(|first| Registers::new(file, first as u16, size as u8));
        self.next = self.next.map(|first| first + size);
        if matches!(kind, RegisterKind::User | RegisterKind::Preload)
            && let Some((end, count)) = self.next.zip(self.kernel.amount(Setting::UserSgprs))
            && end > count
        {
            (holds, kind) = (
                holds + ": reaches past the user SGPR count",
                RegisterKind::CutOff,
            );
        }
        self.rows.push(Place {
            file,
            registers,
            bits: "",
            first_bit: 0,
            holds,
            kind,
            slot: *slot,
        });
    }

    /// Adds a row for registers whose place is not known, and from which no later place is.
    fn lose_track(&mut self, holds: Cow<'static, str>, slot: &Slot) {
        self.next = None;
        if self.rows.last().is_none_or(|last| last.holds != holds) {
            self.take(0, holds, RegisterKind::Unknown, slot);
        }
    }

    /// The field's value. Where that is unknown, so is every later place.
    fn read(&mut self, slot: &Slot, subject: &str) -> Option<u64> {
        let value = self.kernel.descriptor.value(slot);
        if value.is_none() {
            self.lose_track(
                format!("{subject}: the input does not give these bits").into(),
                slot,
            );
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
                if run[0].is_empty() {
                    bytes
                } else {
                    run[0].clone()
                },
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
        let places = [(9, WHOLE), (7, (0, "[15:0]")), (7, (16, "[31:16]"))];
        let mut last = None;
        for ((setting, (number, bits)), holds) in
            Setting::GROUP_IDS.into_iter().zip(places).zip(GROUP_IDS)
        {
            if let Some(slot) = kernel.slot(setting).filter(|_| kernel.is_on(setting)) {
                let or_cluster = if clusters {
                    ", or the cluster's in a clustered launch"
                } else {
                    ""
                };
                self.fixed(
                    (File::Ttmp, number, bits),
                    Cow::from(holds) + or_cluster,
                    &slot,
                );
                last = Some(slot);
            }
        }
        if let Some(slot) = last.filter(|_| clusters) {
            let holds = "in a clustered launch, the ids within the cluster and their maxima";
            self.fixed((File::Ttmp, 6, WHOLE), holds, &slot);
        }
    }

    fn workitem_ids(&mut self) {
        let Some(slot) = self.kernel.slot(Setting::ItemIds) else {
            return;
        };
        let places = match self.kernel.processor.packs_workitem_ids() {
            true => [
                (0, (0, "[9:0]")),
                (0, (10, "[19:10]")),
                (0, (20, "[29:20]")),
            ],
            false => [(0, WHOLE), (1, WHOLE), (2, WHOLE)],
        };
        let more = self.kernel.descriptor.value(&slot).filter(|&more| more < 3);
        for ((number, bits), holds) in places
            .into_iter()
            .zip(ITEM_IDS)
            .take(1 + more.unwrap_or(0) as usize)
        {
            self.fixed((File::Vgpr, number, bits), holds, &slot);
        }
        if more.is_none() {
            self.file = File::Vgpr;
            self.lose_track(
                "work-item ids Y and Z: the field is not given, or undefined".into(),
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
        self.file = File::Vgpr;
        for slot in first.word.named_slots() {
            if let Some(Setting::PixelInput { vgprs: size }) = slot.field.setting
                && self.read(&slot, "pixel inputs") == Some(1)
            {
                let name = slot.field.name.trim_end_matches("_ena").replace('_', " ");
                match descriptor.get(&format!("spi_ps_input_ena.{}", slot.field.name)) {
                    Some(0) => self.take(
                        size.into(),
                        format!("nothing: kept for {name}"),
                        RegisterKind::Padding,
                        &slot,
                    ),
                    _ => self.take(size.into(), name, RegisterKind::Vector, &slot),
                }
            }
        }
    }
}

pub fn places(kernel: &Kernel) -> Vec<Place> {
    let mut map = Map {
        kernel,
        rows: Vec::new(),
        file: File::Sgpr,
        next: Some(0),
    };
    match (kernel.descriptor.layout().row().subject, kernel.stage) {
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
