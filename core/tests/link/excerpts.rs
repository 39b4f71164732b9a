//! The code that a link of the Code view carries.

use std::ops::Range;

use kdscope_binary::{Detail, Item, Scan};
use kdscope_link::{self as link, Excerpt, View};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::limits;
use kdscope_model::listing::{Listing, Outline};

fn spilling() -> (Descriptor, Listing) {
    let file = include_bytes!("../fixtures/binaries/loops.co");
    let mut items = Scan::new(file.len() as u64, Detail::Full)
        .with_debug_info()
        .over(file);
    let Some(Item::Object(mut object)) = items.next() else {
        panic!("loops.co is a code object")
    };
    (object.described(0), object.listing(0).unwrap())
}

fn shared(descriptor: Descriptor, listing: &Listing, selection: Range<usize>) -> (usize, Excerpt) {
    let mut view = View::new(descriptor);
    view.add_code(&Outline::of(listing), listing, selection);
    let text = link::encode(&view).unwrap();
    (text.len(), link::decode(&text).unwrap().code.unwrap())
}

#[test]
fn the_chart_the_outline_and_the_selection_arrive_without_folders() {
    let (descriptor, listing) = spilling();
    let mut outline = Outline::of(&listing);
    outline.make_public();
    let (_, code) = shared(descriptor, &listing, 300..340);
    assert_eq!(code.outline.chart, outline.chart);
    assert_eq!(code.outline.total, outline.total);
    assert_eq!(
        (code.listing.first_line, code.selection.clone()),
        (300, 0..40)
    );
    for (own, line) in code.listing.lines.iter().zip(&listing.lines[300..]) {
        assert_eq!(
            (
                own.shown_text(),
                &own.spans,
                own.offset,
                own.live_vgprs,
                own.spill
            ),
            (
                line.shown_text(),
                &line.spans,
                line.offset,
                line.live_vgprs,
                line.spill
            )
        );
    }
    assert!(format!("{listing:?}").contains("/src/loops.cl"));
    let all = format!("{code:?}");
    assert!(all.contains("loops.cl") && !all.contains("/src"));
}

#[test]
fn one_instruction_brings_its_neighbours() {
    let (descriptor, listing) = spilling();
    let (_, code) = shared(descriptor, &listing, 5..6);
    assert_eq!((code.listing.lines.len(), code.selection), (26, 5..6));
}

#[test]
fn a_selection_that_does_not_fit_loses_its_end() {
    let (descriptor, mut listing) = spilling();
    let mut noise = 1u64;
    for line in &mut listing.lines {
        let mut word = |_| {
            noise = noise
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            format!(" {:#x}", noise >> 16)
        };
        line.text += &String::from_iter((0..20).map(&mut word));
    }
    let count = listing.lines.len();
    let (length, code) = shared(descriptor, &listing, 10..count);
    assert!(length <= limits::LINK_LENGTH + "v1/".len());
    assert!((100..count - 10).contains(&code.listing.lines.len()));
    assert_eq!((code.listing.first_line, code.outline.lines), (10, count));
}

#[test]
fn a_link_of_the_descriptor_says_why_without_any_name_from_the_source() {
    let (descriptor, _) = spilling();
    let view = link::decode(&link::encode(&View::new(descriptor.clone())).unwrap()).unwrap();
    let shown = &view.shown.descriptor;
    assert!(view.code.is_none() && !format!("{shown:?}").contains("loops.cl"));
    assert_eq!(
        kdscope_present::why(shown).unwrap(),
        kdscope_present::why(&descriptor).unwrap()
    );
}
