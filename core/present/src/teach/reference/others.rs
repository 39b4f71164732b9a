//! The entries of directives, checks and processors.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_assembler::directive_default;
use kdscope_model::analysis::{self, Rule, rules, sample};
use kdscope_model::layout::Field;
use kdscope_model::target::{Agprs, Processor, Target};

use super::fields::by_processor;
use super::{Block, Kind, Live, cell, rows, table};

/// The directives whose value is not simply their field's.
#[rustfmt::skip]
const INDIRECT: &[(&str, &str)] = &[
    ("next_free_vgpr", "One more than the highest VGPR that the code uses, unified AGPRs included. \
        The assembler rounds it up to whole blocks and writes their number less one."),
    ("next_free_sgpr", "One more than the highest SGPR that the code uses, without the reserved ones. \
        The assembler adds those, rounds up to blocks of 8 and writes their number less one. From gfx10 it writes 0."),
    ("reserve_vcc", "Whether the code uses VCC. It takes the top 2 SGPRs of the allocation."),
    ("reserve_xnack_mask", "Whether the XNACK mask needs room. With VCC above it, it takes the top 4 SGPRs. \
        The value must agree with the target: 1 unless xnack is off."),
    ("reserve_flat_scratch", "Whether the code uses the flat scratch base. With those above it, it takes the top 4 SGPRs on gfx7 and 6 from gfx8."),
    ("accum_offset", "The number of the first register that is an AGPR. It is a multiple of 4 from 4 to 256, and the field holds a quarter of it less one."),
];

pub(super) fn about_directive(name: &str, field: &Field) -> &'static str {
    INDIRECT
        .iter()
        .find(|(ending, _)| name.ends_with(ending))
        .map_or(field.about, |(_, about)| about)
}

pub(super) fn directive(name: &str) -> Vec<Block> {
    let Some(row) = rows(Kind::Directive, name).first().copied() else {
        return Vec::new();
    };
    let groups = by_processor(&mut |processor| directive_default(Target::new(processor), name));
    let lines = groups.iter().map(|group| {
        Vec::from([
            group.processors(),
            cell(&group.text),
            Kind::Field.link(&row.id()),
        ])
    });
    Vec::from([
        Block::Paragraph(about_directive(name, row.field).into()),
        table(&["Accepted on", "When left out", "Field"], lines.collect()),
    ])
}

fn rule(id: &str) -> Option<&'static Rule> {
    rules().iter().find(|rule| rule.id == id)
}

pub(super) fn check(id: &str) -> Vec<Block> {
    let Some(rule) = rule(id) else {
        return Vec::new();
    };
    let lines = [
        ("Severity", rule.severity.name()),
        ("Bad", rule.bad.text),
        ("Good", rule.good.text),
    ];
    let lines = lines
        .iter()
        .map(|(label, text)| Vec::from([cell(label), cell(text)]));
    Vec::from([
        Block::Paragraph(rule.explanation.into()),
        table(&["Property", "Value"], lines.collect()),
    ])
}

pub(super) fn check_examples(id: &str) -> Vec<Live> {
    let Some((bad, good)) =
        rule(id).and_then(|rule| rule.bad.descriptor().zip(rule.good.descriptor()))
    else {
        return Vec::new();
    };
    let field = analysis::check(&bad)
        .into_iter()
        .find(|finding| finding.id == id)
        .and_then(|finding| finding.field);
    let live = |(label, descriptor): (&str, _)| Live {
        label: label.into(),
        descriptor,
        field: field.clone(),
    };
    [
        ("Open the bad example", bad),
        ("Open the good example", good),
    ]
    .into_iter()
    .map(live)
    .collect()
}

pub(super) fn processor(name: &str) -> Vec<Block> {
    let Some(processor) = Processor::named(name) else {
        return Vec::new();
    };
    let by_wave_size = |figure: fn(&Processor, u32) -> u32| {
        let each = |&lanes: &u32| format!("{} in wave{lanes}", figure(processor, lanes));
        processor
            .wave_sizes()
            .iter()
            .map(each)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let traits = [
        (processor.is_generic(), "stands for several processors"),
        (processor.has_xnack(), "xnack setting"),
        (processor.has_sramecc(), "sramecc setting"),
        (
            processor.agprs() == Agprs::Separate,
            "AGPRs in a file of their own",
        ),
        (
            processor.agprs() == Agprs::Unified,
            "AGPRs in the VGPR file",
        ),
        (processor.has_wgp_mode(), "WGP mode"),
        (
            processor.has_architected_flat_scratch(),
            "sets up scratch itself",
        ),
        (
            processor.has_architected_sgprs(),
            "work-group ids in trap temporaries",
        ),
        (processor.packs_workitem_ids(), "work-item ids packed in v0"),
        (processor.has_kernarg_preload(), "kernarg preload"),
        (
            processor.has_sgpr_init_bug(),
            "always 96 SGPRs, for a hardware fault",
        ),
        (
            processor.pads_user_sgprs(),
            "user SGPRs padded in wave32, for a hardware fault",
        ),
    ];
    let traits: Vec<&str> = traits
        .iter()
        .filter(|(has, _)| *has)
        .map(|(_, name)| *name)
        .collect();
    let [major, minor, stepping] = processor.isa_version;
    let lines: [(&str, String); 10] = [
        (
            "Family",
            format!(
                "{}, version {major}.{minor}.{stepping}",
                processor.family.name()
            ),
        ),
        ("Mach in e_flags", format!("{:#x}", processor.mach)),
        (
            "VGPRs a step of the field",
            by_wave_size(Processor::vgpr_encoding_granule),
        ),
        (
            "VGPRs a block allocated",
            by_wave_size(Processor::vgpr_allocation_granule),
        ),
        ("VGPRs in a SIMD", by_wave_size(Processor::total_vgprs)),
        (
            "Most for a wave",
            format!(
                "{} VGPRs, {} SGPRs, {} user SGPRs",
                processor.max_vgprs(),
                processor.addressable_sgprs(),
                processor.max_user_sgprs()
            ),
        ),
        (
            "Waves in a SIMD",
            match processor.variant() {
                Some(variant) => format!(
                    "{}, and {} on {}",
                    processor.max_waves_per_simd(),
                    variant.max_waves_per_simd(),
                    variant.id()
                ),
                None => processor.max_waves_per_simd().to_string(),
            },
        ),
        (
            "LDS for a work-group",
            format!(
                "{} KiB, encoded in blocks of {} bytes",
                processor.max_lds() >> 10,
                processor.lds_granule()
            ),
        ),
        (
            "Scratch for a wave",
            format!(
                "{} bytes, in blocks of {}",
                processor.max_scratch_per_wave(),
                processor.scratch_granule()
            ),
        ),
        (
            "Traits",
            if traits.is_empty() {
                "none".into()
            } else {
                traits.join("; ")
            },
        ),
    ];
    let lines = lines
        .iter()
        .map(|(label, text)| Vec::from([cell(label), cell(text)]));
    Vec::from([table(&["Property", "Value"], lines.collect())])
}

pub(super) fn processor_example(name: &str) -> Live {
    let name = Processor::named(name)
        .unwrap_or(Target::default().processor)
        .name;
    Live {
        label: format!("Open a kernel for {name}"),
        descriptor: sample::kernel(name),
        field: None,
    }
}
