//! The list of kernels in a text's HSA metadata.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use kdscope_assembler::scan::{self, skip};
use kdscope_model::descriptor::{Descriptor, Metadata};
use kdscope_model::metadata::yaml::Yaml;
use kdscope_model::metadata::{Tree, hsa, hsa_v2};

use super::record;
use crate::reading::Notes;
use crate::wrapping::Line;
use crate::yaml;

/// The kernels under each `amdhsa.kernels:`, or code object v2's `Kernels:`.
pub fn listed(lines: &[Line]) -> Vec<(String, Metadata)> {
    let mut kernels = Vec::new();
    let is_header = |line: &Line| line.text == "amdhsa.kernels:" || line.raw == "Kernels:";
    for section in lines.chunk_by(|_, next| !is_header(next)) {
        let (header, rest) = (&section[0], &section[1..]);
        if !is_header(header) {
            continue;
        }
        // What follows an ellipsis may be another kernel's.
        let end = rest.iter().position(|line| line.text == "...");
        let list = yaml::list(&rest[..end.unwrap_or(rest.len())]);
        if header.raw == "Kernels:" {
            kernels.extend(hsa_v2::kernels(&Yaml::Map(vec![
                Yaml::Plain("Kernels".into()),
                list,
            ])));
        } else if let Yaml::List(entries) = &list {
            kernels.extend(entries.iter().map(hsa::excerpt));
        }
    }
    kernels
}

/// Notes each count or size that is no number. A test's patterns are meant to be unknown.
pub fn note_other_values(lines: &[Line], notes: &mut Notes) {
    for line in lines.iter().filter(|line| line.prefix == 0) {
        let Some((key, value)) = skip(line.code, "-").split_once(':') else {
            continue;
        };
        let is_count = key.starts_with('.')
            && hsa::is_kernel_key(key)
            && (key.ends_with("_count") || key.ends_with("_size"));
        let value = line.as_typed(scan::before(value, " #").trim());
        if is_count && Yaml::parse(value).is_none_or(|it| (&it).count().is_none()) {
            let (key, value) = (scan::excerpt(key), scan::excerpt(value));
            notes.add(&format!(
                "{key} in line {} was skipped: \"{value}\" is not a number.",
                line.number
            ));
        }
    }
}

/// Hands each kernel its entry. Kernels that share a name take theirs in order.
pub fn attach(lines: &[Line], descriptors: &mut [Descriptor], notes: &mut Notes) {
    let mut entries = BTreeMap::<String, VecDeque<Metadata>>::new();
    for (name, metadata) in listed(lines)
        .into_iter()
        .filter(|(name, _)| !name.is_empty())
    {
        entries
            .entry(record::without_kd(&name).into())
            .or_default()
            .push_back(metadata);
    }
    for descriptor in descriptors {
        let namesakes = entries.get_mut(&descriptor.facts.name);
        descriptor.facts.metadata = namesakes.and_then(VecDeque::pop_front);
    }
    let left = Vec::from_iter(entries.iter().filter(|(_, entries)| !entries.is_empty()));
    if !left.is_empty() {
        let skipped = record::were_skipped(left.iter().map(|(name, _)| name.as_str()));
        notes.add(&format!("In the metadata, {skipped}, as the text has no descriptor of that name; paste the metadata alone for its counts."));
    }
    note_other_values(lines, notes);
}
