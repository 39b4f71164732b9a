//! A buffer resource's address, size, format and bounds rule.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::descriptor::Descriptor;
use crate::layout::{Slot, Tile, tile};
use crate::target::Family::*;

/// The fields by name alone: their word differs between generations.
pub(super) struct Buffer<'a>(pub &'a Descriptor);

/// What the record count is compared with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bounds {
    Bytes,
    Index,
    IndexAndOffset,
    /// The index where the instruction has one, else the byte offset.
    ByInstruction,
    OnlyEmpty,
}

impl Buffer<'_> {
    pub fn slot(&self, name: &str) -> Option<Slot> {
        let mut slots = self
            .0
            .words()
            .into_iter()
            .flat_map(|word| word.named_slots());
        slots.find(|slot| slot.field.name == name)
    }

    pub fn get(&self, name: &str) -> Option<u64> {
        self.0.value(&self.slot(name)?)
    }

    /// A number that runs through several fields, lowest first.
    fn spanning(&self, names: &[&str]) -> Option<u64> {
        let slots: Vec<Slot> = names.iter().filter_map(|name| self.slot(name)).collect();
        self.0
            .read(slots.first()?.bits().start..slots.last()?.bits().end)
    }

    pub fn records(&self) -> Option<u64> {
        self.spanning(&["num_records", "num_records_lo", "num_records_hi"])
    }

    pub fn stride(&self) -> Option<u64> {
        let stride = self.get("stride")?;
        match self.0.target.processor.family {
            Gfx8 | Gfx9 | Gfx90a | Gfx94 if self.get("add_tid_enable")? == 1 => {
                Some(self.get("data_format")? << 14 | stride)
            }
            Gfx12 => Some(stride << [0, 2, 3, 5][self.get("stride_scale")? as usize]),
            _ => Some(stride),
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let is_swizzled = || Some(self.get("swizzle_enable")? != 0);
        let family = self.0.target.processor.family;
        Some(match (family, self.get("oob_select")) {
            (Gfx117 | Gfx125 | Gfx13, _) => return None,
            (_, Some(0)) => Bounds::IndexAndOffset,
            (_, Some(1)) => Bounds::Index,
            (_, Some(2)) => Bounds::OnlyEmpty,
            (Gfx10 | Gfx103, Some(_)) => Bounds::Bytes,
            // Word 3 alone says "raw"; only a word 1 that is given can say otherwise.
            (_, Some(_)) if self.stride() > Some(0) && is_swizzled() == Some(true) => {
                Bounds::IndexAndOffset
            }
            (_, Some(_)) => Bounds::Bytes,
            (Gfx10 | Gfx103 | Gfx11 | Gfx115 | Gfx12, None) => return None,
            _ if self.stride()? == 0 => Bounds::Bytes,
            (Gfx6 | Gfx7, _) => Bounds::Index,
            (Gfx8, _) if is_swizzled()? => Bounds::Index,
            (Gfx8, _) => Bounds::Bytes,
            _ => Bounds::ByInstruction,
        })
    }

    fn id(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| Some(self.slot(name)?.id()))
    }

    fn meaning(&self, name: &str) -> Option<String> {
        let slot = self.slot(name)?;
        self.0.value(&slot).map(|_| self.0.meaning(&slot))
    }

    fn size_tile(&self) -> Tile {
        let (value, detail) = match (self.records(), self.bounds(), self.stride()) {
            (None, ..) => (UNKNOWN.into(), String::new()),
            (Some(0), ..) => ("0 B".into(), "no records".into()),
            (Some(bytes), Some(Bounds::Bytes), Some(_)) | (Some(bytes), None, Some(0)) => {
                (format!("{bytes} B"), "the record count is in bytes".into())
            }
            (Some(_), Some(Bounds::OnlyEmpty), _) | (Some(_), Some(Bounds::Index), Some(0)) => {
                ("no limit".into(), "byte offsets are not checked".into())
            }
            (Some(records), Some(_), Some(stride)) => (
                format!("{} B", records * stride),
                format!("{records} records × {stride} B"),
            ),
            (Some(records), ..) => (UNKNOWN.into(), format!("{records} records")),
        };
        tile(
            "Size",
            value,
            &detail,
            self.id(&["num_records", "num_records_mid"]),
        )
    }

    fn format_tile(&self) -> Tile {
        let value = match (self.meaning("data_format"), self.meaning("num_format")) {
            _ if self.0.format_extends_stride() => Some("–".into()),
            (Some(data), _) if self.get("data_format") == Some(0) => Some(data),
            (Some(data), Some(number)) => Some(format!("{data}_{number}")),
            _ => self.meaning("format"),
        };
        let sources: Option<Vec<String>> = ["dst_sel_x", "dst_sel_y", "dst_sel_z", "dst_sel_w"]
            .iter()
            .map(|name| self.meaning(name))
            .collect();
        let detail = match sources {
            _ if self.0.format_extends_stride() => "the format bits extend the stride".into(),
            Some(sources) => format!(
                "converting loads return {}",
                sources.join(", ").replace("constant ", "")
            ),
            None => String::new(),
        };
        tile(
            "Format",
            value.unwrap_or(UNKNOWN.into()),
            &detail,
            self.id(&["format", "data_format"]),
        )
    }

    fn bounds_tile(&self) -> Tile {
        let records = self
            .records()
            .map_or("the record count".into(), |count| count.to_string());
        let stride = self
            .stride()
            .map_or(String::new(), |bytes| format!(" of {bytes}"));
        let (value, rule) = match self.bounds() {
            Some(Bounds::Bytes) => ("raw", format!("its byte offset reaches {records}")),
            Some(Bounds::Index) => ("by index", format!("its index reaches {records}")),
            Some(Bounds::IndexAndOffset) => (
                "index and offset",
                format!("its index reaches {records} or its offset the stride{stride}"),
            ),
            Some(Bounds::ByInstruction) => (
                "by index",
                format!("its index, or without one its byte offset, reaches {records}"),
            ),
            Some(Bounds::OnlyEmpty) => ("unchecked", "the record count is 0".into()),
            None => {
                let why = match self.0.target.processor.family {
                    Gfx117 | Gfx125 | Gfx13 => "The rule is not published for this processor.",
                    family if family < Gfx10 => {
                        "The stride in word 1 decides: bytes when it is 0, else mostly records."
                    }
                    _ => "Word 3 decides.",
                };
                return tile("Bounds", UNKNOWN.into(), why, None);
            }
        };
        let rule = format!("A load returns 0, and a store is dropped, when {rule}.");
        tile(
            "Bounds",
            value.into(),
            &rule,
            self.id(&["oob_select", "stride"]),
        )
    }
}

const UNKNOWN: &str = "unknown";

pub(super) fn tiles(descriptor: &Descriptor) -> Vec<Tile> {
    let buffer = Buffer(descriptor);
    let base = buffer.spanning(&["base_address", "base_address_hi"]);
    let flag = |name, text| {
        buffer
            .get(name)
            .is_some_and(|value| value != 0)
            .then_some(text)
    };
    let traits: Vec<_> = [
        flag("swizzle_enable", "swizzled"),
        flag("add_tid_enable", "a record for each lane"),
    ]
    .into_iter()
    .flatten()
    .collect();
    let stride = buffer
        .stride()
        .map_or(UNKNOWN.into(), |bytes| format!("{bytes} B"));
    Vec::from([
        tile(
            "Base",
            base.map_or(UNKNOWN.into(), |base| format!("{base:#x}")),
            "",
            buffer.id(&["base_address"]),
        ),
        buffer.size_tile(),
        tile(
            "Stride",
            stride,
            &traits.join(" · "),
            buffer.id(&["stride"]),
        ),
        buffer.format_tile(),
        buffer.bounds_tile(),
    ])
}
