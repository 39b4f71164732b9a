//! Choosing what is compared with what.

use kdscope_model::target::Target;
use kdscope_state::{Action, Age, Build, BuildId, ChangesAction, Shared};
use yew::prelude::*;

use crate::browser::dom;
use crate::components::common::{Button, Item, Picker, Select};
use crate::components::file_status::compilers;
use crate::components::hooks::use_dispatch;

fn name_of(age: Age) -> &'static str {
    match age {
        Age::Before => "Before",
        Age::After => "After",
    }
}

/// The side that a drop is aimed at.
pub fn side_at(event: &Event) -> Option<Age> {
    let is_aimed_at = |&age: &Age| dom::is_within(event, &format!("[data-side={}]", name_of(age)));
    Age::BOTH.into_iter().find(is_aimed_at)
}

#[derive(PartialEq, Properties)]
pub struct SidesProps {
    pub sides: [Option<BuildId>; 2],
    pub builds: Shared<Vec<Shared<Build>>>,
    /// What goes at the end of their row.
    pub children: Html,
}

#[component]
pub fn Sides(
    SidesProps {
        sides,
        builds,
        children,
    }: &SidesProps,
) -> Html {
    let side =
        |age: Age| html! { <Side {age} chosen={sides[age as usize]} builds={builds.clone()} /> };
    html! {
        <div class={classes!("sides", "row", sides.contains(&None).then_some("open"))}>
            { side(Age::Before) }
            <Button label="Swap" action={Action::Changes(ChangesAction::Swap)}>{ "⇄" }</Button>
            { side(Age::After) }
            { children.clone() }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct SideProps {
    age: Age,
    chosen: Option<BuildId>,
    builds: Shared<Vec<Shared<Build>>>,
}

#[component]
fn Side(props: &SideProps) -> Html {
    let (age, name, builds) = (props.age, name_of(props.age), &props.builds);
    let on_pick = use_dispatch().callback(move |files| ChangesAction::Open(age, files).into());
    let place = builds.iter().position(|it| Some(it.id) == props.chosen);
    let mut items = Vec::from_iter(place.is_none().then(|| {
        Item::blank(if props.chosen.is_some() {
            "Reading…"
        } else {
            "One that is open"
        })
    }));
    for (place, build) in builds.iter().enumerate() {
        let choose = ChangesAction::Choose(age, build.id);
        items.push(Item::new(place, build.title.clone(), choose));
    }
    html! {
        <div class="side row" role="group" aria-label={name} data-side={name}>
            <span class="caption">{ name }</span>
            if items.len() > 1 || props.chosen.is_some() {
                <Select label={format!("{name}: choose")} value={place.map(|it| it.to_string()).unwrap_or_default()} {items} />
            }
            <Picker label={format!("{name}: file")} on_pick={&on_pick}>{ "File…" }</Picker>
            <Picker label={format!("{name}: folder")} is_folder=true {on_pick}>{ "Folder…" }</Picker>
            if let Some(text) = place.and_then(|place| compilers(&builds[place..=place])) {
                <span class="muted compiler" title={text.clone()}>{ text }</span>
            } else if props.chosen.is_none() {
                <span class="muted">{ "or drop one here" }</span>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct TargetMatchProps {
    pub targets: [Vec<Target>; 2],
    pub matched: [Option<Target>; 2],
}

/// Compares one target with another, in place of each with itself.
#[component]
pub fn TargetMatch(TargetMatchProps { targets, matched }: &TargetMatchProps) -> Html {
    let menu = |age: Age, unmatched: &'static str| {
        let choose = |target| ChangesAction::MatchTarget(age, target);
        let mut items = vec![Item::new("", unmatched, choose(None))];
        for &target in &targets[age as usize] {
            items.push(Item::new(target, target.to_string(), choose(Some(target))));
        }
        let value = matched[age as usize]
            .map(|it| it.to_string())
            .unwrap_or_default();
        html! { <Select label={format!("{}: target", name_of(age))} {value} {items} /> }
    };
    html! {
        <div class="target-match row" role="group" aria-label="Match targets">
            { "Match" }
            { menu(Age::Before, if matched[1].is_some() { "which?" } else { "each target" }) }
            { "with" }
            { menu(Age::After, if matched[0].is_some() { "which?" } else { "itself" }) }
        </div>
    }
}
