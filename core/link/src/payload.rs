//! A view as records. Every tag and list position here is in links that people keep: only append.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::descriptor::{
    Argument, Descriptor, Facts, Launch, Loading, Metadata, Origin, Placement, ProcessorSource,
};
use kdscope_model::layout::Layout;
use kdscope_model::target::{Processor, Target};

use super::records::{Records, Writer};
use super::{Error, Panel, Side, View, code, crash, listing, loading};

/// Most arguments are of these kinds; a number keeps links short.
#[rustfmt::skip]
const KINDS: [&str; 22] = [
    "by_value", "global_buffer", "dynamic_shared_pointer",
    "hidden_global_offset_x", "hidden_global_offset_y", "hidden_global_offset_z", "hidden_none",
    "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z",
    "hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z",
    "hidden_remainder_x", "hidden_remainder_y", "hidden_remainder_z",
    "hidden_grid_dims", "hidden_hostcall_buffer", "hidden_multigrid_sync_arg", "hidden_heap_v1",
    "hidden_default_queue", "hidden_completion_action",
];

pub(super) fn write(view: &View) -> Vec<u8> {
    let mut out = Writer::default();
    write_side(&mut out, &view.shown);
    out.number(33, view.selected_bit.map(|bit| bit as u64));
    if let Some(compared) = &view.compared {
        out.nested(34, |out| write_side(out, compared));
    }
    if let Some(excerpt) = &view.code {
        out.nested(36, |out| listing::write(out, excerpt));
    }
    out.number(41, Some(view.panel as u8).filter(|&place| place > 0));
    out.0
}

pub(super) fn read(bytes: &[u8]) -> Result<View, Error> {
    let records = Records::parse(bytes)?;
    let (mut shown, code) = (read_side(&records)?, records.nested(36, listing::read)?);
    if let Some((summary, excerpt)) = shown.descriptor.facts.code.as_mut().zip(code.as_ref()) {
        summary.extras.outline = Some(excerpt.outline.clone());
        summary.extras.listing = Some(excerpt.listing.clone());
    }
    Ok(View {
        shown,
        code,
        selected_bit: records.number(33)?,
        // A panel of a later version is no reason to refuse the descriptor.
        panel: (records.number::<usize>(41)?)
            .and_then(|place| Panel::ALL.get(place).copied())
            .unwrap_or_default(),
        compared: records.nested(34, read_side)?,
        embed: None,
    })
}

fn write_side(out: &mut Writer, side: &Side) {
    write_descriptor(out, &side.descriptor);
    if let Some(original) = &side.original {
        out.nested(32, |out| write_bits(out, original));
    }
    if let Some(target) = side.given_target {
        out.bytes(35, &target.to_bytes());
    }
}

fn read_side(records: &Records) -> Result<Side, Error> {
    let descriptor = read_descriptor(records)?;
    let original = records.nested(32, |records| {
        let mut original = descriptor.clone();
        original.copy_bits_from(&read_bits(records, descriptor.layout(), descriptor.target)?);
        Ok(original)
    })?;
    Ok(Side {
        descriptor,
        original,
        given_target: (records.bytes(35)).and_then(|it| Target::from_bytes(it.try_into().ok()?)),
    })
}

fn write_bits(out: &mut Writer, descriptor: &Descriptor) {
    out.bytes(3, descriptor.bytes());
    out.unless_empty(4, descriptor.unknown_mask().unwrap_or_default());
}

fn read_bits(records: &Records, layout: Layout, target: Target) -> Result<Descriptor, Error> {
    let bytes = records.bytes(3).ok_or(Error::Damaged)?;
    let mut descriptor =
        Descriptor::new(layout, target, bytes.into()).map_err(|_| Error::Damaged)?;
    descriptor.forget(records.bytes(4).unwrap_or_default());
    Ok(descriptor)
}

