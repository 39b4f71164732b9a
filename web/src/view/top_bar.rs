use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement};
use yew::Html;

use super::element::{El, On, el};
use super::memo::memo;
use super::parts::{anchor, button, div, idle_button, span, symbol_button};
use super::{by_id, export_menu};
use crate::app::Msg;
use crate::browser::files_of;
use crate::examples::EXAMPLES;
use crate::state::{Action, Edit, Page, Sheet, State};

pub fn view(state: &State) -> El {
    let sheet = state.sheet().filter(|_| state.page == Page::Explorer);
    let file_input = el("input", "unseen")
        .attr("id", "file")
        .attr("type", "file")
        .attr("multiple", "")
        .label("Open file")
        .on(On::onchange, chosen);
    let examples = EXAMPLES
        .iter()
        .map(|example| button("", example.title, Msg::Example(example)));
    let compare = if state.pinned.is_some() {
        "Stop comparing"
    } else {
        "Compare…"
    };
    el("header", "top row")
        .child(
            idle_button("skip")
                .text("Skip to content")
                .on(On::onclick, |_| by_id("work")?.focus().ok().and(None)),
        )
        .child(anchor("brand", "#", "kdscope"))
        .child(
            el("label", "button file-button")
                .text("Open file…")
                .child(file_input),
        )
        .child(button("", "Paste…", Msg::ShowPasteBox))
        .node(memo(("examples", 0), String::new(), &|| {
            drop_menu(
                "drop-menu",
                "Examples ▾",
                div("card").each(examples.clone()).into(),
            )
        }))
        .maybe(sheet.map(|_| button("", compare, Action::ToggleCompare)))
        .child(anchor("button", "#reference", "Reference"))
        .child(anchor("button", "#lessons", "Lessons"))
        .child(span("privacy muted grow", "Files stay on this computer"))
        .child(symbol_button(
            "◐",
            "Switch between light and dark",
            Msg::ToggleTheme,
        ))
        .child(symbol_button("?", "Keyboard shortcuts", Msg::ShowShortcuts))
        .maybe(match sheet {
            Some(sheet) => Some(sheet_actions(state, sheet)),
            None => state
                .sheet()
                .map(|_| button("primary", "Back to the descriptor", Msg::Explore)),
        })
}

fn sheet_actions(state: &State, sheet: &Sheet) -> El {
    div("row")
        .child(symbol_button("↶", "Undo", Edit::Undo.into()).flag(
            !sheet.can_undo(),
            "disabled",
            "",
        ))
        .child(symbol_button("↷", "Redo", Edit::Redo.into()).flag(
            !sheet.can_redo(),
            "disabled",
            "",
        ))
        .child(drop_menu(
            "drop-menu right",
            "Export ▾",
            export_menu::items(state, sheet),
        ))
        .child(button("primary", "Copy link", Msg::CopyLink))
}

fn chosen(event: &Event) -> Option<Msg> {
    let input: HtmlInputElement = event.target()?.unchecked_into();
    let files = files_of(input.files());
    // Otherwise choosing the same file again, after rebuilding it, would do nothing.
    input.set_value("");
    Some(Msg::Open(files))
}

fn drop_menu(class: &'static str, title: &str, items: Html) -> El {
    el("details", class)
        .child(el("summary", "button").text(title))
        .node(items)
}

/// Closes the open menu, unless `target` is its own title, which toggles it anyway.
pub fn close_menu(target: Option<&Element>) {
    let document = gloo::utils::document();
    let Ok(Some(title)) = document.query_selector(".drop-menu[open] > summary") else {
        return;
    };
    let Some(menu) = title.parent_element().filter(|_| Some(&title) != target) else {
        return;
    };
    // Focus would be lost with the item that had it.
    if menu.contains(document.active_element().as_deref()) {
        _ = title.unchecked_into::<HtmlElement>().focus();
    }
    _ = menu.remove_attribute("open");
}
