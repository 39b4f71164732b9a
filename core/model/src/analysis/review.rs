//! What saving an edit would do: to the fields, to the metadata and to the findings.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::kernel::Kernel;
use super::{Change, FieldDiff, Finding, check, diff};
use crate::descriptor::{Descriptor, Metadata, NoCode};
use crate::layout::{Setting, Slot};

/// A value that both the descriptor and the metadata give. It displays as its name in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Repeated {
    Lds,
    Scratch,
    Kernarg,
    WaveSize,
    DynamicStack,
    WgpMode,
}

impl Repeated {
    const ALL: [Self; 6] = [
        Self::Lds,
        Self::Scratch,
        Self::Kernarg,
        Self::WaveSize,
        Self::DynamicStack,
        Self::WgpMode,
    ];

    /// Those that are no flags. Every compiler writes them alike in both places.
    pub const SIZES: [Self; 4] = [Self::Lds, Self::Scratch, Self::Kernarg, Self::WaveSize];

    /// The one that a field holds.
    pub fn in_field(slot: &Slot) -> Option<Self> {
        Some(match slot.field.setting? {
            Setting::Lds => Self::Lds,
            Setting::Scratch => Self::Scratch,
            Setting::Kernarg => Self::Kernarg,
            Setting::Wave32 => Self::WaveSize,
            Setting::DynamicStack => Self::DynamicStack,
            Setting::WgpMode => Self::WgpMode,
            _ => return None,
        })
    }

    /// Whether an edit gives it another value.
    pub fn is_changed(self, before: &Descriptor, after: &Descriptor) -> bool {
        let [old, new] = [before, after].map(Kernel::new);
        !new.is_shader() && self.own(&old) != self.own(&new)
    }

    /// Whether HIP goes by the metadata's value and ignores the descriptor's.
    pub fn is_taken_from_metadata(self) -> bool {
        matches!(self, Self::Lds | Self::Scratch | Self::Kernarg)
    }

    fn is_flag(self) -> bool {
        matches!(self, Self::DynamicStack | Self::WgpMode)
    }

    /// The descriptor's value, where it gives one.
    pub fn own(self, kernel: &Kernel) -> Option<u32> {
        let flag = |setting| {
            let raw = kernel.raw(setting).filter(|_| kernel.knows_processor());
            raw.map(|raw| raw as u32)
        };
        // A shader's resources fall back on the metadata, which must not be compared with itself.
        let size = |setting, value: Option<u32>| value.filter(|_| kernel.encodes(setting));
        match self {
            Self::Lds => size(Setting::Lds, kernel.lds),
            Self::Scratch => size(Setting::Scratch, kernel.scratch),
            // Zero means "not given".
            Self::Kernarg => (kernel.amount(Setting::Kernarg))
                .filter(|&bytes| bytes > 0 || kernel.metadata.kernarg_bytes == Some(0)),
            Self::WaveSize => (kernel.stated_lanes)
                .filter(|_| kernel.knows_processor() && kernel.descriptor.contents().has_bits()),
            Self::DynamicStack => flag(Setting::DynamicStack),
            Self::WgpMode => flag(Setting::WgpMode),
        }
    }

    /// Replaces the metadata's value, if it has one, and returns the old.
    fn replace(self, metadata: &mut Metadata, value: u32) -> Option<u32> {
        let number = |old: &mut Option<u32>| Some(core::mem::replace(old.as_mut()?, value));
        let flag =
            |old: &mut Option<bool>| Some(core::mem::replace(old.as_mut()?, value != 0).into());
        match self {
            Self::Lds => number(&mut metadata.lds_bytes),
            Self::Scratch => number(&mut metadata.scratch_bytes),
            Self::Kernarg => number(&mut metadata.kernarg_bytes),
            Self::WaveSize => number(&mut metadata.wave_size),
            Self::DynamicStack => flag(&mut metadata.dynamic_stack),
            Self::WgpMode => flag(&mut metadata.wgp_mode),
        }
    }

    fn text(self, value: u32) -> String {
        match (self.is_flag(), value) {
            (true, 0) => "no".into(),
            (true, _) => "yes".into(),
            _ => value.to_string(),
        }
    }
}

