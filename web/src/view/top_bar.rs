use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{button, span, symbol_button};
use super::{export_menu, shortcuts};
use crate::app::Msg;
use crate::browser::{files_of, theme};
use crate::examples::{EXAMPLES, Example};
use crate::state::{Action, Edit, Page, Sheet, State};

pub fn view(state: &State, send: &Callback<Msg>) -> Html {
    let sheet = state.sheet().filter(|_| state.page == Page::Explorer);
    let act = |action: fn() -> Action| send.reform(move |_| Msg::Do(action()));
    let onchange = send.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = files_of(input.files());
        // Otherwise choosing the same file again, after rebuilding it, would do nothing.
        input.set_value("");
        Msg::Open(files)
    });
    let example = |example: &'static Example| {
        button(
            "",
            example.title,
            send.reform(move |_| Msg::Example(example)),
        )
    };
    html! {
        <header class="top row">
            <button type="button" class="skip" onclick={|_| _ = shortcuts::by_id("work").map(|work| work.focus())}>{ "Skip to content" }</button>
            <a class="brand" href="#">{ "kdscope" }</a>
            <label class="button file-button">
                { "Open file…" }
                <input id="file" class="unseen" type="file" multiple=true aria-label="Open file" {onchange} />
            </label>
            { button("", "Paste…", send.reform(|_| Msg::ShowPasteBox)) }
            { drop_menu("Examples ▾", false, EXAMPLES.iter().map(example).collect()) }
            if sheet.is_some() {
                { button("", if state.pinned.is_some() { "Stop comparing" } else { "Compare…" }, act(|| Action::ToggleCompare)) }
            }
            <a class="button" href="#reference">{ "Reference" }</a>
            <a class="button" href="#lessons">{ "Lessons" }</a>
            { span("privacy muted grow", "Files stay on this computer") }
            { symbol_button("◐", "Switch between light and dark", true, Callback::from(|_| theme::toggle())) }
            { symbol_button("?", "Keyboard shortcuts", true, Callback::from(|_| shortcuts::show())) }
            if sheet.is_some() {
                { symbol_button("↶", "Undo", sheet.is_some_and(Sheet::can_undo), act(|| Action::Edit(Edit::Undo))) }
                { symbol_button("↷", "Redo", sheet.is_some_and(Sheet::can_redo), act(|| Action::Edit(Edit::Redo))) }
                { drop_menu("Export ▾", true, export_menu::items(state, send)) }
                { button("primary", "Copy link", send.reform(|_| Msg::CopyLink)) }
            } else if state.sheet().is_some() {
                { button("primary", "Back to the descriptor", send.reform(|_| Msg::Explore)) }
            }
        </header>
    }
}

fn drop_menu(title: &'static str, opens_leftward: bool, items: Html) -> Html {
    html! {
        <details class={classes!("drop-menu", opens_leftward.then_some("right"))}>
            <summary class="button">{ title }</summary>
            <div class="card">{ items }</div>
        </details>
    }
}

/// Closes the open menu, unless `target` is its own title, which toggles it anyway.
pub fn close_menu(target: Option<&web_sys::Element>) {
    let Ok(Some(title)) = gloo::utils::document().query_selector(".drop-menu[open] > summary")
    else {
        return;
    };
    let Some(menu) = title.parent_element().filter(|_| Some(&title) != target) else {
        return;
    };
    // Focus would be lost with the item that had it.
    if menu.contains(gloo::utils::document().active_element().as_deref()) {
        _ = wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(title).focus();
    }
    _ = menu.remove_attribute("open");
}
