//! A note's kernels, and where it stores the values that repeat a descriptor's.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::Repeated;
use kdscope_model::descriptor::Metadata;
use kdscope_model::limits;
use kdscope_model::metadata::yaml::{Yaml, YamlError};
use kdscope_model::metadata::{Tree, hsa, hsa_v2};

use crate::msgpack::Value;

/// A value, its key in MessagePack, and its key among the `CodeProps` of code object v2.
type Keys = (Repeated, &'static str, Option<&'static str>);

#[rustfmt::skip]
const KEYS: [Keys; 6] = [
    (Repeated::Lds, ".group_segment_fixed_size", Some("GroupSegmentFixedSize")),
    (Repeated::Scratch, ".private_segment_fixed_size", Some("PrivateSegmentFixedSize")),
    (Repeated::Kernarg, ".kernarg_segment_size", Some("KernargSegmentSize")),
    (Repeated::WaveSize, ".wavefront_size", Some("WavefrontSize")),
    (Repeated::DynamicStack, ".uses_dynamic_stack", Some("IsDynamicCallStack")),
    (Repeated::WgpMode, ".workgroup_processor_mode", None),
];

/// One kernel in a note.
#[derive(Clone)]
pub(super) struct KernelMetadata {
    pub name: String,
    pub metadata: Metadata,
    /// The offset in the code object of each value that repeats the descriptor.
    pub offsets: Vec<(Repeated, u64)>,
}

/// What one note gave.
#[derive(Default)]
pub(super) struct NoteKernels {
    pub kernels: Vec<KernelMetadata>,
    /// Why some or all of its kernels were left out.
    pub problem: Option<String>,
}

impl NoteKernels {
    fn of(entries: impl Iterator<Item = Option<KernelMetadata>>) -> Self {
        let mut note = Self::default();
        for (index, entry) in (0..).zip(entries) {
            if index == limits::ENTRIES {
                note.problem = Some(format!(
                    "the metadata lists more than {index} kernels, which is the limit"
                ));
                break;
            }
            if entry.is_none() && note.problem.is_none() {
                note.problem = Some("damaged: an entry of the metadata names no kernel".into());
            }
            note.kernels.extend(entry);
        }
        note
    }

    fn left_out(cause: impl core::fmt::Display) -> Self {
        Self {
            kernels: Vec::new(),
            problem: Some(format!("the metadata note {cause} and was left out")),
        }
    }
}

/// The kernels of a note, whose `root` is `None` if it is damaged.
///
/// Given the note's offset in the code object, their values are located too.
pub(super) fn in_message_pack(
    root: Option<Value>,
    offset: Option<u64>,
    is_abridged: bool,
) -> NoteKernels {
    let Some(root) = root else {
        return NoteKernels::left_out("is damaged");
    };
    let entry = |entry: Value| {
        let (name, metadata) = hsa::kernel(entry, is_abridged)?;
        let locate = |start| {
            offsets(
                entry,
                |&(_, key, _)| Some(key),
                |value| Some(start + value.offset() as u64),
            )
        };
        Some(KernelMetadata {
            name,
            metadata,
            offsets: offset.map(locate).unwrap_or_default(),
        })
    };
    NoteKernels::of(hsa::entries(root).map(entry))
}

/// The same for code object v2.
pub(super) fn in_yaml(note: &[u8], offset: Option<u64>) -> NoteKernels {
    let text = str::from_utf8(note).map_err(|_| YamlError::Damaged);
    let root = match text
        .and_then(|it| Yaml::parse_up_to(limits::YAML_VALUES, it.trim_end_matches('\0')))
    {
        Ok(root) => root,
        Err(cause) => return NoteKernels::left_out(cause),
    };
    let entry = |entry: &Yaml| {
        let (name, metadata) = hsa_v2::kernel(entry)?;
        let locate = |(start, properties)| {
            offsets(
                properties,
                |&(.., key)| key,
                |value| match value {
                    &Yaml::Located(_, at) => Some(start + at as u64),
                    _ => None,
                },
            )
        };
        let offsets = offset
            .zip(entry.get("CodeProps"))
            .map(locate)
            .unwrap_or_default();
        Some(KernelMetadata {
            name,
            metadata,
            offsets,
        })
    };
    NoteKernels::of(hsa_v2::entries(&root).map(entry))
}

/// Where each number or flag under one of the [`KEYS`] is. A key that a map repeats is found each time,
/// because readers differ in which they take.
fn offsets<'a, T: Tree<'a>>(
    map: T,
    key_of: impl Fn(&Keys) -> Option<&'static str>,
    offset_of: impl Fn(T) -> Option<u64>,
) -> Vec<(Repeated, u64)> {
    let locate = |(key, value): (T, T)| {
        let key = key.text()?;
        let (what, ..) = KEYS.iter().find(|keys| key_of(keys) == Some(key))?;
        // A number in place of a list's head would leave the items behind.
        value.flag()?;
        Some((*what, offset_of(value)?))
    };
    map.entries().filter_map(locate).collect()
}
