//! Raw values in words and real units.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Descriptor, Placement};
use crate::layout::{DENORMALS, ROUNDING, Reading, Role, Setting, Slot, Subject};
use crate::target::Family;

/// `(raw + bias) × step` of a plural unit.
#[derive(Clone, Copy)]
pub struct Scale {
    pub bias: u64,
    pub step: u64,
    pub unit: &'static str,
}

impl Scale {
    pub fn amount(self, raw: u64) -> u64 {
        raw.saturating_add(self.bias).saturating_mul(self.step)
    }
}

/// `1 byte`, `2 bytes`.
pub fn counted(amount: impl Into<i128>, unit: &str) -> String {
    let amount = amount.into();
    let unit = if amount == 1 {
        unit.trim_end_matches('s')
    } else {
        unit
    };
    format!("{amount} {unit}").trim_end().to_string()
}

fn signed(raw: u64, width: usize) -> i64 {
    (raw << (64 - width)) as i64 >> (64 - width)
}

fn float_mode(raw: u64) -> String {
    let of_size = |shift: u64| {
        let pair = |low: u64| (raw >> (low + shift) & 3) as usize;
        format!("{}, {}", ROUNDING[pair(0)], DENORMALS[pair(4)])
    };
    match (of_size(0), of_size(2)) {
        (single, others) if single == others => single,
        (single, others) => format!("f32: {single}; f16 and f64: {others}"),
    }
}

impl Descriptor {
    /// llc's block for a non-zero field whose block LLVM documents otherwise.
    #[doc(hidden)]
    pub fn disputed_step(&self, slot: &Slot) -> Option<u64> {
        let step = self.target.processor.undocumented_lds_granule()?;
        (slot.field.reading == Reading::ComputeLds && self.any_set(slot.bits()))
            .then_some(step.into())
    }

    /// Whether a buffer's data format bits hold the top of its stride instead.
    pub(crate) fn format_extends_stride(&self) -> bool {
        (Family::Gfx8..=Family::Gfx94).contains(&self.target.processor.family)
            && self.get("sq_buf_rsrc_word3.add_tid_enable") == Some(1)
    }

    #[doc(hidden)]
    pub fn scale(&self, slot: &Slot) -> Option<Scale> {
        let processor = self.target.processor;
        let (bias, step, unit) = match slot.field.reading {
            Reading::Count { bias, step, unit } => (bias, step, unit),
            Reading::Vgprs => (
                1,
                processor.vgpr_encoding_granule(self.wave_size()),
                "VGPRs",
            ),
            Reading::ComputeLds => (0, processor.lds_granule(), "bytes"),
            Reading::PixelLds => (0, processor.pixel_lds_granule(), "bytes"),
            Reading::WaveScratch => (0, processor.scratch_granule(), "bytes"),
            _ => return None,
        };
        Some(Scale {
            bias: bias.into(),
            step: step.into(),
            unit,
        })
    }

    /// A count in its real unit, such as registers or bytes.
    #[doc(hidden)]
    pub fn amount(&self, slot: &Slot) -> Option<u64> {
        Some(self.scale(slot)?.amount(self.value(slot)?))
    }

    /// Whether an HSA runtime launches it, rather than a graphics driver.
    #[doc(hidden)]
    pub fn is_for_hsa(&self) -> bool {
        (self.layout.row().is_for_hsa)(self.facts.code_object_version)
    }

    /// Who gives the field its value here.
    pub fn role(&self, slot: &Slot) -> Role {
        let compiler_writes = self.layout.row().compiler_writes;
        match slot.field.role {
            Role::Dispatch if !self.is_for_hsa() && compiler_writes(slot.field) => Role::Compiler,
            role => role,
        }
    }

    /// The raw value as one would type it.
    pub fn raw_text(&self, slot: &Slot) -> Option<String> {
        if slot.max().is_none() {
            let bytes = slot.word.bytes();
            return Some(self.hex()[bytes.start * 2..bytes.end * 2].to_string())
                .filter(|hex| !hex.contains('?'));
        }
        let raw = self.value(slot)?;
        Some(match slot.field.reading {
            Reading::Signed(_) => signed(raw, slot.width).to_string(),
            Reading::Hex | Reading::Mask(_) | Reading::FloatMode if raw > 9 => format!("{raw:#x}"),
            _ => raw.to_string(),
        })
    }

