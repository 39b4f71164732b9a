//! The JSON of `list`, `show`, `check` and `diff`: an object a line, or as jq lays it out.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, has_any};
use kdscope_export::labels;
use kdscope_model::descriptor::{Argument, Descriptor, Metadata, Origin, ProcessorSource};
use kdscope_model::layout::Layout;
use kdscope_model::target::{Target, TargetError};
use serde_json::{Map, Value};

use crate::counts;
use crate::error::Error;
use crate::evidence::Evidence;
use crate::reading::{Outcome, Reading, Shape};
use crate::wrapping::{Line, variants};

type Object = Map<String, Value>;

/// Keys that only our objects have beside a name and a target.
const SIGNS: [&str; 2] = ["\"layout\"", "\"verdict\""];

pub fn read(lines: &[Line]) -> Outcome {
    let mut reading = Reading::default();
    if !lines.iter().any(|line| has_any(line.text, &SIGNS)) {
        return Ok(None);
    }
    let mut failure = None;
    for (line, text) in documents(lines)
        .into_iter()
        .filter(|it| has_any(&it.1, &SIGNS))
    {
        let mut wrong = |why: &str| {
            reading
                .notes
                .add(&format!("Line {line} was skipped: {why}."));
            failure.get_or_insert_with(|| Error::at(line, why));
        };
        let values = match serde_json::from_str(&text) {
            Ok(Value::Array(values)) => values,
            Ok(value) => [value].into(),
            Err(_) if has_any(&text, &["\"processor\"", "\"before\""]) => {
                wrong("this JSON of kdscope's is cut short or damaged");
                continue;
            }
            Err(_) => continue,
        };
        let objects = values.iter().filter_map(Value::as_object);
        let ours = objects.filter(|it| it.contains_key("name") && it.contains_key("target"));
        let entries: Vec<_> = ours
            .filter_map(|it| entries(it).map_err(|why| wrong(&why)).ok())
            .collect();
        for entry in entries.into_iter().flatten() {
            reading.add(entry, Shape::Json)?;
        }
    }
    match failure {
        Some(error) if reading.descriptors.is_empty() => Err(error),
        _ => reading.offer(Evidence::Syntax),
    }
}

/// The object behind a log's prefix. One or two lines are too few for `wrapping` to find that prefix.
fn behind_prefix(line: &str) -> Option<&str> {
    let (lead, rest) = scan::span(line, |c| c != '{' && c != '"');
    (lead.ends_with(' ') && !lead.ends_with("[ ") && rest.starts_with("{\"")).then_some(rest)
}

/// Each stretch of lines from a bracket at the start of one to the bracket that closes it, and its first line.
fn documents(lines: &[Line]) -> Vec<(usize, String)> {
    let mut documents: Vec<(usize, String)> = Vec::new();
    let mut depth = 0usize;
    let with_objects = lines.iter().filter(|line| line.text.contains("{\""));
    let may_be_prefixed = with_objects.count() * 2 >= lines.len();
    for line in lines {
        let prefixed = behind_prefix(line.raw).filter(|_| may_be_prefixed && depth == 0);
        let raw = prefixed.unwrap_or(line.raw);
        // A whole object in a line starts afresh, even after one that was cut short.
        if prefixed.is_some()
            || line.text.starts_with("{\"") && line.indent == 0
            || depth == 0 && line.text.starts_with(['{', '['])
        {
            documents.push((line.number, String::new()));
            depth = 0;
        } else if depth == 0 {
            continue;
        }
        let mut rest = raw;
        while let Some(at) = rest.find(['{', '[', '}', ']', '"']) {
            let (mark, end) = (rest.as_bytes()[at], &rest[at + 1..]);
            rest = if mark == b'"' {
                scan::unescape(end, b'"').1
            } else {
                end
            };
            depth = (depth + usize::from(b"{[".contains(&mark)))
                .saturating_sub(b"}]".contains(&mark).into());
        }
        documents
            .last_mut()
            .into_iter()
            .for_each(|(_, text)| *text += raw);
    }
    documents
}

