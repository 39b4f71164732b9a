//! Finds the kernels' metadata in a text, and hands each kernel its entry.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec;

use crate::descriptor::{Descriptor, Metadata};
use crate::metadata::yaml::Yaml;
use crate::metadata::{hsa, hsa_v2};
use crate::text::outline;
use crate::text::wrapping::Line;

/// Kernels that share a name take their entries in order.
pub(super) fn attach<'d>(lines: &[Line], descriptors: impl Iterator<Item = &'d mut Descriptor>) {
    let mut entries = BTreeMap::<String, VecDeque<Metadata>>::new();
    let is_header = |line: &Line| line.text == "amdhsa.kernels:" || line.raw == "Kernels:";
    for section in lines.chunk_by(|_, next| !is_header(next)) {
        let (header, rest) = (&section[0], &section[1..]);
        if !is_header(header) {
            continue;
        }
        // What follows an ellipsis may be another kernel's.
        let end = rest.iter().position(|line| line.text == "...");
        let list = outline::list(&rest[..end.unwrap_or(rest.len())]);
        let is_v2 = header.raw == "Kernels:";
        let key = if is_v2 { "Kernels" } else { "amdhsa.kernels" };
        let root = Yaml::Map(vec![Yaml::Plain(key.into()), list]);
        let read = if is_v2 { hsa_v2::kernels } else { hsa::kernels };
        for (name, metadata) in read(&root) {
            entries.entry(name).or_default().push_back(metadata);
        }
    }
    for descriptor in descriptors {
        let namesakes = entries.get_mut(&descriptor.facts.name);
        descriptor.facts.metadata = namesakes.and_then(VecDeque::pop_front);
    }
}
