//! What comes in, the views, and what goes out.

use kdscope_state::{Action, EXAMPLES, Edit, Export};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::common::{Button, DropMenu, Picker};
use super::hooks::use_dispatch;
use super::shortcuts::show_shortcuts;
use crate::browser::{dom, theme};

#[derive(PartialEq, Properties)]
pub struct TopBarProps {
    pub views: Html,
    pub undoing: Html,
    /// What the page below adds at its right end.
    pub children: Html,
}

#[component]
pub fn TopBar(props: &TopBarProps) -> Html {
    html! {
        <header class="top">
            <Inputs />
            { props.views.clone() }
            <div class="row outputs">
                { props.undoing.clone() }
                <LearnMenu />
                { props.children.clone() }
            </div>
        </header>
    }
}

#[component]
fn Inputs() -> Html {
    let on_pick = use_dispatch().callback(Action::OpenFiles);
    html! {
        <div class="row inputs">
            <a class="brand" href="#">{ "kdscope" }</a>
            <DropMenu title="Open">
                <Picker id="file" label="Open file" multiple=true on_pick={&on_pick}>{ "Files…" }</Picker>
                <Picker label="Open folder" is_folder=true {on_pick}>{ "A folder…" }</Picker>
                <p class="muted">{ "Or drop them anywhere. They stay on this computer." }</p>
            </DropMenu>
            <Button action={Action::ShowPasteBox}>{ "Paste…" }</Button>
            <DropMenu title="Examples">
                for example in EXAMPLES {
                    <Button action={Action::OpenExample(example)}>{ example.title }</Button>
                }
            </DropMenu>
        </div>
    }
}

pub fn pick_files() {
    if let Some(input) = dom::find::<HtmlElement>("#file") {
        input.click();
    }
}

#[component]
fn LearnMenu() -> Html {
    html! {
        <DropMenu class="right learn" title="Learn">
            <a class="button" href="#lessons">{ "Lessons" }</a>
            <a class="button" href="#reference">{ "Reference" }</a>
            <a class="button" href="#reference/glossary">{ "Glossary" }</a>
            <button type="button" onclick={|_| show_shortcuts()}>{ "Keyboard shortcuts" }</button>
            <button type="button" onclick={|_| theme::toggle()}>{ "Switch between light and dark" }</button>
        </DropMenu>
    }
}

#[derive(PartialEq, Properties)]
pub struct UndoButtonsProps {
    pub can_undo: bool,
    pub can_redo: bool,
}

#[component]
pub fn UndoButtons(&UndoButtonsProps { can_undo, can_redo }: &UndoButtonsProps) -> Html {
    html! {
        <>
            <Button label="Undo" action={Action::Edit(Edit::Undo)} disabled={!can_undo}>{ "↶" }</Button>
            <Button label="Redo" action={Action::Edit(Edit::Redo)} disabled={!can_redo}>{ "↷" }</Button>
        </>
    }
}

#[component]
pub fn CopyLink() -> Html {
    html! { <Button class="primary" action={Action::Copy(Export::Link)}>{ "Copy link" }</Button> }
}

#[component]
pub fn BackToDescriptor() -> Html {
    html! {
        <Button class="primary" action={Action::BackToDescriptor}>
            { "Back to the descriptor" }
        </Button>
    }
}
