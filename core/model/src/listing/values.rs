//! Values in the descriptor's terms.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use kdscope_isa::{File, Instruction, ModifierKind, OperandValue, Origin, Registers, Value};

use crate::analysis::{KERNARG_POINTER, Kernel, Place, RegisterKind, places};
use crate::descriptor::{Descriptor, printable};
use crate::layout::Setting;
use crate::target::Family;

/// What a register of the kernel holds. Each range is that of a number which was added to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NamedValue {
    /// The low half of an address in the kernarg segment.
    KernargPointer(RangeInclusive<i64>),
    /// The high half of one.
    KernargPointerHigh,
    /// The dword at this offset of the kernarg segment. [`arguments_in`] names it.
    Argument(u32, RangeInclusive<i64>),
    /// An address in the kernel's frame on the stack.
    Stack(RangeInclusive<i64>),
    /// What a starting register held, such as `work-group id X`.
    Starting(Cow<'static, str>, RangeInclusive<i64>),
    /// A number that was made from these starting values, such as `work-item id X`.
    MadeFrom(Vec<Cow<'static, str>>),
}

/// Names the values of a kernel's own lines. In a function that it calls, registers start with other things.
pub struct ValueNames {
    places: Vec<Place>,
    kernarg_pointer: Option<Registers>,
    /// Before gfx8, the offset of a scalar load counts dwords.
    offset_unit: i64,
    /// Where in the arguments those begin that are preloaded.
    preload_offset: Option<u32>,
}

impl ValueNames {
    /// By the registers that this descriptor has filled.
    pub fn of(descriptor: &Descriptor) -> Self {
        let kernel = Kernel::new(descriptor);
        let places = places(&kernel);
        let pointer = places.iter().find(|it| it.holds == KERNARG_POINTER);
        let family = descriptor.target.processor.family;
        Self {
            kernarg_pointer: pointer.and_then(|it| it.registers),
            offset_unit: match family {
                Family::Gfx6 | Family::Gfx7 => 4,
                _ => 1,
            },
            preload_offset: kernel.amount(Setting::PreloadOffset),
            places,
        }
    }

    pub(super) fn is_kernarg_pointer(&self, origin: Origin) -> bool {
        let low = self.kernarg_pointer.and_then(|it| it.each().next());
        low.map(Origin::Start) == Some(origin)
    }

    /// The offset of the dword of the arguments that a value counts from, whether that was loaded or preloaded.
    pub(super) fn argument_of(&self, origin: Origin) -> Option<u32> {
        match origin {
            Origin::Loaded(pointer, offset) => {
                (Some(pointer) == self.kernarg_pointer).then_some(offset)
            }
            Origin::Start(register) => {
                let preloaded = self
                    .places
                    .iter()
                    .filter(|it| it.kind == RegisterKind::Preload);
                let mut registers = preloaded
                    .filter_map(|it| it.registers)
                    .flat_map(Registers::each);
                Some(self.preload_offset? + 4 * registers.position(|it| it == register)? as u32)
            }
            _ => None,
        }
    }

    /// `None` for a plain number, and for a value that is not known.
    pub fn name(&self, value: &Value) -> Option<NamedValue> {
        let added = value.range.clone();
        let Some(origin) = value.origin else {
            let inputs = Vec::from_iter(value.inputs.iter().filter_map(|&it| self.holds(it)));
            return (!inputs.is_empty()).then_some(NamedValue::MadeFrom(inputs));
        };
        let half = |nth| self.kernarg_pointer?.each().nth(nth).map(Origin::Start);
        match origin {
            _ if Some(origin) == half(0) && value.is_high_half => {
                Some(NamedValue::KernargPointerHigh)
            }
            _ if value.is_high_half => None,
            _ if Some(origin) == half(0) => Some(NamedValue::KernargPointer(added)),
            _ if Some(origin) == half(1) => {
                (added == (0..=0)).then_some(NamedValue::KernargPointerHigh)
            }
            Origin::Loaded(pointer, offset) if Some(pointer) == self.kernarg_pointer => {
                Some(NamedValue::Argument(offset, added))
            }
            Origin::Start(register) => Some(NamedValue::Starting(self.holds(register)?, added)),
            Origin::Frame => Some(NamedValue::Stack(added)),
            _ => None,
        }
    }

    /// The work-item ids count as v0, v1 and v2, even where they share v0.
    fn holds(&self, register: Registers) -> Option<Cow<'static, str>> {
        let mut places = self.places.iter();
        let place = match register.file {
            File::Vgpr => (places.filter(|it| it.holds.starts_with("work-item id ")))
                .nth(register.first.into()),
            // Two ids share one trap temporary, and the register is neither of them.
            _ => (places.find(|it| it.fills(register)))
                .filter(|_| !places.any(|it| it.fills(register))),
        };
        Some(place?.holds.clone())
    }

    /// The bytes that a scalar load takes from the kernarg segment, if it surely does.
    pub(super) fn kernarg_load(
        &self,
        instruction: &Instruction,
        value_of: impl Fn(Registers) -> Option<Value>,
    ) -> Option<Range<u32>> {
        let width = instruction.mnemonic().strip_prefix("s_load_")?;
        let mut operands = instruction.operands().iter().filter(|it| !it.is_implicit());
        let (data, base) = (operands.next()?.registers()?, operands.next()?.registers()?);
        let mut halves = base.each().map(|it| self.name(&value_of(it)?));
        let (NamedValue::KernargPointer(added), NamedValue::KernargPointerHigh) =
            (halves.next()??, halves.next()??)
        else {
            return None;
        };
        let is_scaled = instruction.modifier(ModifierKind::ScaleOffset).is_some();
        if is_scaled || added.start() != added.end() {
            return None;
        }
        let mut offset = i64::from(instruction.modifier(ModifierKind::Offset).unwrap_or(0));
        for operand in operands {
            offset += match operand.value() {
                OperandValue::Null => 0,
                OperandValue::Immediate(number) => i64::from(number) * self.offset_unit,
                OperandValue::Literal(number) => i64::from(number as u32) * self.offset_unit,
                _ => return None,
            };
        }
        let start = u32::try_from(offset.checked_add(*added.start())?).ok()?;
        let size = match width {
            "u8" | "i8" => 1,
            "u16" | "i16" => 2,
            _ => u32::from(data.count) * 4,
        };
        Some(start..start.checked_add(size)?)
    }
}

/// The arguments that lie in these bytes of the kernarg segment, in printable words: `argument n, part of argument 3`.
///
/// Where the metadata names none, it is `kernarg bytes 8–15`.
pub fn arguments_in(descriptor: &Descriptor, bytes: Range<u32>) -> String {
    let metadata = descriptor.facts.metadata.iter();
    let arguments = metadata.flat_map(|it| &it.arguments).enumerate();
    let names = arguments.filter_map(|(index, argument)| {
        let (start, end) = (argument.offset, argument.offset.checked_add(argument.size)?);
        (start.max(bytes.start) < end.min(bytes.end)).then(|| {
            let is_whole = start >= bytes.start && end <= bytes.end;
            let part = if is_whole { "" } else { "part of " };
            match (argument.is_hidden(), &*argument.name) {
                (true, _) => format!("{part}argument {}", printable(&argument.kind)),
                (_, "") => format!("{part}argument {index}"),
                (_, name) => format!("{part}argument {}", printable(name)),
            }
        })
    });
    // Only arguments that overlap can outnumber the bytes.
    match Vec::from_iter(names.take(bytes.len())).join(", ") {
        names if names.is_empty() => format!("kernarg bytes {}–{}", bytes.start, bytes.end - 1),
        names => names,
    }
}
