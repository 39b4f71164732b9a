use kdscope_state::{Action, Aside, Build, Decoded, Edit, KernelId, Shared};
use yew::prelude::*;

use super::aside_menu::AsideMenu;
use super::target_menus::TargetMenus;
use crate::components::common::{Button, CompareButton, Item, Select};
use crate::components::focus::{Place, SkipLink};
use crate::components::numbers::counted;

/// Beyond this many, a kernel's copies go in a menu.
const MOST_CHIPS: usize = 5;

#[derive(PartialEq, Properties)]
pub struct HeadingProps {
    pub decoded: Shared<Decoded>,
    pub kernel: Option<(Shared<Build>, KernelId)>,
    pub aside: Vec<Aside>,
    pub is_comparing: bool,
}

#[component]
pub fn Heading(props: &HeadingProps) -> Html {
    let (decoded, kernel) = (&props.decoded, &props.kernel);
    let layout = decoded.titles.kind;
    html! {
        <div class="title row">
            <div class="row">
                <h1 title={decoded.titles.name.clone()}>{ &decoded.titles.name }</h1>
                if let Some((build, kernel)) = kernel {
                    <p class="origin muted">{ format!("{layout} in {}", build.place(*kernel)) }</p>
                }
                <span class="grow" />
                if decoded.has_fields() {
                    <SkipLink to={Place::Panels} />
                    <SkipLink to={Place::Fields} />
                }
                <EditCount decoded={decoded.clone()} />
                if !props.aside.is_empty() {
                    <AsideMenu work={props.aside.clone()} />
                }
            </div>
            <TargetMenus descriptor={&decoded.descriptor} />
            if let Some((build, kernel)) = kernel.clone() {
                <BuiltFor {build} {kernel} />
            }
            <CompareButton is_comparing={props.is_comparing} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct EditCountProps {
    pub decoded: Shared<Decoded>,
}

#[component]
pub fn EditCount(EditCountProps { decoded }: &EditCountProps) -> Html {
    let fields = || counted(decoded.edited_fields().count().max(1), "field");
    html! {
        if decoded.is_edited() {
            <div class="row">
                <span class="edited">{ format!("● {} edited", fields()) }</span>
                <Button class="small" action={Action::Edit(Edit::Revert)}>{ "Revert" }</Button>
            </div>
        }
    }
}

#[derive(PartialEq, Properties)]
struct BuiltForProps {
    build: Shared<Build>,
    kernel: KernelId,
}

/// The kernel's copies for other targets.
#[component]
fn BuiltFor(BuiltForProps { build, kernel }: &BuiltForProps) -> Html {
    let copies = build.copies(*kernel);
    let chip = |&copy: &KernelId| {
        html! {
            <Button class="chip" pressed={copy == *kernel} action={Action::ShowKernel(copy)}>
                { build.target_name(copy) }
            </Button>
        }
    };
    let item = |&copy: &KernelId| {
        let target = build.target_name(copy);
        Item::new(target.clone(), target, Action::ShowKernel(copy))
    };
    html! {
        if copies.len() > 1 {
            <div class="row" role="group" aria-label="This kernel for other targets">
                <span class="origin muted">{ "Built for" }</span>
                if copies.len() <= MOST_CHIPS {
                    { for copies.iter().map(chip) }
                } else {
                    <Select
                        class="small"
                        label="Built for"
                        value={build.target_name(*kernel)}
                        items={copies.iter().map(item).collect::<Vec<_>>()}
                    />
                    <span class="row target-steps">
                        <Button class="small" action={Action::StepTarget(-1)}>{ "Previous" }</Button>
                        <Button class="small" action={Action::StepTarget(1)}>{ "Next" }</Button>
                        <span class="origin muted">{ counted(copies.len(), "target") }</span>
                    </span>
                }
            </div>
        }
    }
}