fn text_of<'a>(object: &'a Object, key: &str) -> Result<&'a str, String> {
    let text = object.get(key).and_then(Value::as_str);
    text.ok_or_else(|| format!("it has no {key:?}"))
}

fn target(object: &Object) -> Result<(Target, ProcessorSource), String> {
    if let Some(mach) = object.get("mach").and_then(Value::as_u64) {
        return Ok((Target::default(), ProcessorSource::Unknown(mach as u8)));
    }
    let target = text_of(object, "target")?.parse();
    let source = match object.get("target_assumed").and_then(Value::as_bool) {
        Some(true) => ProcessorSource::Assumed,
        _ => ProcessorSource::Stated,
    };
    Ok((target.map_err(|it: TargetError| it.to_string())?, source))
}

/// The name, target and bytes that every object but those of `diff` has.
pub fn descriptor(object: &Object) -> Result<Descriptor, String> {
    let id = text_of(object, "layout")?;
    let layout = Layout::ALL.iter().find(|layout| layout.id() == id);
    let layout = *layout.ok_or_else(|| format!("there is no layout {id:?}"))?;
    let (target, processor) = target(object)?;
    let digits = text_of(object, "bytes")?;
    let decode = |digits: String| {
        base16ct::mixed::decode_vec(digits).map_err(|_| String::from("its bytes are not hex"))
    };
    let bytes = decode(digits.replace('?', "0"))?;
    let mut descriptor = Descriptor::new(layout, target, bytes).map_err(|it| it.to_string())?;
    let unknown = digits.chars().map(|it| if it == '?' { 'f' } else { '0' });
    descriptor.forget(&decode(unknown.collect())?);
    descriptor.facts.name = text_of(object, "name")?.into();
    descriptor.facts.processor = processor;
    Ok(descriptor)
}

fn entries(object: &Object) -> Result<Vec<Descriptor>, String> {
    if !object.contains_key("verdict") {
        return Ok([with_facts(descriptor(object)?, object)].into());
    }
    let (name, (target, processor)) = (text_of(object, "name")?, target(object)?);
    let side = |label: &str| {
        let columns = object.get(label)?.as_object()?;
        let mut entry = counts::descriptor(target, name, counts_in_columns(columns, true)?);
        entry.facts.processor = processor;
        entry.facts.occupancy_is_upper_bound = is_upper_bound(columns);
        variants::label(&mut entry, label);
        Some(entry)
    };
    Ok(["before", "after"].into_iter().filter_map(side).collect())
}

fn with_facts(mut descriptor: Descriptor, object: &Object) -> Descriptor {
    // A digit of the bytes is unknown if any of its bits is.
    let fields = object.get("fields").and_then(Value::as_array);
    for field in fields
        .into_iter()
        .flatten()
        .filter(|_| descriptor.unknown_mask().is_some())
        .collect::<Vec<_>>()
    {
        if let Some((id, value)) = field["id"].as_str().zip(field["value"].as_u64())
            && descriptor.get(id).is_none()
        {
            let _ = descriptor.set(id, value);
        }
    }
    let has_no_bits = descriptor.hex().bytes().all(|digit| digit == b'?');
    let resources = object.get("resources").and_then(Value::as_object);
    descriptor.facts.metadata = match object.get("metadata") {
        Some(recorded) => recorded.as_object().map(metadata),
        None => counts_in_columns(object, has_no_bits)
            .or_else(|| counts_in_columns(resources.filter(|_| has_no_bits)?, true)),
    };
    descriptor.facts.occupancy_is_upper_bound = is_upper_bound(resources.unwrap_or(object));
    if descriptor.leaves_wave_size_open() {
        // The default may have been assumed, and would then pass for stated.
        let is_sure =
            (object.get("assumptions").and_then(Value::as_array)).is_some_and(Vec::is_empty);
        let shown = count(resources.unwrap_or(object), "wave_size");
        let shown = shown.filter(|&lanes| is_sure || lanes != descriptor.wave_size());
        let recorded = object
            .get("metadata")
            .and_then(|it| count(it.as_object()?, "wave_size"));
        descriptor.facts.wave_size = shown.or(recorded);
    }
    descriptor
}

