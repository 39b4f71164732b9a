//! Shader registers by number: PAL's metadata, and cutting a list into shaders.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::dump::{self, Run};
use super::reader::{Found, Input};
use super::scan::{self, after, pieces, skip};
use super::source::metadata;
use super::{ByteOrder, Error};
use crate::descriptor::{Descriptor, Metadata};
use crate::layout::{Layout, Stage, byte_address, is_pseudo_key, register_with_key};
use crate::limits;

pub(super) fn keys(list: &Descriptor) -> Vec<u32> {
    let pairs = list.bytes().as_chunks::<8>().0.iter();
    pairs
        .map(|&[a, b, c, d, ..]| u32::from_le_bytes([a, b, c, d]))
        .collect()
}

/// Whether bytes of unknown layout read well as keys and values.
pub(super) fn is_plausible(list: &Descriptor) -> bool {
    has_register(list)
        && keys(list)
            .iter()
            .all(|&key| is_pseudo_key(key) && key != 0 || (0x2000..0x4_0000).contains(&key))
}

fn has_register(list: &Descriptor) -> bool {
    let is_known =
        |&key: &u32| key > 8 && register_with_key(key, list.target.processor.family).is_some();
    keys(list).iter().any(is_known)
}

/// The registers at these places of the list.
fn select(list: &Descriptor, places: &[usize], name: &str) -> Descriptor {
    let pick = |bytes: &[u8]| {
        let mut picked = Vec::new();
        places.iter().for_each(|place| {
            picked.extend_from_slice(bytes.get(place * 8..place * 8 + 8).unwrap_or(&[]))
        });
        picked
    };
    let mut shader = Descriptor::new(Layout::Registers, list.target, pick(list.bytes()))
        .unwrap_or_else(|_| list.clone());
    shader.forget(&pick(list.unknown_mask().unwrap_or(&[])));
    shader.facts.name = name.into();
    shader
}

/// Adds a descriptor for each function and stage in the list.
pub(super) fn add(
    input: &Input,
    list: &Descriptor,
    name: &str,
    what: &str,
    found: &mut Found,
) -> Result<(), Error> {
    let keys = keys(list);
    Error::check(keys.len(), limits::TEXT_REGISTERS, "registers")?;
    if input.is_export {
        return found.add(list.clone(), what);
    }
    let family = list.target.processor.family;
    let is_given = |place: usize| {
        (32..64).any(|bit| list.read(place * 64 + bit..place * 64 + bit + 1).is_some())
    };
    let mut function: Vec<usize> = Vec::new();
    for place in 0..=keys.len() {
        let key = keys.get(place).copied();
        // Mesa ends each function with key 8.
        let ends =
            |&earlier: &usize| key.is_none_or(|key| keys[earlier] == key) || keys[earlier] == 8;
        if function.iter().any(ends) {
            let has_stage = |stage: &Stage| {
                function
                    .iter()
                    .any(|&place| Stage::of(keys[place], family) == Some(*stage))
            };
            let stages: Vec<Stage> = Stage::ALL.into_iter().filter(has_stage).collect();
            let mut rest = function.clone();
            for stage in stages.iter().filter(|_| stages.len() > 1) {
                let mut places = function.clone();
                places.retain(|&place| stage.uses(keys[place], family));
                rest.retain(|&place| !stage.uses(keys[place], family));
                found.add(select(list, &places, stage.name()), what)?;
            }
            let rest_name = match stages[..] {
                [stage] if name.is_empty() => stage.name(),
                [_, _, ..] => "pipeline",
                _ => name,
            };
            if !rest.is_empty() {
                let shader = select(list, &rest, rest_name);
                found.misfits += shader
                    .words()
                    .iter()
                    .filter(|word| word.caveat().is_some())
                    .count();
                found.add(shader, what)?;
            }
            function.clear();
        }
        if key.is_some() && is_given(place) {
            function.push(place);
        }
    }
    Ok(())
}

/// A stage's or a function's named values.
struct Described<'a> {
    key: &'a str,
    name: &'a str,
    metadata: Metadata,
}

