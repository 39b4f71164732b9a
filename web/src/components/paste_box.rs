use kdscope_model::layout::Layout;
use kdscope_model::target::Target;
use kdscope_state::{Action, LONG_TEXT, PasteBox};
use kdscope_text::{self as text, Options};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlTextAreaElement};
use yew::prelude::*;

use super::common::{Button, Item, ProcessorSearch, Select, processor_items};
use super::hooks::use_dispatch;
use super::numbers::grouped;
use crate::browser::dom;

const HINT: &str = "Paste hex, a dump from objdump, gdb or xxd, .amdhsa_ directives, register \
    values, register counts from a build log, a runtime log or a kdscope link.";

#[derive(PartialEq, Properties)]
pub struct PasteAreaProps {
    pub paste_box: PasteBox,
    pub can_hide: bool,
}

#[component]
pub fn PasteArea(props: &PasteAreaProps) -> Html {
    let (dispatch, paste_box) = (use_dispatch(), &props.paste_box);
    let oninput = dispatch.callback(|event: InputEvent| {
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        Action::TypeText(area.value().into())
    });
    let onpaste = move |event: Event| {
        if let Some(text) = replacement(&event) {
            event.prevent_default();
            dispatch.send(Action::Paste(text.into()));
        }
    };
    let (value, placeholder) = match paste_box.text.len() {
        ..LONG_TEXT => (paste_box.text.clone(), HINT.into()),
        length => (
            "".into(),
            format!("{} bytes of text, too long to show here.", grouped(length)),
        ),
    };
    let error = paste_box.error();
    html! {
        <section class="paste stack" aria-label="Text input">
            <textarea
                id="paste"
                aria-label="Paste"
                aria-invalid={error.is_some().then_some("true")}
                spellcheck="false"
                autocomplete="off"
                autocapitalize="off"
                {placeholder}
                {value}
                {oninput}
                {onpaste}
            />
            if let Some(error) = error {
                <p class="error" role="alert">{ format!("✕ {error}") }</p>
            }
            if !paste_box.processor_choices().is_empty() {
                <div class="row" role="group" aria-label="Which processor?">
                    for &target in paste_box.processor_choices() {
                        <Button action={reading_for(&paste_box.options, target)}>
                            { target.to_string() }
                        </Button>
                    }
                </div>
            }
            <div class="row">
                <Settings
                    options={paste_box.options.clone()}
                    asks_register={paste_box.asks_register()}
                />
                <span class="grow" />
                if props.can_hide {
                    <Button action={Action::HidePasteBox}>{ "Hide" }</Button>
                }
            </div>
        </section>
    }
}

pub fn focus_paste_box() {
    if let Some(area) = dom::find::<HtmlTextAreaElement>("#paste") {
        _ = area.focus();
        area.select();
    }
}

pub fn type_on_in_paste_box() {
    if let Some(area) = dom::find::<HtmlTextAreaElement>("#paste") {
        _ = area.focus();
        _ = area.set_selection_range(area.text_length(), area.text_length());
    }
}

/// The pasted text, unless it goes into the middle of other text and so is an edit of that.
fn replacement(event: &Event) -> Option<String> {
    let area: HtmlTextAreaElement = event.target_unchecked_into();
    let data = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?;
    let text = data.get_data("text/plain").ok()?;
    let selection = area.selection_start().ok()??..area.selection_end().ok()??;
    (selection == (0..area.text_length()) || text.len() >= LONG_TEXT).then_some(text)
}

fn reading_for(options: &Options, target: Target) -> Action {
    let mut options = options.clone();
    options.target = Some(target);
    Action::SetPasteOptions(options)
}

#[derive(PartialEq, Properties)]
struct SettingsProps {
    options: Options,
    asks_register: bool,
}

#[component]
fn Settings(props: &SettingsProps) -> Html {
    let options = &props.options;
    let with = |change: &dyn Fn(&mut Options)| {
        let mut options = options.clone();
        change(&mut options);
        Action::SetPasteOptions(options)
    };

    let mut registers = vec![Item::new(
        "",
        "Choose a register",
        with(&|it| it.register = None),
    )];
    for name in text::register_choices() {
        let action = with(&|it| it.register = Some(name.to_string()));
        registers.push(Item::new(name, name.to_ascii_uppercase(), action));
    }
    let from_text = with(&|it| it.target = None);
    let mut targets = vec![Item::new("", "the processor in the text", from_text)];
    let target = options.target.map_or("", |target| target.processor.name);
    let read_for = {
        let options = options.clone();
        move |processor| reading_for(&options, Target::new(processor))
    };
    targets.extend(processor_items(target, read_for.clone()));
    let mut layouts = vec![Item::new(
        "",
        "layout from the text",
        with(&|it| it.layout = None),
    )];
    for &layout in Layout::ALL {
        let action = with(&|it| it.layout = Some(layout));
        layouts.push(Item::new(layout.id(), layout.title(), action));
    }

    let register = options.register.clone().unwrap_or_default();
    html! {
        <>
            if props.asks_register {
                <Select label="Register" value={register} items={registers} />
            }
            <span class="muted">{ "Read for" }</span>
            <Select class="fitted" label="Read for" value={target} items={targets} />
            <ProcessorSearch choose={read_for} />
            <Select label="Layout" value={options.layout.map_or("", Layout::id)} items={layouts} />
        </>
    }
}
