use kdscope_core::layout::Layout;
use kdscope_core::text::{self, Options};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Event, HtmlTextAreaElement};

use super::controls::Menu;
use super::element::{El, On, el, value_of};
use super::parts::{button, div, grouped, paragraph, span};
use super::target_menus::processors;
use crate::app::Msg;
use crate::state::{Action, Destination, LONG_TEXT, PasteBox, Request};

const HINT: &str = "Paste hex, a dump from objdump, gdb or xxd, .amdhsa_ directives, register values, a runtime log or a kdscope link.";

pub fn view(paste: &PasteBox, can_hide: bool) -> El {
    let (value, placeholder) = match paste.text.len() {
        length @ LONG_TEXT.. => (
            "",
            format!("{} bytes of text, too long to show here.", grouped(length)),
        ),
        _ => (&*paste.text, HINT.to_string()),
    };
    let options = paste.options.clone();
    let typed = move |event: &Event| {
        Some(Msg::Read(Request {
            text: value_of(event).into(),
            options: options.clone(),
            destination: Destination::Typed,
        }))
    };
    let area = el("textarea", "")
        .attr("id", "paste")
        .label("Paste")
        .set("placeholder", &placeholder)
        .flag(paste.error.is_some(), "aria-invalid", "true")
        .value(value)
        .on(On::oninput, typed)
        .on(On::onpaste, pasted);
    el("section", "paste stack")
        .label("Text input")
        .child(area)
        .maybe(
            paste
                .error
                .as_ref()
                .map(|error| paragraph("error", &format!("✕ {error}")).attr("role", "alert")),
        )
        .child(
            settings(paste)
                .child(span("grow", ""))
                .maybe(can_hide.then(|| button("", "Hide", Action::HidePasteBox))),
        )
}

fn pasted(event: &Event) -> Option<Msg> {
    let area: HtmlTextAreaElement = event.target()?.unchecked_into();
    let text = event
        .unchecked_ref::<ClipboardEvent>()
        .clipboard_data()?
        .get_data("text/plain")
        .ok()?;
    let replaces_all = area.selection_start().ok()? == Some(0)
        && area.selection_end().ok()? == Some(area.text_length());
    // A paste into the middle of other text is an edit of that text.
    (replaces_all || text.len() >= LONG_TEXT).then(|| {
        event.prevent_default();
        Msg::Pasted(text.into())
    })
}

fn settings(paste: &PasteBox) -> El {
    let options = &paste.options;
    let setting = |menu: Menu, label, change: fn(&mut Options, &str)| {
        let typed = Request {
            text: paste.text.clone(),
            options: options.clone(),
            destination: Destination::Typed,
        };
        menu.view(label, move |choice| {
            let mut request = typed.clone();
            change(&mut request.options, choice);
            Some(Msg::Read(request))
        })
    };
    let register = paste.asks_register.then(|| {
        let mut menu = Menu::new(options.register.as_deref().unwrap_or_default());
        menu.add("", "Choose a register");
        text::register_choices()
            .iter()
            .for_each(|name| menu.add(name, &name.to_ascii_uppercase()));
        setting(menu, "Register", |options, name| {
            options.register = (!name.is_empty()).then(|| name.into())
        })
    });
    let targets = processors(
        options.target.map_or("", |target| target.processor.name),
        Some("the processor in the text"),
    );
    let mut layouts = Menu::new(options.layout.map_or("", Layout::id));
    layouts.add("", "layout from the text");
    Layout::ALL
        .iter()
        .for_each(|layout| layouts.add(layout.id(), layout.title()));
    div("row")
        .maybe(register)
        .child(span("muted", "Read for"))
        .child(setting(targets, "Read for", |options, name| {
            options.target = name.parse().ok()
        }))
        .child(setting(layouts, "Layout", |options, id| {
            options.layout = Layout::ALL.iter().copied().find(|layout| layout.id() == id)
        }))
}
