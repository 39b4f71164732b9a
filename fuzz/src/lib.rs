//! What the targets do with a descriptor once a parser has made it.

use kdscope_export::{self as export, Format};
use kdscope_link::{self as link, View};
use kdscope_model::analysis;
use kdscope_model::descriptor::{Descriptor, demangle};
use kdscope_present as present;
use kdscope_report as report;
use kdscope_text::{self as text, Options};

/// Uses a descriptor as the page does, and checks that its link gives the same bits back.
pub fn show(descriptor: &Descriptor) {
    // A long list of registers would only slow the search.
    if descriptor.bytes().len() > 512 {
        return;
    }
    demangle(&descriptor.facts.name);
    // This works out the resources, the findings, the launch and the crash too.
    report::json(descriptor);
    present::tiles(descriptor);
    present::budget(descriptor);
    analysis::starting_registers(descriptor);
    present::metadata_rows(descriptor);
    for slot in descriptor.slots() {
        descriptor.meaning(&slot);
        descriptor.arithmetic(&slot);
    }
    if let Ok(fragment) = link::encode(&View::new(descriptor.clone())) {
        let view = link::decode(&fragment).expect("our own link decodes");
        assert!(view.shown.descriptor.same_bits(descriptor));
        let packet = |it: &Descriptor| it.facts.launch.packet.as_ref().map(|it| it.hex());
        assert_eq!(packet(&view.shown.descriptor), packet(descriptor));
    }
}

/// Checks that the assembly survives an edit that changes nothing, and that data directives paste back.
pub fn export(descriptor: &Descriptor) {
    if !(1..=512).contains(&descriptor.bytes().len()) || !descriptor.contents().has_bits() {
        return;
    }
    let data = export::to_text(descriptor, Format::Data);
    let paste = text::read(&data, &Options::default()).expect("our own export reads");
    assert_eq!(paste.descriptors[0].facts.name, descriptor.facts.name);
    if descriptor.unknown_mask().is_none() {
        assert_eq!(paste.descriptors[0].bytes(), descriptor.bytes());
        let touched = export::assembly(descriptor).text() + "// touched";
        let same = text::reassemble(&touched, descriptor).expect("our own assembly reads");
        assert_eq!(&same, descriptor);
    }
}

/// Reads a text, and uses the first descriptor in it.
pub fn paste(text: &str, options: &Options) {
    match text::read(text, options) {
        Ok(paste) => {
            assert!(!paste.descriptors.is_empty() || paste.log.is_some());
            if let Some(descriptor) = paste.descriptors.first() {
                show(descriptor);
                export(descriptor);
            }
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
}