fn write_descriptor(out: &mut Writer, descriptor: &Descriptor) {
    let facts = &descriptor.facts;
    out.number(1, Some(descriptor.layout().row().link_number));
    out.bytes(2, &descriptor.target.to_bytes());
    write_bits(out, descriptor);
    out.unless_empty(5, &facts.name);
    out.number(6, facts.code_object_version);
    match facts.processor {
        ProcessorSource::Stated => {}
        ProcessorSource::Assumed => out.bytes(7, &[]),
        ProcessorSource::Unknown(mach) => out.bytes(7, &[mach]),
    }
    out.number(8, facts.wave_size);
    if let Some(metadata) = &facts.metadata {
        out.nested(9, |out| write_metadata(out, metadata));
    }
    if let Some(producer) = &facts.producer {
        out.bytes(10, producer.as_bytes());
    }
    if let Some(placement) = &facts.placement {
        out.nested(11, |out| write_placement(out, placement));
    }
    if facts.loading != Loading::default() {
        out.nested(29, |out| loading::write(out, &facts.loading));
    }
    out.number(20, facts.code_bytes);
    out.number(12, facts.launch.workgroup_size);
    out.number(13, facts.launch.dynamic_lds);
    if let Some(packet) = &facts.launch.packet {
        out.nested(37, |out| write_bits(out, packet));
    }
    if let Some(kernel) = &facts.launch.kernel {
        out.nested(38, |out| write_descriptor(out, kernel));
    }
    out.number(39, facts.launch.is_of_build.then_some(true));
    if let Some(crash) = &facts.crash {
        out.nested(40, |out| crash::write(out, crash));
    }
    out.unless_empty(14, &facts.defaults);
    if let Some(summary) = &facts.code {
        out.nested(15, |out| code::write(out, summary));
    }
    let is_implied = facts.has_code == facts.placement.is_some();
    out.number(30, (!is_implied).then_some(facts.has_code));
    out.number(31, facts.occupancy_is_upper_bound.then_some(true));
    let others = facts.other_targets.iter().flat_map(|it| it.to_bytes());
    out.unless_empty(19, Vec::from_iter(others));
}

fn read_descriptor(records: &Records) -> Result<Descriptor, Error> {
    let number = records.required::<u64>(1)?;
    let is_named = |layout: &&Layout| number == u64::from(layout.row().link_number);
    let layout = *Layout::ALL.iter().find(is_named).ok_or(Error::Newer)?;
    let target = records
        .bytes(2)
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or(Error::Damaged)?;
    let mut descriptor = read_bits(
        records,
        layout,
        Target::from_bytes(target).ok_or(Error::Newer)?,
    )?;
    descriptor.facts = Facts {
        name: records.text(5).unwrap_or_default(),
        code_object_version: records.number(6)?,
        processor: match records.bytes(7) {
            None => ProcessorSource::Stated,
            Some([]) => ProcessorSource::Assumed,
            Some([mach, ..]) => ProcessorSource::Unknown(*mach),
        },
        other_targets: (records.bytes(19).unwrap_or_default().as_chunks().0.iter())
            .filter_map(|&bytes| Target::from_bytes(bytes))
            .collect(),
        wave_size: records.number(8)?,
        metadata: records.nested(9, read_metadata)?,
        producer: records.text(10),
        placement: records.nested(11, read_placement)?,
        loading: records.nested(29, loading::read)?.unwrap_or_default(),
        code_bytes: records.number(20)?,
        launch: Launch {
            workgroup_size: records.number(12)?,
            dynamic_lds: records.number(13)?,
            is_of_build: records.flag(39)? == Some(true),
            packet: records.nested(37, read_packet)?.map(Arc::new),
            kernel: records
                .nested(38, |it| read_kernel(it, layout))?
                .map(Arc::new),
        },
        crash: records.nested(40, crash::read)?.map(Arc::new),
        defaults: records.bytes(14).unwrap_or_default().into(),
        code: records.nested(15, code::read)?,
        // Only a kernel from a code object has a placement.
        has_code: (records.number::<u8>(30)?).map_or(records.bytes(11).is_some(), |it| it == 1),
        occupancy_is_upper_bound: records.number::<u8>(31)? == Some(1),
    };
    // The link's maker did not know this processor, but we may.
    if let ProcessorSource::Unknown(mach) = descriptor.facts.processor
        && let Some(processor) = Processor::with_mach(mach)
    {
        let Target { xnack, sramecc, .. } = descriptor.target;
        descriptor.target = Target::with_features(processor, xnack, sramecc);
        descriptor.facts.processor = ProcessorSource::Stated;
    }
    Ok(descriptor)
}

fn read_packet(records: &Records) -> Result<Descriptor, Error> {
    read_bits(records, Layout::DispatchPacket, Target::default())
}

/// Only a packet has a kernel, and that has none itself, which bounds the nesting.
fn read_kernel(records: &Records, outer: Layout) -> Result<Descriptor, Error> {
    let is_nested = outer != Layout::DispatchPacket || records.bytes(38).is_some();
    let kernel = (!is_nested).then(|| read_descriptor(records)).transpose()?;
    kernel
        .filter(|it| it.layout().describes_code())
        .ok_or(Error::Damaged)
}