fn is_upper_bound(figures: &Object) -> bool {
    figures.get(labels::IS_UPPER_BOUND) == Some(&Value::Bool(true))
}

fn count(object: &Object, key: &str) -> Option<u32> {
    object.get(key)?.as_u64()?.try_into().ok()
}

/// Without bits, the descriptor's own figures are counts too.
fn counts_in_columns(columns: &Object, has_no_bits: bool) -> Option<Metadata> {
    let own = |key| count(columns, key).filter(|_| has_no_bits);
    let counts = Metadata {
        vgprs: count(columns, "used_vgprs").or(own("vgprs")),
        sgprs: count(columns, "used_sgprs").or(own("sgprs")),
        lds_bytes: own("lds_bytes"),
        scratch_bytes: own("scratch_bytes"),
        // Only a side of a comparison has no list of assumptions, and its wave size is not in doubt.
        wave_size: own("wave_size")
            .filter(|_| columns.contains_key("limiter") && !columns.contains_key("assumptions")),
        vgpr_spills: count(columns, "vgpr_spills"),
        sgpr_spills: count(columns, "sgpr_spills"),
        ..Metadata::default()
    };
    (counts != Metadata::default()).then(|| Metadata {
        origin: if has_no_bits {
            Origin::Text
        } else {
            Origin::Note
        },
        reported_occupancy: count(columns, "occupancy"),
        ..counts
    })
}

fn metadata(object: &Object) -> Metadata {
    let flag = |key| object.get(key).and_then(Value::as_bool);
    let items = |key| {
        object
            .get(key)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
    };
    let argument = |argument: &Value| {
        let argument = argument.as_object()?;
        let text = |key| text_of(argument, key).unwrap_or_default().into();
        Some(Argument {
            name: text("name"),
            type_name: text("type_name"),
            kind: text("kind"),
            offset: count(argument, "offset")?,
            size: count(argument, "size")?,
        })
    };
    let sides = |key| {
        let sides = items(key).map(|it| it.as_u64()?.try_into().ok());
        sides.collect::<Option<Vec<u32>>>()?.try_into().ok()
    };
    let named = |pair: &Value| Some((pair[0].as_str()?.into(), pair[1].as_str()?.into()));
    let origin = Origin::ALL
        .into_iter()
        .find(|it| text_of(object, "origin") == Ok(it.id()));
    Metadata {
        origin: origin.unwrap_or_default(),
        reported_occupancy: count(object, "reported_occupancy"),
        vgprs: count(object, "vgprs"),
        agprs: count(object, "agprs"),
        sgprs: count(object, "sgprs"),
        lds_bytes: count(object, "lds_bytes"),
        scratch_bytes: count(object, "scratch_bytes"),
        kernarg_bytes: count(object, "kernarg_bytes"),
        wave_size: count(object, "wave_size"),
        max_workgroup_size: count(object, "max_workgroup_size"),
        required_workgroup_size: count(object, "required_workgroup_size"),
        required_workgroup: sides("required_workgroup"),
        required_cluster: sides("required_cluster"),
        uniform_workgroups: flag("uniform_workgroups"),
        vgpr_spills: count(object, "vgpr_spills"),
        sgpr_spills: count(object, "sgpr_spills"),
        dynamic_stack: flag("dynamic_stack"),
        wgp_mode: flag("wgp_mode"),
        dynamic_vgprs: flag("dynamic_vgprs"),
        arguments: items("arguments").filter_map(argument).collect(),
        named: items("named").filter_map(named).collect(),
    }
}
