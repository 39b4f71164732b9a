use std::collections::BTreeSet;

use kdscope_model::layout::Layout;
use kdscope_model::target::{Family, Processor};

use crate::blank;

#[test]
fn each_processors_rows_cover_every_bit_exactly_once() {
    for processor in Processor::all() {
        for &layout in Layout::ALL {
            let descriptor = blank(layout, processor);
            let mut claims = vec![0; descriptor.bytes().len() * 8];
            let keys = descriptor
                .words()
                .into_iter()
                .filter(|word| word.key.is_some());
            let keys = keys.map(|word| word.offset * 8 - 32..word.offset * 8);
            for bit in descriptor
                .slots()
                .iter()
                .map(|slot| slot.bits())
                .chain(keys)
                .flatten()
            {
                claims[bit] += 1;
            }
            assert_eq!(
                claims.iter().position(|&count| count != 1),
                None,
                "{} {layout:?}",
                processor.name
            );
        }
    }
}

#[test]
fn ids_are_unique_and_lead_back_to_their_fields() {
    for &family in Family::ALL {
        for &layout in Layout::ALL {
            let descriptor = blank(layout, Processor::typical(family));
            let mut seen = BTreeSet::new();
            for slot in descriptor.slots() {
                let id = slot.id();
                assert!(
                    id.bytes()
                        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.')),
                    "{id}"
                );
                assert_eq!(descriptor.slot(&id), Some(slot), "{id} on {family:?}");
                assert!(seen.insert(id.clone()), "{id} is repeated on {family:?}");
            }
        }
    }
}

#[test]
fn every_row_applies_somewhere_and_is_explained_in_two_or_three_sentences() {
    for field in Layout::ALL
        .iter()
        .flat_map(|layout| layout.table())
        .flat_map(|word| word.fields)
    {
        let sentences = field.about.split(". ").count();
        assert!(
            (2..=3).contains(&sentences) && field.about.ends_with('.'),
            "{}: {}",
            field.name,
            field.about
        );
        assert!(field.families.iter().next().is_some(), "{}", field.name);
        assert!(
            field
                .measured
                .iter()
                .all(|family| field.families.contains(family)),
            "{}",
            field.name
        );
    }
}
