//! Every analysis on random bytes with extreme facts.

use fastrand::Rng;
use kdscope_model::analysis::*;
use kdscope_model::descriptor::{Argument, ProcessorSource};
use kdscope_model::target::{Processor, Target};
use kdscope_present::{self as present, across_generations, budget, metadata_rows};

use crate::{Descriptor, Layout, metadata, of_words};

const KEYS: [u32; 16] = [
    0xb848,
    0xb84c,
    0xb8a0,
    0xb8b4,
    0xb860,
    0xb800,
    0xb028,
    0xb02c,
    0x286d0,
    0x286e8,
    0xb42c,
    0x28b54,
    0x1000_0027,
    0x1000_002e,
    0x1000_004a,
    7,
];

fn random_descriptor(random: &mut Rng) -> Descriptor {
    let (layout, processor) = (
        *random.choice(Layout::ALL).unwrap(),
        random.choice(Processor::all()).unwrap(),
    );
    let mut descriptor = Descriptor::unknown(layout, Target::new(processor));
    if layout == Layout::Registers {
        let pairs: Vec<u32> = (0..random.usize(..8))
            .flat_map(|_| [random.choice(KEYS).unwrap(), 0])
            .collect();
        descriptor = of_words(layout, processor.name, &pairs);
    }
    let is_whole = random.bool();
    for word in descriptor.words() {
        let fill = [0, 0xff, random.u64(..256), random.u64(..256)][random.usize(..4)];
        for byte in word.bytes().filter(|_| is_whole || !fill.is_multiple_of(3)) {
            descriptor
                .write(
                    byte * 8..byte * 8 + 8,
                    fill & random.u64(..256) | fill & 0x81,
                )
                .unwrap();
        }
    }
    let mut number = || {
        [
            None,
            Some(0),
            Some(32),
            Some(u32::MAX),
            Some(random.u32(..2000)),
        ][random.usize(..5)]
    };
    let recorded = metadata(&mut descriptor);
    for value in [
        &mut recorded.vgprs,
        &mut recorded.agprs,
        &mut recorded.sgprs,
        &mut recorded.lds_bytes,
        &mut recorded.scratch_bytes,
        &mut recorded.kernarg_bytes,
        &mut recorded.wave_size,
        &mut recorded.max_workgroup_size,
    ] {
        *value = number();
    }
    let mut argument = Argument::default();
    (argument.offset, argument.size) = (number().unwrap_or(0), number().unwrap_or(4));
    recorded.arguments.push(argument);
    let facts = &mut descriptor.facts;
    (
        facts.launch.workgroup_size,
        facts.launch.dynamic_lds,
        facts.wave_size,
    ) = (number(), number(), number());
    facts.producer = Some("clang version 14.0.0".into());
    if random.u8(..8) == 0 {
        facts.processor = ProcessorSource::Unknown(0x7e);
    }
    descriptor
}

#[test]
fn any_descriptor_gives_consistent_answers() {
    let mut random = Rng::with_seed(5);
    let mut previous = random_descriptor(&mut random);
    for round in 0..3000 {
        let descriptor = random_descriptor(&mut random);
        let (figures, explained) = (resources(&descriptor), occupancy(&descriptor));
        assert_eq!(
            figures.occupancy,
            explained.as_ref().map(|occupancy| occupancy.waves)
        );
        assert!(explained.is_none_or(
            |occupancy| occupancy.limits.is_empty() == (occupancy.waves == occupancy.maximum)
        ));
        let mut fields: Vec<String> = present::tiles(&descriptor)
            .into_iter()
            .filter_map(|tile| tile.field)
            .collect();
        fields.extend(
            budget(&descriptor)
                .into_iter()
                .flat_map(|budget| budget.rows)
                .filter_map(|row| row.field),
        );
        fields.extend(
            starting_registers(&descriptor)
                .into_iter()
                .map(|row| row.field),
        );
        fields.extend(
            metadata_rows(&descriptor)
                .into_iter()
                .filter_map(|row| row.field),
        );
        let findings = check(&descriptor);
        assert!(findings.is_sorted_by(|a, b| a.severity >= b.severity));
        for finding in &findings {
            assert!(
                finding
                    .bits
                    .iter()
                    .all(|bits| bits.end <= descriptor.bytes().len() * 8)
            );
            if let Some(fix) = finding.fix.as_ref().filter(|_| round % 4 == 0) {
                let mut fixed = descriptor.clone();
                fix.apply(&mut fixed).unwrap();
                assert!(!check(&fixed).contains(finding), "{finding:?}");
            }
        }
        fields.dedup();
        assert_eq!(fields.iter().find(|id| descriptor.slot(id).is_none()), None);
        if round % 20 == 0 {
            assert!(
                diff(&descriptor, &descriptor)
                    .iter()
                    .all(|row| !row.change.counts())
            );
            let count = |a, b| diff(a, b).iter().filter(|row| row.change.counts()).count();
            assert_eq!(count(&descriptor, &previous), count(&previous, &descriptor));
            for word in descriptor.words().iter().take(3) {
                assert_eq!(
                    across_generations(&descriptor, word)
                        .iter()
                        .filter(|each| each.is_current)
                        .count(),
                    1
                );
            }
        }
        previous = descriptor;
    }
}

#[test]
fn a_descriptor_with_no_known_bit_has_no_findings() {
    for processor in Processor::all() {
        for &layout in Layout::ALL {
            let descriptor = Descriptor::unknown(layout, Target::new(processor));
            let figures = resources(&descriptor);
            assert_eq!(check(&descriptor), []);
            assert_eq!(
                [
                    figures.vgprs,
                    figures.sgprs,
                    figures.lds_bytes,
                    figures.scratch_bytes,
                    figures.occupancy
                ],
                [None; 5]
            );
        }
    }
}
