//! Menus for the processor and its settings.

use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::layout::Layout;
use kdscope_core::target::{Family, Feature, Processor, Target};

use super::controls::Menu;
use super::element::El;
use super::memo::memo;
use super::parts::div;
use crate::state::Edit;

/// Every processor under its family, after an option with no value if `blank` names one.
pub fn processors<'a>(chosen: &'a str, blank: Option<&str>) -> Menu<'a> {
    let mut menu = Menu::new(chosen);
    if let Some(text) = blank {
        menu.add("", text);
        menu.group("");
    }
    for &family in Family::ALL {
        for processor in Processor::all()
            .iter()
            .filter(|processor| processor.family == family)
        {
            match processor.aliases {
                [] => menu.add(processor.name, processor.name),
                aliases => menu.add(
                    processor.name,
                    &format!("{} ({})", processor.name, aliases.join(", ")),
                ),
            }
        }
        menu.group(family.name());
    }
    menu
}

pub fn view(descriptor: &Descriptor) -> yew::Html {
    let facts = &descriptor.facts;
    let is_known = !matches!(facts.processor, ProcessorSource::Unknown(_));
    let lanes = if descriptor.leaves_wave_size_open() {
        descriptor.wave_size()
    } else {
        0
    };
    let signature = format!(
        "{} {is_known} {} {} {lanes}",
        descriptor.target,
        descriptor.layout().id(),
        facts.code_object_version.unwrap_or(0)
    );
    memo(("target", 0), signature, &|| menus(descriptor, is_known))
}

fn menus(descriptor: &Descriptor, is_known: bool) -> El {
    let target = descriptor.target;

    let processor = processors(
        if is_known { target.processor.name } else { "" },
        (!is_known).then_some("Choose…"),
    )
    .view("Processor", move |name| {
        Some(
            Edit::Retarget(Target::with_features(
                Processor::named(name)?,
                target.xnack,
                target.sramecc,
            ))
            .into(),
        )
    });
    let has_features = is_known && descriptor.layout() != Layout::BufferResource;
    div("row")
        .child(processor.attr("class", "processor"))
        .maybe(feature("xnack", target, |target| &mut target.xnack).filter(|_| has_features))
        .maybe(feature("sramecc", target, |target| &mut target.sramecc).filter(|_| has_features))
        .maybe(version(descriptor))
        .maybe((is_known && descriptor.leaves_wave_size_open()).then(|| wave_size(descriptor)))
}

fn feature(name: &str, mut target: Target, setting: fn(&mut Target) -> &mut Feature) -> Option<El> {
    const SETTINGS: [Feature; 3] = [Feature::Any, Feature::Off, Feature::On];
    let mut menu = Menu::new(
        SETTINGS
            .iter()
            .find(|choice| *choice == setting(&mut target))?
            .name(),
    );
    for choice in SETTINGS {
        menu.add(choice.name(), &format!("{name} {}", choice.name()));
    }
    Some(menu.view(name, move |chosen| {
        let mut target = target;
        *setting(&mut target) = *SETTINGS.iter().find(|choice| choice.name() == chosen)?;
        Some(Edit::Retarget(target).into())
    }))
}

fn version(descriptor: &Descriptor) -> Option<El> {
    let versions =
        Some(descriptor.layout().code_object_versions()).filter(|versions| !versions.is_empty())?;
    let chosen = descriptor
        .facts
        .code_object_version
        .map(|version| version.to_string())
        .unwrap_or_default();
    let mut menu = Menu::new(&chosen);
    menu.add("", "version not given");
    for version in versions {
        menu.add(&version.to_string(), &format!("code object v{version}"));
    }
    Some(menu.view("Code object version", |version| {
        Some(Edit::Version(version.parse().ok()).into())
    }))
}

fn wave_size(descriptor: &Descriptor) -> El {
    let chosen = descriptor.wave_size().to_string();
    let mut menu = Menu::new(&chosen);
    for lanes in descriptor.target.processor.wave_sizes() {
        menu.add(&lanes.to_string(), &format!("wave{lanes}"));
    }
    menu.view("Wave size", |lanes| {
        Some(Edit::WaveSize(lanes.parse().ok()?).into())
    })
}
