//! The kernels' metadata in a text: beside their descriptors, or alone.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use crate::descriptor::{Descriptor, Metadata};
use crate::metadata::yaml::Yaml;
use crate::metadata::{hsa, hsa_v2};
use crate::text::outline;
use crate::text::reading::{Evidence, Input, Notes, Outcome, Reading, Shape};
use crate::text::scan::{self, skip};
use crate::text::wrapping::Line;

/// The kernels under each `amdhsa.kernels:`, or code object v2's `Kernels:`.
fn listed(lines: &[Line]) -> Vec<(String, Metadata)> {
    let mut kernels = Vec::new();
    let is_header = |line: &Line| line.text == "amdhsa.kernels:" || line.raw == "Kernels:";
    for section in lines.chunk_by(|_, next| !is_header(next)) {
        let (header, rest) = (&section[0], &section[1..]);
        if !is_header(header) {
            continue;
        }
        // What follows an ellipsis may be another kernel's.
        let end = rest.iter().position(|line| line.text == "...");
        let list = outline::list(&rest[..end.unwrap_or(rest.len())]);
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

/// The kernels of lines that were cut from the list, or picked out with grep. A key that repeats starts the next.
fn excerpted(lines: &[Line]) -> Vec<(String, Metadata)> {
    let key_of = |line: &Line<'_>| {
        let (key, _) = skip(line.text, "-;").split_once(':')?;
        Some((
            usize::from(line.indent) + line.text.find('.')?,
            String::from(key),
        ))
        .filter(|_| key.starts_with('.'))
    };
    let is_count = |(_, key): &(usize, String)| key == ".vgpr_count" || key == ".sgpr_count";
    let Some((column, _)) = lines.iter().filter_map(key_of).find(is_count) else {
        return Vec::new();
    };
    let (mut kernels, mut keys, mut entry) = (Vec::new(), Vec::new(), Vec::new());
    for line in lines {
        // An argument has a name too, further in. A paste's first line may have lost its indentation.
        let is_own = |(at, key): &(usize, String)| *at == column || key != ".name";
        let Some((_, key)) = key_of(line).filter(|it| is_own(it) && hsa::is_kernel_key(&it.1))
        else {
            continue;
        };
        if keys.contains(&key) {
            keys.clear();
            kernels.push(hsa::excerpt(&Yaml::Map(core::mem::take(&mut entry))));
        }
        let value = line
            .as_typed(
                scan::after(line.code, ":")
                    .or(scan::after(line.text, ":"))
                    .unwrap_or(""),
            )
            .trim();
        entry.extend([
            Yaml::Plain(key.clone().into()),
            Yaml::parse(value).unwrap_or(Yaml::NOTHING),
        ]);
        keys.push(key);
    }
    kernels.push(hsa::excerpt(&Yaml::Map(entry)));
    kernels
}

fn has_counts(kernel: &(String, Metadata)) -> bool {
    kernel.1.vgprs.or(kernel.1.sgprs).is_some()
}

/// Metadata without descriptors, as `llvm-readelf --notes` prints it.
pub(in crate::text) fn read(input: &Input) -> Outcome {
    let mut kernels = listed(input.lines);
    let count = |kernels: &[(String, Metadata)]| kernels.iter().filter(|it| has_counts(it)).count();
    // Lines that were left out can break the nesting.
    let loose = excerpted(input.lines);
    if count(&loose) > count(&kernels) {
        kernels = loose;
    }
    let mut reading = Reading::default();
    for (name, metadata) in kernels.into_iter().filter(has_counts) {
        reading.add(super::entry(input.target, &name, metadata), Shape::Metadata)?;
    }
    reading.on(Evidence::Labels)
}

/// Hands each kernel its entry. Kernels that share a name take theirs in order.
pub(in crate::text) fn attach(lines: &[Line], descriptors: &mut [Descriptor], notes: &mut Notes) {
    let mut entries = BTreeMap::<String, VecDeque<Metadata>>::new();
    for (name, metadata) in listed(lines)
        .into_iter()
        .filter(|(name, _)| !name.is_empty())
    {
        entries.entry(name).or_default().push_back(metadata);
    }
    for descriptor in descriptors {
        let namesakes = entries.get_mut(&descriptor.facts.name);
        descriptor.facts.metadata = namesakes.and_then(VecDeque::pop_front);
    }
    let mut left = entries.iter().filter(|(_, entries)| !entries.is_empty());
    if let Some((name, _)) = left.next() {
        let others = match left.count() {
            0 => String::new(),
            count => format!(" and of {count} more"),
        };
        let name = scan::excerpt(name);
        notes.add(&format!("The metadata of {name}{others} was skipped, as the text has no descriptor of that name; paste it alone for its counts."));
    }
}
