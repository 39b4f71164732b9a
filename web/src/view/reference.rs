//! The reference that the core generates from its tables.

use std::rc::Rc;

use kdscope_core::teach::{self, Block, Cell, Entry, Kind, Live};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{Disclosure, anchor, button, paragraph, span, table};
use crate::app::Msg;
use crate::state::Action;

const RESULTS_SHOWN: usize = 60;

#[derive(Properties, PartialEq)]
pub struct ReferenceProps {
    pub address: String,
    pub send: Callback<Msg>,
}

fn href(address: &str) -> String {
    format!("#reference/{address}")
}

#[function_component]
pub fn Reference(ReferenceProps { address, send }: &ReferenceProps) -> Html {
    let entries = use_memo((), |()| teach::reference());
    let query = use_state(String::new);
    let results = use_memo((*query).clone(), |query| {
        (!query.trim().is_empty()).then(|| teach::search(query))
    });
    let entry = entries.iter().find(|entry| entry.address == *address);

    let group = |&kind: &Kind| {
        let (all, address) = (entries.clone(), address.clone());
        let title = format!(
            "{} ({})",
            kind.heading(),
            all.iter().filter(|entry| entry.kind == kind).count()
        );
        let content = move |()| {
            links(
                all.iter().filter(|entry| entry.kind == kind),
                &address,
                false,
            )
        };
        html! { <Disclosure {title} starts_open={entry.map_or(Kind::Layout, |entry| entry.kind) == kind} {content} /> }
    };
    let best = results
        .iter()
        .flatten()
        .next()
        .map(|entry| href(&entry.address));
    let onkeydown = move |event: KeyboardEvent| {
        if let Some(best) = best.as_ref().filter(|_| event.key() == "Enter") {
            _ = gloo::utils::window().location().set_hash(best);
        }
    };
    let typed = query.setter();
    let oninput = move |event: InputEvent| {
        typed.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    html! {
        <div class="reference">
            <nav class="stack" aria-label="Reference">
                <input
                    id="filter" type="text" aria-label="Search the reference" placeholder="Search by any name ( / )"
                    spellcheck="false" autocomplete="off" value={(*query).clone()} {oninput} {onkeydown}
                />
                <div>
                    { match &*results {
                        None => Kind::ALL.iter().map(group).collect(),
                        Some(results) if results.is_empty() => paragraph("muted", "Nothing goes by that name."),
                        Some(results) => links(results.iter().take(RESULTS_SHOWN), address, true),
                    } }
                </div>
            </nav>
            // A new element for each entry starts at its top.
            <>
                <article key={address.clone()} class="page stack" tabindex="0">
                    { entry.map_or_else(|| index(&entries, address), |entry| content(entry, send)) }
                </article>
            </>
        </div>
    }
}

fn links<'a>(entries: impl Iterator<Item = &'a Entry>, current: &str, with_kind: bool) -> Html {
    let link = |entry: &Entry| {
        html! {
            <li>
                <a href={href(&entry.address)} aria-current={(entry.address == current).then_some("page")}>
                    { &entry.title }{ with_kind.then(|| span("muted", format!(" {}", entry.kind.name()))) }
                </a>
            </li>
        }
    };
    html! { <ul>{ for entries.map(link) }</ul> }
}

fn index(entries: &[Entry], missing: &str) -> Html {
    let layout = |entry: &Entry| {
        html! {
            <li><a class="card choice" href={href(&entry.address)}><strong>{ &entry.title }</strong>{ span("muted", entry.summary) }</a></li>
        }
    };
    html! {
        <>
            <h1>{ "Reference" }</h1>
            if !missing.is_empty() { { paragraph("error", format!("There is no entry at {missing}. Try the search.")) } }
            { paragraph("", "Every layout, field, directive, check and processor, made from the tables that decode your bytes. \
                Search by any name: VGPRS, VGPRBlocks and .amdhsa_next_free_vgpr all lead to one field.") }
            <ul class="choices">{ for entries.iter().filter(|entry| entry.kind == Kind::Layout).map(layout) }</ul>
        </>
    }
}

fn content(entry: &Entry, send: &Callback<Msg>) -> Html {
    let live = |live: Live| {
        let bit = live
            .field
            .as_deref()
            .and_then(|id| live.descriptor.slot(id))
            .map(|slot| slot.bits().start);
        let descriptor = Rc::new(live.descriptor);
        button(
            "primary",
            live.label,
            send.reform(move |_| Msg::Do(Action::Show(descriptor.clone(), bit))),
        )
    };
    let cell = |cell: Cell| match cell.link {
        Some(address) => anchor(href(&address), cell.text),
        None => cell.text.into(),
    };
    let block = |block: Block| match block {
        Block::Paragraph(text) => paragraph("", text),
        Block::Table { headings, rows, .. } => {
            let rows = rows
                .into_iter()
                .map(|row| row.into_iter().map(cell).collect())
                .collect();
            html! { <div class="card">{ table(&headings, rows) }</div> }
        }
        _ => Html::default(),
    };
    html! {
        <>
            <div>{ paragraph("caption", entry.kind.name()) }<h1>{ &entry.title }</h1></div>
            { for entry.blocks().into_iter().map(block) }
            <div class="row">{ for entry.examples().into_iter().map(live) }</div>
        </>
    }
}
