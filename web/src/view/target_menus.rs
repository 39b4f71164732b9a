//! Menus for the processor and its settings.

use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::layout::Layout;
use kdscope_core::target::{Feature, Processor, Target};
use yew::prelude::*;

use super::controls::{Menu, MenuOption, option};
use crate::state::Edit;

/// Every processor under its family, after an option with no value if `blank` names one.
pub fn processor_options(blank: Option<&str>) -> Vec<MenuOption> {
    let mut processors: Vec<&Processor> = Processor::all().iter().collect();
    processors.sort_unstable_by_key(|processor| {
        (
            processor.family,
            processor.is_generic(),
            processor.isa_version,
        )
    });
    let entry = |processor: &Processor| {
        let text = match processor.aliases {
            [] => processor.name.to_string(),
            aliases => format!("{} ({})", processor.name, aliases.join(", ")),
        };
        MenuOption {
            group: processor.family.name(),
            ..option(processor.name, text)
        }
    };
    blank
        .map(|text| option("", text))
        .into_iter()
        .chain(processors.into_iter().map(entry))
        .collect()
}

pub fn view(descriptor: &Descriptor, edit: &Callback<Edit>) -> Html {
    let (target, facts) = (descriptor.target, &descriptor.facts);
    let is_unknown = matches!(facts.processor, ProcessorSource::Unknown(_));
    let chooser = edit.clone();
    let choose_processor = move |name: String| {
        if let Some(processor) = Processor::named(&name) {
            chooser.emit(Edit::Retarget(Target::with_features(
                processor,
                target.xnack,
                target.sramecc,
            )));
        }
    };
    let feature = |name: &'static str, setting: Feature, change: fn(&mut Target, Feature)| {
        const SETTINGS: [Feature; 3] = [Feature::Any, Feature::Off, Feature::On];
        let options =
            SETTINGS.map(|setting| option(setting.name(), format!("{name} {}", setting.name())));
        let onchange = edit.reform(move |chosen: String| {
            let mut target = target;
            change(
                &mut target,
                SETTINGS
                    .into_iter()
                    .find(|setting| setting.name() == chosen)
                    .unwrap_or(setting),
            );
            Edit::Retarget(target)
        });
        (setting != Feature::Unsupported).then(|| html! { <Menu label={name} options={Vec::from(options)} value={setting.name()} {onchange} /> })
    };
    let versions = descriptor
        .layout()
        .code_object_versions()
        .map(|version| option(version, format!("code object v{version}")));
    let versions: Vec<_> = [option("", "version not given")]
        .into_iter()
        .chain(versions)
        .collect();
    let lanes = target
        .processor
        .wave_sizes()
        .iter()
        .map(|lanes| option(lanes, format!("wave{lanes}")));
    html! {
        <>
            <Menu
                label="Processor" options={processor_options(is_unknown.then_some("Choose a processor"))}
                value={if is_unknown { "" } else { target.processor.name }} onchange={choose_processor}
            />
            if !is_unknown && descriptor.layout() != Layout::BufferResource {
                { feature("xnack", target.xnack, |target, setting| target.xnack = setting) }
                { feature("sramecc", target.sramecc, |target, setting| target.sramecc = setting) }
            }
            if versions.len() > 1 {
                <Menu
                    label="Code object version" options={versions}
                    value={facts.code_object_version.map(|version| version.to_string()).unwrap_or_default()}
                    onchange={edit.reform(|version: String| Edit::Version(version.parse().ok()))}
                />
            }
            if !is_unknown && descriptor.leaves_wave_size_open() {
                <Menu
                    label="Wave size" options={lanes.collect::<Vec<_>>()} value={descriptor.wave_size().to_string()}
                    onchange={edit.reform(|lanes: String| Edit::WaveSize(lanes.parse().unwrap_or_default()))}
                />
            }
        </>
    }
}
