//! Kernel metadata without descriptors: whole, cut short, or picked out with grep.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, skip};
use kdscope_model::descriptor::Metadata;
use kdscope_model::metadata::hsa;
use kdscope_model::metadata::yaml::Yaml;

use crate::counts::{self, metadata};
use crate::evidence::Evidence;
use crate::reading::{Input, Outcome, Reading, Shape};
use crate::wrapping::Line;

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
pub fn read(input: &Input) -> Outcome {
    let mut kernels = metadata::listed(input.lines);
    let count = |kernels: &[(String, Metadata)]| kernels.iter().filter(|it| has_counts(it)).count();
    // Lines that were left out can break the nesting.
    let loose = excerpted(input.lines);
    if count(&loose) > count(&kernels) {
        kernels = loose;
    }
    let mut reading = Reading::default();
    let (counted, others): (Vec<_>, Vec<_>) = kernels.into_iter().partition(has_counts);
    for (name, metadata) in counted {
        reading.add(
            counts::descriptor(input.target, counts::without_kd(&name), metadata),
            Shape::Metadata,
        )?;
    }
    if others.iter().any(|(name, _)| !name.is_empty()) {
        let names = others.iter().map(|(name, _)| name.as_str());
        let skipped = counts::were_skipped(names.filter(|name| !name.is_empty()));
        reading.notes.add(&format!(
            "{skipped}: the metadata gives no count of registers."
        ));
    }
    metadata::note_other_values(input.lines, &mut reading.notes);
    reading.offer(Evidence::Labels)
}
