//! Menus for the processor and its settings.

use std::rc::Rc;

use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::target::{Feature, Target};
use kdscope_state::{Action, Edit};
use yew::prelude::*;

use crate::components::common::{Item, ProcessorSearch, Select, processor_items};

#[derive(PartialEq, Properties)]
pub struct TargetMenusProps {
    pub descriptor: Rc<Descriptor>,
}

#[component]
pub fn TargetMenus(TargetMenusProps { descriptor }: &TargetMenusProps) -> Html {
    let (target, layout) = (descriptor.target, descriptor.layout());
    let blank = match descriptor.facts.processor {
        ProcessorSource::Unknown(_) => Some("Choose…"),
        _ => descriptor.is_for_any_processor().then_some("Any processor"),
    };
    let is_known = blank.is_none();
    html! {
        <div class="row target-menus">
            <ProcessorMenu {target} {blank} />
            if is_known && layout.describes_code() {
                { feature("xnack", target, |target| &mut target.xnack) }
                { feature("sramecc", target, |target| &mut target.sramecc) }
            }
            if !layout.code_object_versions().is_empty() && descriptor.contents().has_bits() {
                { version(descriptor) }
            }
            if is_known && descriptor.leaves_wave_size_open() {
                { wave_size(descriptor) }
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ProcessorMenuProps {
    target: Target,
    /// What the menu shows while no processor is chosen.
    blank: Option<&'static str>,
}

#[component]
fn ProcessorMenu(&ProcessorMenuProps { target, blank }: &ProcessorMenuProps) -> Html {
    let choose = move |processor| -> Action {
        Edit::Retarget(Target::with_features(
            processor,
            target.xnack,
            target.sramecc,
        ))
        .into()
    };
    let value = blank.map_or(target.processor.id(), |_| "");
    let mut items = processor_items(value, choose);
    if let Some(text) = blank {
        items.insert(0, Item::blank(text));
    }
    html! {
        <>
            <Select class="fitted" label="Processor" {value} {items} />
            <ProcessorSearch {choose} />
        </>
    }
}

fn feature(label: &'static str, mut target: Target, of: fn(&mut Target) -> &mut Feature) -> Html {
    const SETTINGS: [Feature; 3] = [Feature::Any, Feature::Off, Feature::On];
    let present = *of(&mut target);
    let items = SETTINGS.map(|setting| {
        *of(&mut target) = setting;
        let name = setting.name();
        Item::new(name, format!("{label} {name}"), Edit::Retarget(target))
    });
    html! {
        if SETTINGS.contains(&present) {
            <Select class="fitted" {label} value={present.name()} items={items.to_vec()} />
        }
    }
}

fn version(descriptor: &Descriptor) -> Html {
    let mut items = vec![Item::new("", "version not given", Edit::Version(None))];
    for version in descriptor.layout().code_object_versions() {
        let text = format!("code object v{version}");
        items.push(Item::new(version, text, Edit::Version(Some(version))));
    }
    let version = descriptor.facts.code_object_version;
    let value = version.map(|it| it.to_string()).unwrap_or_default();
    html! { <Select class="fitted" label="Code object version" {value} {items} /> }
}

fn wave_size(descriptor: &Descriptor) -> Html {
    let item = |&lanes: &u32| Item::new(lanes, format!("wave{lanes}"), Edit::WaveSize(lanes));
    let items: Vec<_> = descriptor
        .target
        .processor
        .wave_sizes()
        .iter()
        .map(item)
        .collect();
    html! { <Select label="Wave size" value={descriptor.wave_size().to_string()} {items} /> }
}
