//! The JSON file that Triton writes beside each kernel.

use alloc::string::String;

use kdscope_assembler::scan::has;
use kdscope_model::descriptor::{Descriptor, Packet, ProcessorSource};
use serde_json::Value;

use super::packet::LoggedLaunch;
use crate::wrapping::Line;

pub const SIGNS: [&str; 1] = ["num_warps"];

pub fn in_lines(lines: &[Line]) -> Option<Descriptor> {
    let first = lines.iter().position(|it| it.text.starts_with('{'))?;
    let lines = Some(&lines[first..]).filter(|all| all.iter().any(|it| has(it.text, SIGNS[0])))?;
    read(&String::from_iter(lines.iter().map(|it| it.raw)))
}

/// The launch that Triton makes from such a file: one row of warps, with `shared` as dynamic LDS.
pub fn read(text: &str) -> Option<Descriptor> {
    let json: Value = serde_json::Deserializer::from_str(text)
        .into_iter()
        .next()?
        .ok()?;
    let target = &json["target"];
    if target["backend"].as_str().is_some_and(|it| it != "hip") {
        return None;
    }
    let mut launch = LoggedLaunch::named(json["name"].as_str()?);
    let (warps, lanes) = (
        json["num_warps"].as_u64()?,
        json["warp_size"].as_u64().or(target["warp_size"].as_u64()),
    );
    launch.dynamic_lds = Some(json["shared"].as_u64()?.try_into().ok()?);
    if let Some(work_items) = lanes.and_then(|it| it.checked_mul(warps)) {
        launch.set(Packet::WORKGROUP, [work_items, 1, 1]);
    }
    let mut packet = launch.into_packet();
    if let Some(target) = target["arch"].as_str().and_then(|it| it.parse().ok()) {
        (packet.target, packet.facts.processor) = (target, ProcessorSource::Stated);
    }
    Some(packet)
}
