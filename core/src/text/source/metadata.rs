//! The `amdhsa.kernels` list as compilers print it: one `key: value` a line, nested by indentation.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use crate::descriptor::{Argument, Descriptor, Metadata};
use crate::text::scan::{self, skip};
use crate::text::wrapping::Line;

/// A line's key, its value without quotes, and whether it opens an item of a list.
pub(in crate::text) fn entry<'a>(line: &Line<'a>) -> (&'a str, &'a str, bool) {
    let text = skip(line.text, "-");
    let value = scan::after(text, ":")
        .unwrap_or(text)
        .trim()
        .trim_matches(['\'', '"']);
    (
        scan::before(text, ":"),
        line.as_typed(value),
        line.text.starts_with("- ") || line.side == b'-',
    )
}

/// Where a line's key begins.
pub(in crate::text) fn column(line: &Line) -> usize {
    usize::from(line.indent) + line.text.len() - skip(line.text, "-").len()
}

pub(super) fn attach(lines: &[Line], descriptors: &mut [Descriptor]) {
    let Some(start) = lines.iter().position(|line| line.text == "amdhsa.kernels:") else {
        return;
    };
    let mut kernels: Vec<Metadata> = Vec::new();
    let mut by_name = BTreeMap::<&str, usize>::new();
    let (mut kernel_column, mut list) = (None, "");
    for line in &lines[start + 1..] {
        let (key, value, opens_item) = entry(line);
        if key.starts_with("amdhsa.") || key == "..." || key.starts_with(".end_") {
            break;
        }
        let column = column(line);
        let is_kernel_key = column <= *kernel_column.get_or_insert(column) && key.starts_with('.');
        if is_kernel_key && opens_item {
            if kernels.len() > descriptors.len() + 1024 {
                break;
            }
            kernels.push(Metadata::default());
        }
        let index = kernels.len().wrapping_sub(1);
        let Some(kernel) = kernels.last_mut() else {
            continue;
        };

        if is_kernel_key {
            list = key;
            if key == ".symbol" {
                by_name.insert(value.strip_suffix(".kd").unwrap_or(value), index);
            }
            set(kernel, key, value);
        } else if list == ".args" {
            if opens_item {
                kernel.arguments.push(Argument::default());
            }
            if let Some(argument) = kernel.arguments.last_mut() {
                // Hand-written files put an argument in braces on one line.
                let members = scan::after(line.text, "{").filter(|_| key.starts_with('{'));
                for text in members.iter().flat_map(|members| members.split([',', '}'])) {
                    let text = text.trim();
                    let (key, value, _) = entry(&Line {
                        text,
                        raw: line.as_typed(text),
                        ..*line
                    });
                    set_argument(argument, key, value);
                }
                set_argument(argument, key, value);
            }
        }
        if list == ".reqd_workgroup_size" {
            for size in scan::pieces(value, "[,]")
                .into_iter()
                .filter_map(scan::number)
            {
                let product = kernel
                    .required_workgroup_size
                    .unwrap_or(1)
                    .saturating_mul(size as u32);
                kernel.required_workgroup_size = Some(product);
            }
        }
    }
    for descriptor in descriptors {
        if let Some(index) = by_name.remove(descriptor.facts.name.as_str()) {
            descriptor.facts.metadata = Some(core::mem::take(&mut kernels[index]));
        }
    }
}

fn set_argument(argument: &mut Argument, key: &str, value: &str) {
    let number = count(value).unwrap_or(0);
    match key {
        ".name" => argument.name = String::from(value),
        ".type_name" => argument.type_name = String::from(value),
        ".value_kind" => argument.kind = String::from(value),
        ".offset" => argument.offset = number,
        ".size" => argument.size = number,
        _ => {}
    }
}

/// A value that is a 32-bit number.
pub(in crate::text) fn count(value: &str) -> Option<u32> {
    scan::number(&value.to_ascii_lowercase())?.try_into().ok()
}

/// Takes the keys that kernels and PAL's stages share.
pub(in crate::text) fn set(metadata: &mut Metadata, key: &str, value: &str) {
    let flag = Some(value.eq_ignore_ascii_case("true") || value == "1");
    let member = match key {
        ".uses_dynamic_stack" => return metadata.dynamic_stack = flag,
        ".workgroup_processor_mode" | ".wgp_mode" => return metadata.wgp_mode = flag,
        ".vgpr_count" => &mut metadata.vgprs,
        ".agpr_count" => &mut metadata.agprs,
        ".sgpr_count" => &mut metadata.sgprs,
        ".group_segment_fixed_size" | ".lds_size" => &mut metadata.lds_bytes,
        ".private_segment_fixed_size" | ".scratch_memory_size" | ".stack_frame_size_in_bytes" => {
            &mut metadata.scratch_bytes
        }
        ".kernarg_segment_size" => &mut metadata.kernarg_bytes,
        ".wavefront_size" => &mut metadata.wave_size,
        ".max_flat_workgroup_size" => &mut metadata.max_workgroup_size,
        ".vgpr_spill_count" => &mut metadata.vgpr_spills,
        ".sgpr_spill_count" => &mut metadata.sgpr_spills,
        _ => return,
    };
    *member = count(value);
}
