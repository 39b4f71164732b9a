//! The descriptor as assembler source, editable in both directions.

use kdscope_core::text::{self, Format};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::PanelProps;
use crate::app::Msg;
use crate::state::{Edit, Input};
use crate::view::Export;
use crate::view::controls::{button, paragraph, refusal};

pub fn view(
    PanelProps {
        scene,
        selected,
        edit,
        send,
        ..
    }: &PanelProps,
) -> Html {
    let assembly = text::assembly(&scene.descriptor);
    let draft = scene
        .draft
        .as_ref()
        .filter(|draft| draft.input == Input::Assembly);
    let value = draft.map_or_else(|| assembly.text(), |draft| draft.text.clone());

    let id = scene
        .slot_at(selected.start)
        .filter(|_| !selected.is_empty())
        .map(|slot| slot.id());
    let marked = assembly
        .lines
        .iter()
        .filter(|line| id.as_ref().is_some_and(|id| line.fields.contains(id)));
    // Text that is being typed has its own order and spacing, so its lines are matched by their words.
    let marked: Vec<&str> = marked.map(|line| line.text.as_str()).collect();
    let is_marked = |line: &str| {
        marked
            .iter()
            .any(|own| own.split_whitespace().eq(line.split_whitespace()))
    };
    let backdrop = value.split('\n').map(|line| match is_marked(line) {
        true => html! { <><mark>{ line }</mark>{ "\n" }</> },
        false => format!("{line}\n").into(),
    });

    let copy = |label, format| {
        button(
            "small",
            label,
            send.reform(move |_| Msg::Export(Export::Text(format))),
        )
    };
    let oninput = edit.reform(|event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        Edit::Type {
            input: Input::Assembly,
            text,
            continues: true,
        }
    });
    html! {
        <>
            <div class="assembly-status">
                <div class="row">
                    if assembly.exact {
                        { paragraph("good grow", "✓ Assembles to the same bytes") }
                    } else {
                        { paragraph("warning grow", "⚠ This text is not exact") }
                    }
                    { copy("Copy", Format::Assembly) }
                </div>
                { refusal(draft) }
            </div>
            if let Some(caveat) = &assembly.caveat {
                { paragraph("", caveat.clone()) }
                <div>{ copy("Copy exact data directives", Format::Data) }</div>
            }
            <div class="assembly">
                <div>
                    <pre aria-hidden="true">{ for backdrop }</pre>
                    <textarea
                        aria-label="Assembly" value={value.clone()} wrap="off" spellcheck="false" autocapitalize="off"
                        {oninput} onblur={edit.reform(|_| Edit::Leave(Input::Assembly))}
                    />
                </div>
            </div>
        </>
    }
}