    /// What the field's value means, in real units.
    pub fn meaning(&self, slot: &Slot) -> String {
        let is_set = self.any_set(slot.bits());
        let role = self.role(slot);
        let raw = match (self.value(slot), self.raw_text(slot)) {
            (_, None) => return "unknown".into(),
            _ if role == Role::Unused => return "not used".into(),
            _ if role == Role::Unknown => return "layout not known".into(),
            _ if role == Role::Reserved => {
                return if is_set {
                    "reserved, but not zero"
                } else {
                    "reserved"
                }
                .into();
            }
            _ if role == Role::Dispatch && !is_set => return "filled in at dispatch".into(),
            (None, _) => return if is_set { "not all zero" } else { "all zero" }.into(),
            (Some(raw), _) => raw,
        };
        if self.is_relocated(slot) {
            return "filled in by the linker".into();
        }
        if slot.field.name == "data_format" && self.format_extends_stride() {
            return format!("stride bits 17:14 = {raw}");
        }
        match (self.scale(slot), slot.field.reading) {
            (Some(scale), _) if let Some(step) = self.disputed_step(slot) => {
                format!(
                    "{} bytes, or {} as llc counts",
                    scale.amount(raw),
                    raw * step
                )
            }
            (Some(scale), Reading::WaveScratch) => format!("{} bytes a wave", scale.amount(raw)),
            (Some(scale), Reading::Vgprs)
                if self.layout.row().subject == Subject::Kernel
                    && self.stated_wave_size().is_none() =>
            {
                format!("{} VGPRs if wave{}", scale.amount(raw), self.wave_size())
            }
            (Some(scale), _) => counted(scale.amount(raw), scale.unit),
            (_, Reading::Flag(clear, set)) => if is_set { set } else { clear }.into(),
            (_, Reading::Choice(_)) => slot.field.choice(raw).unwrap_or("undefined").into(),
            (_, Reading::Mask(_)) if raw == 0 => "none".into(),
            (_, Reading::Mask(names)) => {
                let set = (0..).zip(names).filter(|(bit, _)| raw >> bit & 1 == 1);
                set.map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
            }
            (_, Reading::FloatMode) => float_mode(raw),
            (_, Reading::Signed(unit)) => counted(signed(raw, slot.width), unit),
            (_, Reading::Log2(unit)) if raw < 64 => counted(1u64 << raw, unit),
            (_, Reading::Log2(unit)) => format!("2^{raw} {unit}"),
            (_, Reading::Hex) => format!("{raw:#x}"),
            _ => raw.to_string(),
        }
    }

    /// Whether the linker will overwrite this field, so that editing it achieves nothing.
    pub fn is_relocated(&self, slot: &Slot) -> bool {
        self.facts.placement == Some(Placement::Relocated)
            && slot.field.setting == Some(Setting::Entry)
    }

    /// Whether the field holds the assembler's default because the text left its directive out.
    pub fn is_default(&self, slot: &Slot) -> bool {
        slot.bits().all(|bit| {
            self.facts
                .defaults
                .get(bit / 8)
                .is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
        })
    }

    /// The steps from the raw value to its meaning, a line each; empty where there are none.
    pub fn arithmetic(&self, slot: &Slot) -> Vec<String> {
        let mut lines = Vec::new();
        let Some(raw) = self.value(slot) else {
            return lines;
        };
        let processor = self.target.processor;
        if let Some(scale) = self.scale(slot).filter(|scale| scale.step > 1) {
            let blocks = if scale.bias == 0 {
                raw.to_string()
            } else {
                format!("({raw} + {})", scale.bias)
            };
            let amount = scale.amount(raw);
            lines.push(format!(
                "{blocks} × {} = {}",
                scale.step,
                counted(amount, scale.unit)
            ));
            let allocation = match slot.field.setting {
                Some(Setting::Vgprs) => processor.vgpr_allocation_granule(self.wave_size()).into(),
                Some(Setting::Sgprs) => processor.sgpr_allocation_granule().into(),
                _ if slot.field.reading == Reading::ComputeLds => {
                    processor.lds_allocation_granule().into()
                }
                _ => scale.step,
            };
            if slot.field.reading == Reading::Vgprs {
                let assumed = if self.stated_wave_size().is_none() {
                    " (assumed)"
                } else {
                    ""
                };
                lines.push(format!(
                    "{} a block on {} in wave{}{assumed}",
                    scale.step,
                    processor.name,
                    self.wave_size()
                ));
            }
            if let Some(step) = self.disputed_step(slot) {
                lines.push(format!(
                    "LLVM documents {} a block on {}, but llc divides by {step}: {raw} × {step} = {} bytes",
                    scale.step, processor.name, raw * step
                ));
            }
            if slot.field.reading == Reading::WaveScratch {
                let lanes = u64::from(self.wave_size());
                lines.push(format!(
                    "{amount} ÷ {lanes} lanes = {} bytes a lane",
                    amount / lanes
                ));
            }
            if allocation != scale.step {
                lines.push(format!(
                    "rounded up to {allocation}s = {} allocated",
                    amount.next_multiple_of(allocation)
                ));
            }
        }
        match (slot.field.reading, &self.facts.placement) {
            (Reading::Log2(_), _) => lines.push(format!("2^{raw} = {}", self.meaning(slot))),
            (_, Some(Placement::Linked { address, .. }))
                if slot.field.setting == Some(Setting::Entry) =>
            {
                let (sign, distance) = (
                    if (raw as i64) < 0 { '−' } else { '+' },
                    (raw as i64).unsigned_abs(),
                );
                lines.push(format!(
                    "{address:#x} {sign} {distance:#x} = entry at {:#x}",
                    address.wrapping_add(raw)
                ));
            }
            _ => {}
        }
        if slot.field.measured.contains(processor.family) {
            lines.push(format!(
                "measured from llc: no published table has this field for {}",
                processor.family.name()
            ));
        }
        lines
    }
}