fn write_metadata(out: &mut Writer, metadata: &Metadata) {
    out.number(1, metadata.vgprs);
    out.number(2, metadata.agprs);
    out.number(3, metadata.sgprs);
    out.number(4, metadata.lds_bytes);
    out.number(5, metadata.scratch_bytes);
    out.number(6, metadata.kernarg_bytes);
    out.number(7, metadata.wave_size);
    out.number(8, metadata.max_workgroup_size);
    out.number(9, metadata.required_workgroup_size);
    out.number(10, metadata.vgpr_spills);
    out.number(11, metadata.sgpr_spills);
    out.number(12, metadata.dynamic_stack);
    out.number(13, metadata.wgp_mode);
    out.number(16, metadata.dynamic_vgprs);
    out.number(17, Some(metadata.origin as u8).filter(|&number| number > 0));
    out.number(18, metadata.reported_occupancy);
    out.list(19, metadata.required_workgroup.as_slice().as_flattened());
    out.list(20, metadata.required_cluster.as_slice().as_flattened());
    out.number(21, metadata.uniform_workgroups);
    for argument in &metadata.arguments {
        out.nested(14, |out| {
            out.number(1, Some(argument.offset));
            out.number(2, Some(argument.size));
            match KINDS.iter().position(|&kind| kind == argument.kind) {
                Some(index) => out.number(3, Some(index as u64)),
                None => out.unless_empty(4, &argument.kind),
            }
            out.unless_empty(5, &argument.name);
            out.unless_empty(6, &argument.type_name);
        });
    }
    for (key, value) in &metadata.named {
        out.nested(15, |out| {
            out.unless_empty(1, key);
            out.unless_empty(2, value);
        });
    }
}

fn read_metadata(records: &Records) -> Result<Metadata, Error> {
    let origin = Origin::ALL.get(records.number::<usize>(17)?.unwrap_or(0));
    Ok(Metadata {
        origin: origin.copied().unwrap_or(Origin::Text),
        reported_occupancy: records.number(18)?,
        vgprs: records.number(1)?,
        agprs: records.number(2)?,
        sgprs: records.number(3)?,
        lds_bytes: records.number(4)?,
        scratch_bytes: records.number(5)?,
        kernarg_bytes: records.number(6)?,
        wave_size: records.number(7)?,
        max_workgroup_size: records.number(8)?,
        required_workgroup_size: records.number(9)?,
        required_workgroup: records.list(19).try_into().ok(),
        required_cluster: records.list(20).try_into().ok(),
        uniform_workgroups: records.flag(21)?,
        vgpr_spills: records.number(10)?,
        sgpr_spills: records.number(11)?,
        dynamic_stack: records.flag(12)?,
        wgp_mode: records.flag(13)?,
        dynamic_vgprs: records.flag(16)?,
        arguments: records.each(14, read_argument)?,
        named: records.each(15, |pair| {
            Ok((
                pair.text(1).unwrap_or_default(),
                pair.text(2).unwrap_or_default(),
            ))
        })?,
    })
}

fn read_argument(records: &Records) -> Result<Argument, Error> {
    Ok(Argument {
        offset: records.required(1)?,
        size: records.required(2)?,
        kind: match records.number::<usize>(3)? {
            Some(index) => (*KINDS.get(index).ok_or(Error::Newer)?).into(),
            None => records.text(4).unwrap_or_default(),
        },
        name: records.text(5).unwrap_or_default(),
        type_name: records.text(6).unwrap_or_default(),
    })
}

fn write_placement(out: &mut Writer, placement: &Placement) {
    let Placement::Linked {
        address,
        code,
        loaded,
    } = placement
    else {
        return;
    };
    out.number(1, Some(*address));
    for (tag, range) in code.iter().map(|range| (2, range)).chain([(3, loaded)]) {
        out.nested(tag, |out| {
            out.number(1, Some(range.start));
            out.number(2, Some(range.end));
        });
    }
}

fn read_placement(records: &Records) -> Result<Placement, Error> {
    let range = |records: &Records| -> Result<Range<u64>, Error> {
        Ok(records.required(1)?..records.required(2)?)
    };
    let Some(address) = records.number(1)? else {
        return Ok(Placement::Relocated);
    };
    Ok(Placement::Linked {
        address,
        code: records.each(2, range)?,
        loaded: records.nested(3, range)?.ok_or(Error::Damaged)?,
    })
}