impl fmt::Display for Repeated {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Lds => "LDS size",
            Self::Scratch => "scratch size",
            Self::Kernarg => "kernarg size",
            Self::WaveSize => "wave size",
            Self::DynamicStack => "dynamic stack",
            Self::WgpMode => "WGP mode",
        })
    }
}

/// A value of the metadata that takes the descriptor's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MetadataChange {
    /// Which value.
    pub what: Repeated,
    /// What the metadata had; 0 or 1 for a flag.
    pub from: u32,
    /// What the descriptor has.
    pub to: u32,
}

impl MetadataChange {
    /// Both values as text.
    pub fn values(&self) -> [String; 2] {
        [self.from, self.to].map(|value| self.what.text(value))
    }
}

/// Brings an edited kernel's metadata in step with its descriptor, and returns what changed.
///
/// A value follows if the edit changed it, or if it is `forced`. Any other is left, even where the two
/// differ: the metadata may be the one that is right, and an edit of something else must not undo that.
pub fn sync_metadata(
    before: &Descriptor,
    after: &mut Descriptor,
    forced: &[Repeated],
) -> Vec<MetadataChange> {
    let (old, new) = (Kernel::new(before), Kernel::new(after));
    let wanted = Repeated::ALL.map(|what| {
        let follows = |value: &u32| forced.contains(&what) || what.own(&old) != Some(*value);
        let own = what.own(&new).filter(|_| !new.is_shader());
        Some((what, own.filter(follows)?))
    });
    let change = |(what, to): (Repeated, u32)| {
        let from = what.replace(after.facts.metadata.as_mut()?, to)?;
        (from != to).then_some(MetadataChange { what, from, to })
    };
    wanted.into_iter().flatten().filter_map(change).collect()
}

/// What an edit does to a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    /// The fields that get other values.
    pub fields: Vec<FieldDiff>,
    /// What keeps the metadata in step, whether or not that was asked for.
    pub metadata: Vec<MetadataChange>,
    /// The findings that the kernel did not have.
    pub brought: Vec<Finding>,
    /// The findings that the edit has [`cleared`].
    pub cleared: Vec<Finding>,
    /// Why the kernel's code, which was checked before the edit, is not after it.
    pub unchecked_code: Option<NoCode>,
}

/// The findings of rules that fire before an edit and not after it.
///
/// An edit that leads away from the code that was read clears nothing that only the code showed.
pub fn cleared(before: &Descriptor, after: &Descriptor) -> Vec<Finding> {
    let has = |findings: &[Finding], id| findings.iter().any(|it| it.id == id);
    let (mut cleared, left) = (check(before), check(after));
    cleared.retain(|old| !has(&left, old.id));
    if unchecked_code(before, after).is_some() {
        let mut without_code = before.clone();
        without_code.facts.code = None;
        let still_checked = check(&without_code);
        cleared.retain(|old| has(&still_checked, old.id));
    }
    cleared
}

fn unchecked_code(before: &Descriptor, after: &Descriptor) -> Option<NoCode> {
    before.code().ok().and(after.code().err())
}

/// Reviews saving the bits of `edited` into the kernel `before`, whose target and facts stay as they are.
///
/// The metadata follows the values that the edit changes, and those that are `forced`.
pub fn review(
    before: &Descriptor,
    edited: &Descriptor,
    syncs_metadata: bool,
    forced: &[Repeated],
) -> Review {
    let mut after = before.clone();
    after.copy_bits_from(edited);
    let mut synced = after.clone();
    let metadata = sync_metadata(before, &mut synced, forced);
    let saved = if syncs_metadata { &synced } else { &after };
    let (known, mut brought) = (check(before), check(saved));
    brought.retain(|new| !known.iter().any(|old| old.message == new.message));
    let mut fields = diff(before, &after);
    fields.retain(|row| matches!(row.change, Change::Value | Change::Moved | Change::OneSided));
    Review {
        fields,
        metadata,
        brought,
        cleared: cleared(before, saved),
        unchecked_code: unchecked_code(before, saved),
    }
}
