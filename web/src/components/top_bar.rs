use kdscope_state::{Action, EXAMPLES, Edit, Export};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::common::{Button, DropMenu, Picker};
use super::hooks::use_dispatch;
use super::shortcuts::show_shortcuts;
use crate::browser::{dom, theme};

#[derive(PartialEq, Properties)]
pub struct TopBarProps {
    pub can_compare: bool,
    pub is_comparing: bool,
    pub views: Html,
    /// What the page below adds at its right end.
    pub children: Html,
}

#[component]
pub fn TopBar(props: &TopBarProps) -> Html {
    html! {
        <header class="top row">
            <Inputs />
            { props.views.clone() }
            if props.is_comparing || props.can_compare {
                <Button action={Action::ToggleCompare}>
                    { if props.is_comparing { "Stop comparing" } else { "Compare…" } }
                </Button>
            }
            <Help />
            { props.children.clone() }
        </header>
    }
}

#[component]
fn Inputs() -> Html {
    let on_pick = use_dispatch().callback(Action::OpenFiles);
    html! {
        <>
            <a class="brand" href="#">{ "kdscope" }</a>
            <Picker id="file" label="Open file" multiple=true on_pick={&on_pick}>{ "Open file…" }</Picker>
            <Picker label="Open folder" is_folder=true {on_pick}>{ "Folder…" }</Picker>
            <Button action={Action::ShowPasteBox}>{ "Paste…" }</Button>
            <DropMenu title="Examples">
                for example in EXAMPLES {
                    <Button action={Action::OpenExample(example)}>{ example.title }</Button>
                }
            </DropMenu>
        </>
    }
}

pub fn pick_files() {
    if let Some(input) = dom::find::<HtmlElement>("#file") {
        input.click();
    }
}

#[component]
fn Help() -> Html {
    let symbol = |symbol: &str, title: &'static str, run: fn()| {
        html! {
            <button type="button" {title} aria-label={title} onclick={move |_| run()}>
                { symbol }
            </button>
        }
    };
    html! {
        <>
            <a class="button" href="#reference">{ "Reference" }</a>
            <a class="button" href="#lessons">{ "Lessons" }</a>
            <span class="privacy muted grow">{ "Files stay on this computer" }</span>
            { symbol("◐", "Switch between light and dark", theme::toggle) }
            { symbol("?", "Keyboard shortcuts", show_shortcuts) }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct DescriptorActionsProps {
    pub can_undo: bool,
    pub can_redo: bool,
    /// The export menu.
    pub children: Html,
}

#[component]
pub fn DescriptorActions(props: &DescriptorActionsProps) -> Html {
    let (undo, redo) = (Action::Edit(Edit::Undo), Action::Edit(Edit::Redo));
    html! {
        <div class="row">
            <Button label="Undo" action={undo} disabled={!props.can_undo}>{ "↶" }</Button>
            <Button label="Redo" action={redo} disabled={!props.can_redo}>{ "↷" }</Button>
            { props.children.clone() }
            <Button title="Copy a report in Markdown" action={Action::Copy(Export::Markdown)}>
                { "Bug report" }
            </Button>
            <Button class="primary" action={Action::Copy(Export::Link)}>{ "Copy link" }</Button>
        </div>
    }
}

#[component]
pub fn BackToDescriptor() -> Html {
    html! {
        <Button class="primary" action={Action::BackToDescriptor}>
            { "Back to the descriptor" }
        </Button>
    }
}
