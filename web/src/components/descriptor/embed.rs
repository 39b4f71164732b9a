use kdscope_link::Embed;
use kdscope_model::descriptor::Contents;
use kdscope_state::{CodeView, Decoded, Document, Shared, Side};
use yew::prelude::*;

use super::counts::Counts;
use super::embedded_part::EmbeddedPart;
use super::guesses::Guesses;
use super::heading::EditCount;
use super::target_menus::TargetMenus;
use crate::browser::dom;
use crate::components::editor::{Bytes, Words, use_marks};
use crate::components::hooks::use_window_event;
use crate::components::inspector::FieldHelp;

#[derive(PartialEq, Properties)]
pub struct EmbedPageProps {
    pub embed: Embed,
    pub document: Shared<Document>,
    pub selected_bit: Option<usize>,
    /// The same in the whole page.
    pub link: AttrValue,
    pub code: CodeView,
    pub sides: Option<[Side; 2]>,
}

/// A live word, descriptor or part of the page with nothing around it, for an iframe.
#[component]
pub fn EmbedPage(props: &EmbedPageProps) -> Html {
    let decoded = use_memo(props.document.clone(), |it| Shared::new(Decoded::of(it)));
    let decoded = Shared::clone(&decoded);
    let (marks, listeners) = use_marks(&decoded, props.selected_bit);
    // Followed in the frame, a link would replace the embed and add to the host's history.
    use_window_event("click", |event: &Event| {
        if let Some(link) = dom::closest(event, "a") {
            _ = link.set_attribute("target", "_blank");
        }
    });
    let contents = props.document.current().contents();
    let only = match &props.embed {
        Embed::Word(id) => Some(AttrValue::from(id.clone())),
        _ => None,
    };
    html! {
        <main
            class="embedded stack"
            onclick={listeners.onclick}
            onfocusin={listeners.onfocusin}
            onpointermove={listeners.onpointermove}
            onpointerout={listeners.onpointerout}
        >
            <div class="row">
                <h1>{ &decoded.titles.name }</h1>
                <TargetMenus descriptor={&decoded.descriptor} />
                <EditCount decoded={decoded.clone()} />
                <span class="grow" />
                <a href={&props.link} target="_blank">{ "Open in kdscope" }</a>
            </div>
            <Guesses document={props.document.clone()} />
            if props.embed == Embed::Descriptor && contents.has_bits() {
                <Bytes decoded={decoded.clone()} marks={marks.clone()} />
            }
            if let (Embed::Part(part), true) = (&props.embed, decoded.is_readable()) {
                <EmbeddedPart
                    part={*part}
                    {decoded}
                    document={props.document.clone()}
                    code={props.code.clone()}
                    sides={props.sides.clone()}
                />
            } else if let Contents::Counts(counts) = contents {
                <Counts decoded={decoded.clone()} origin={counts.origin} can_build=false />
            } else if decoded.is_readable() {
                <Words decoded={decoded.clone()} marks={marks.clone()} {only} />
                <FieldHelp {decoded} {marks} />
            }
        </main>
    }
}