/// Reads `key: value` lines, the legacy directive, and PAL's named values.
pub(super) fn read(input: &Input, found: &mut Found) -> Result<(), Error> {
    let mut run = Run::default();
    let mut is_whole = false;
    for line in input.lines {
        let number = |text: &str| metadata::count(text).map(u64::from);
        let legacy = after(line.text, ".amd_amdgpu_pal_metadata");
        for piece in pieces(legacy.unwrap_or(""), ",") {
            let value = number(piece)
                .ok_or_else(|| Error::at(line.number, "PAL metadata must be 32-bit numbers"))?;
            run.push_value(Some(value), 4);
        }
        // llvm-readelf prints the legacy note as `[key: value][key: value]`.
        for entry in line.text.split(']') {
            let (key, rest) = scan::span(skip(entry, "'\"["), scan::in_word);
            let Some(key) = number(key).filter(|_| skip(rest, "'\"").starts_with([':', '(']))
            else {
                break;
            };
            let (value, rest) = scan::first_word(skip(after(rest, ":").unwrap_or(""), ""));
            let value = value.trim_end_matches(',');
            if (value == "?" || number(value).is_some()) && !rest.starts_with(scan::in_word) {
                run.push_value(Some(key), 4);
                run.push_value(number(value), 4);
            }
        }
        is_whole |=
            legacy.is_some() || matches!(line.text, "amdpal.pipelines:" | "amd pal metadata:");
        run.check_size(0)?;
    }
    let list = dump::build(input, Layout::Registers, run.digits(ByteOrder::Memory))?;
    if run.len() > 0 && (is_whole || has_register(&list)) {
        add(input, &list, "", "PAL metadata", found)?;
    }
    if !is_whole || input.is_export {
        return Ok(());
    }
    for shader in &mut found.paste.descriptors {
        // A whole list that does not set the stage's wave32 flag leaves it clear.
        let flag = shader.stage().and_then(Stage::wave32_flag);
        let is_pal = keys(shader).iter().any(|&key| byte_address(key) != key);
        shader.facts.wave_size = flag
            .filter(|_| is_pal)
            .map(|flag| if shader.get(flag) == Some(1) { 32 } else { 64 });
    }
    for described in describe(input)? {
        let is_its = |shader: &Descriptor| {
            shader.facts.metadata.is_none() && Some(&*shader.facts.name) == described.key.get(1..)
        };
        let place = found.paste.descriptors.iter().take(8).position(is_its);
        if place.is_none() {
            found.add(select(&list, &[], ""), "PAL metadata")?;
        }
        let last = found.paste.descriptors.len() - 1;
        let facts = &mut found.paste.descriptors[place.unwrap_or(last)].facts;
        facts.name = described.name.into();
        facts.wave_size = described.metadata.wave_size.or(facts.wave_size);
        facts.metadata = Some(described.metadata);
    }
    Ok(())
}

fn describe<'a>(input: &Input<'a>) -> Result<Vec<Described<'a>>, Error> {
    let mut all: Vec<Described> = Vec::new();
    let mut shared: Vec<(bool, String, &str)> = Vec::new();
    // The keys that the line is nested in, each with its column.
    let mut path: Vec<(usize, &str)> = Vec::new();
    for line in input
        .lines
        .iter()
        .skip_while(|line| !line.text.ends_with("amdpal.pipelines:"))
    {
        let (key, value, opens_item) = metadata::entry(line);
        let column = metadata::column(line);
        path.truncate(
            path.iter()
                .take(8)
                .take_while(|outer| outer.0 < column)
                .count(),
        );
        let number = metadata::count(value);
        let shown = number.map_or(value.into(), |number| format!("{number}"));
        match (&path[..], all.last_mut()) {
            ([_, (_, section @ (".hardware_stages" | ".shader_functions"))], _) => {
                let is_stage = *section == ".hardware_stages";
                let mut metadata = Metadata::default();
                metadata
                    .named
                    .extend(is_stage.then(|| (String::from(*section), key.into())));
                all.push(Described {
                    key,
                    name: line.as_typed(&key[usize::from(key.starts_with('.'))..]),
                    metadata,
                });
            }
            ([_, (_, ".hardware_stages" | ".shader_functions"), _], Some(stage))
                if !value.is_empty() =>
            {
                if key.starts_with(".entry_point") {
                    stage.name = value;
                }
                metadata::set(&mut stage.metadata, key, value);
                stage.metadata.named.push((key.into(), shown));
            }
            ([.., (_, ".threadgroup_dimensions")], Some(stage)) if opens_item => {
                let size = stage.metadata.required_workgroup_size.get_or_insert(1);
                *size = size.saturating_mul(number.unwrap_or(1));
            }
            (
                [
                    _,
                    (_, section @ (".compute_registers" | ".graphics_registers")),
                    outer @ ..,
                ],
                _,
            ) if !value.is_empty() && !opens_item => {
                let key = format!("{}{key}", outer.first().map_or("", |outer| outer.1));
                shared.push((*section == ".compute_registers", key, value));
            }
            _ => {}
        }
        if value.is_empty() {
            path.push((column, key));
        }
        Error::check(
            all.len() + shared.len(),
            limits::TEXT_REGISTERS,
            "PAL values",
        )?;
    }
    for stage in all
        .iter_mut()
        .filter(|stage| Stage::named(stage.key).is_some())
        .take(8)
    {
        for (is_compute, key, value) in &shared {
            let is_for_pixels = scan::starts_with_any(key, &[".ps_", ".spi_ps_", ".db_", ".cb_"]);
            if *is_compute == (stage.key == ".cs")
                && (*is_compute || is_for_pixels == (stage.key == ".ps"))
            {
                let number = metadata::count(value);
                if key == ".ps_extra_lds_size" {
                    stage.metadata.lds_bytes = number.max(stage.metadata.lds_bytes);
                }
                stage.metadata.named.push((
                    key.clone(),
                    number.map_or((*value).into(), |number| format!("{number}")),
                ));
            }
        }
    }
    Ok(all)
}
