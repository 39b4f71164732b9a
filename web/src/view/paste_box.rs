use kdscope_core::layout::Layout;
use kdscope_core::text::{self, Options};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlTextAreaElement};
use yew::prelude::*;

use super::controls::{Menu, button, grouped, option, span};
use super::target_menus::processor_options;
use crate::app::Msg;
use crate::state::{Action, Destination, LONG_TEXT, PasteBox, Request};

const HINT: &str = "Paste hex, a dump from objdump, gdb or xxd, .amdhsa_ directives, register values, a runtime log or a kdscope link.";

pub fn view(paste: &PasteBox, can_hide: bool, send: &Callback<Msg>) -> Html {
    let typed = Request {
        text: paste.text.clone(),
        options: paste.options.clone(),
        destination: Destination::Typed,
    };
    let choosing = |change: fn(&mut Options, String)| {
        let typed = typed.clone();
        send.reform(move |choice| {
            let mut request = typed.clone();
            change(&mut request.options, choice);
            Msg::Read(request)
        })
    };
    let options = paste.options.clone();
    let oninput = send.reform(move |event: InputEvent| {
        let text = event
            .target_unchecked_into::<HtmlTextAreaElement>()
            .value()
            .into();
        Msg::Read(Request {
            text,
            options: options.clone(),
            destination: Destination::Typed,
        })
    });
    let pasting = send.clone();
    let onpaste = move |event: Event| {
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        let text = event
            .unchecked_ref::<ClipboardEvent>()
            .clipboard_data()
            .and_then(|data| data.get_data("text/plain").ok());
        let text = text.unwrap_or_default();
        let replaces_all = area.selection_start() == Ok(Some(0))
            && area.selection_end() == Ok(Some(area.text_length()));
        // A paste into the middle of other text is an edit of that text.
        if replaces_all || text.len() >= LONG_TEXT {
            event.prevent_default();
            pasting.emit(Msg::Pasted(text.into()));
        }
    };
    let (value, placeholder) = match paste.text.len() {
        length @ LONG_TEXT.. => (
            "".into(),
            format!("{} bytes of text, too long to show here.", grouped(length)),
        ),
        _ => (paste.text.clone(), HINT.to_string()),
    };
    let layouts = Layout::ALL
        .iter()
        .map(|layout| option(layout.id(), layout.title()));
    let layouts: Vec<_> = [option("", "layout from the text")]
        .into_iter()
        .chain(layouts)
        .collect();
    let registers = || -> Vec<_> {
        let choices = text::register_choices()
            .into_iter()
            .map(|name| option(name, name.to_uppercase()));
        [option("", "Choose a register")]
            .into_iter()
            .chain(choices)
            .collect()
    };
    html! {
        <section class="paste stack" aria-label="Text input">
            <textarea
                id="paste" aria-label="Paste" {placeholder} value={AttrValue::from(value)} {oninput} {onpaste}
                aria-invalid={paste.error.is_some().then_some("true")} spellcheck="false" autocapitalize="off"
            />
            if let Some(error) = &paste.error {
                <p class="error" role="alert" style="overflow-wrap:anywhere">{ format!("✕ {error}") }</p>
            }
            <div class="row">
                if paste.asks_register {
                    <Menu
                        label="Register" options={registers()} value={paste.options.register.clone().unwrap_or_default()}
                        onchange={choosing(|options, name| options.register = Some(name).filter(|name| !name.is_empty()))}
                    />
                }
                { span("muted", "Read for") }
                <Menu
                    label="Read for" options={processor_options(Some("the processor in the text"))}
                    value={paste.options.target.map_or("", |target| target.processor.name)}
                    onchange={choosing(|options, name| options.target = name.parse().ok())}
                />
                <Menu
                    label="Layout" options={layouts} value={paste.options.layout.map_or("", Layout::id)}
                    onchange={choosing(|options, id| options.layout = Layout::ALL.iter().copied().find(|layout| layout.id() == id))}
                />
                { span("grow", "") }
                if can_hide { { button("", "Hide", send.reform(|_| Msg::Do(Action::HidePasteBox))) } }
            </div>
        </section>
    }
}
