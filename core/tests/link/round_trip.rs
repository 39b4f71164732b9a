use fastrand::Rng;
use kdscope_link::{self as link, View};
use kdscope_model::descriptor::{Argument, Descriptor, Metadata};
use kdscope_model::layout::Layout;
use kdscope_model::target::{Feature, Processor, Target};

fn random_descriptor(rng: &mut Rng, layout: Layout) -> Descriptor {
    let [xnack, sramecc] = [(); 2].map(|()| {
        rng.choice([Feature::Any, Feature::Off, Feature::On])
            .unwrap()
    });
    let processor = rng.choice(Vec::from_iter(Processor::with_variants()));
    let target = Target::with_features(processor.unwrap(), xnack, sramecc);
    let size = layout.size().unwrap_or(8 * rng.usize(0..9));
    let mut descriptor =
        Descriptor::new(layout, target, (0..size).map(|_| rng.u8(..)).collect()).unwrap();
    descriptor.facts.code_object_version = Some(rng.u8(2..=6));
    descriptor
}

fn random_text(rng: &mut Rng) -> String {
    let text = (0..rng.usize(0..200)).map(|_| rng.char(..));
    // These could make a path or an address, which a link leaves out.
    text.filter(|&c| !"/\\:@".contains(c)).collect()
}

#[test]
fn a_link_decodes_to_what_made_it() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let layout = *rng.choice(Layout::ALL).unwrap();
        let mut descriptor = random_descriptor(rng, layout);
        if rng.bool() {
            descriptor = Descriptor::unknown(layout, descriptor.target);
        }
        let (mut metadata, mut argument) = (Metadata::default(), Argument::default());
        (argument.name, argument.kind, argument.offset) =
            (random_text(rng), random_text(rng), rng.u32(..));
        (metadata.vgprs, metadata.arguments) = (rng.bool().then(|| rng.u32(..)), vec![argument]);
        (descriptor.facts.name, descriptor.facts.metadata) = (random_text(rng), Some(metadata));

        let mut view = View::new(descriptor.clone());
        if !descriptor.bytes().is_empty() {
            let bit = rng.usize(..descriptor.bytes().len() * 8);
            view.shown.descriptor.write(bit..bit + 1, 1).unwrap();
            (view.shown.original, view.selected_bit) = (Some(descriptor), Some(bit));
        }
        view.compared = rng.bool().then(|| random_descriptor(rng, layout).into());
        view.shown.given_target = rng.bool().then(|| random_descriptor(rng, layout).target);
        if let Some(compared) = view.compared.as_mut().filter(|_| rng.bool()) {
            let mut original = compared.descriptor.clone();
            original.copy_bits_from(&Descriptor::unknown(layout, original.target));
            compared.original = Some(original);
            compared.given_target = Some(view.shown.descriptor.target);
        }
        let fragment = link::encode(&view).unwrap();
        assert!(
            fragment["v1/".len()..]
                .chars()
                .all(|c| c.is_ascii_alphanumeric())
        );
        assert_eq!(link::decode(&fragment).unwrap(), view);
    }
}

#[test]
fn without_a_name_or_edits_a_fragment_fits_160_characters() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..200 {
        let mut view = View::new(random_descriptor(rng, Layout::KernelDescriptor));
        view.selected_bit = Some(511);
        assert!(link::encode(&view).unwrap().len() < 160);
    }
}
