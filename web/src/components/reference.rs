//! The reference that the core generates from its tables.

use std::rc::Rc;
use std::sync::LazyLock;

use kdscope_present::teach::{self, Article, Block, Cell, Kind};
use kdscope_state::Action;
use yew::prelude::*;

use super::common::{Button, Choice, Destination, Disclosure, SearchBox, Table};
use super::hooks::use_dispatch;
use crate::browser::address;

const RESULTS_SHOWN: usize = 60;
const GLOSSARY: &str = "glossary";

static ENTRIES: LazyLock<Vec<Article>> = LazyLock::new(teach::reference);

fn href(address: &str) -> String {
    format!("#reference/{address}")
}

fn entries_of(kind: Kind) -> impl Iterator<Item = &'static Article> {
    ENTRIES.iter().filter(move |entry| entry.kind == kind)
}

/// `None` where nothing is asked.
fn results_for(search: &str) -> Option<Vec<Article>> {
    (!search.trim().is_empty()).then(|| teach::search(search))
}

#[derive(PartialEq, Properties)]
pub struct ReferencePageProps {
    pub address: AttrValue,
    pub search: AttrValue,
}

#[component]
pub fn ReferencePage(ReferencePageProps { address, search }: &ReferencePageProps) -> Html {
    let current = ENTRIES.iter().find(|entry| entry.address == **address);
    html! {
        <div class="reference">
            <Navigation {search} {current} />
            // A new element for each entry starts at its top.
            <article key={address.as_str()} class="page stack" tabindex="0">
                if let Some(entry) = current {
                    <ArticlePage {entry} />
                } else if address == GLOSSARY {
                    <Glossary />
                } else {
                    <Index missing={address} />
                }
            </article>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct NavigationProps {
    search: AttrValue,
    current: Option<&'static Article>,
}

#[component]
fn Navigation(
    &NavigationProps {
        ref search,
        current,
    }: &NavigationProps,
) -> Html {
    let on_change = use_dispatch().callback(Action::SearchReference);
    let results = results_for(search);
    let on_enter = |text: String| {
        if let Some(best) = results_for(&text).iter().flatten().next() {
            address::follow(&href(&best.address));
        }
    };
    let list = match results.as_deref() {
        None => html! {
            for &kind in Kind::ALL {
                <Disclosure
                    title={format!("{} ({})", kind.heading(), entries_of(kind).count())}
                    open={current.is_some_and(|entry| entry.kind == kind)}
                >
                    <ul>{ for entries_of(kind).map(|entry| link(entry, "", current)) }</ul>
                </Disclosure>
            }
        },
        Some([]) => html! { <p class="muted">{ "Nothing goes by that name." }</p> },
        Some(results) => {
            let shown = results.iter().take(RESULTS_SHOWN);
            html! { <ul>{ for shown.map(|entry| link(entry, entry.kind.name(), current)) }</ul> }
        }
    };
    html! {
        <nav class="stack" aria-label="Reference">
            <SearchBox
                label="Search the reference"
                hint="Search by any name"
                value={search}
                {on_change}
                {on_enter}
            />
            <div>{ list }</div>
        </nav>
    }
}

fn link(entry: &Article, remark: &str, current: Option<&Article>) -> Html {
    let is_current = current.is_some_and(|current| current.address == entry.address);
    html! {
        <li>
            <a href={href(&entry.address)} aria-current={is_current.then_some("page")}>
                { format!("{} ", entry.title) }
                <span class="muted">{ remark }</span>
            </a>
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct IndexProps {
    /// The address that was asked for and has no entry; may be empty.
    missing: AttrValue,
}

#[component]
fn Index(IndexProps { missing }: &IndexProps) -> Html {
    html! {
        <>
            <h1>{ "Reference" }</h1>
            if !missing.is_empty() {
                <p class="error">{ format!("There is no entry at {missing}. Try the search.") }</p>
            }
            <p>
                { "Every layout, field, directive, check and processor, made from the tables that \
                   decode your bytes. Search by any name: VGPRS, VGPRBlocks and \
                   .amdhsa_next_free_vgpr all lead to one field. The " }
                <a href={href(GLOSSARY)}>{ "glossary" }</a>
                { " explains wave, SGPR, occupancy and the other terms." }
            </p>
            <ul class="choices">
                for entry in entries_of(Kind::Layout) {
                    <Choice
                        title={entry.title.as_str()}
                        about={entry.summary}
                        to={Destination::Link(href(&entry.address))}
                    />
                }
            </ul>
        </>
    }
}

#[component]
fn Glossary() -> Html {
    html! {
        <>
            <h1>{ "Glossary" }</h1>
            <div class="card">
                <Table>
                    for entry in entries_of(Kind::Term) {
                        <tr>
                            <th scope="row"><a href={href(&entry.address)}>{ &entry.title }</a></th>
                            <td>{ entry.summary }</td>
                        </tr>
                    }
                </Table>
            </div>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct ArticlePageProps {
    entry: &'static Article,
}

#[component]
fn ArticlePage(ArticlePageProps { entry }: &ArticlePageProps) -> Html {
    let samples = entry.examples().into_iter().map(|live| {
        let action = Action::OpenSample(Rc::new(live.descriptor), live.field);
        html! { <Button class="primary" {action}>{ live.label }</Button> }
    });
    html! {
        <>
            <div>
                <p class="caption">{ entry.kind.name() }</p>
                <h1>{ &entry.title }</h1>
            </div>
            <div class="row">{ for samples }</div>
            { for entry.blocks().iter().map(block) }
        </>
    }
}

fn block(block: &Block) -> Html {
    match block {
        Block::Paragraph(text) => html! { <p>{ text }</p> },
        Block::Table { headings, rows, .. } => html! {
            <div class="card">
                <Table head={headings.iter().map(|&it| it.into()).collect::<Vec<AttrValue>>()}>
                    for row in rows {
                        <tr>
                            <th scope="row">{ row.first().map(cell) }</th>
                            for other in row.iter().skip(1) { <td>{ cell(other) }</td> }
                        </tr>
                    }
                </Table>
            </div>
        },
    }
}

fn cell(cell: &Cell) -> Html {
    match &cell.link {
        Some(address) => html! { <a href={href(address)}>{ &cell.text }</a> },
        None => html! { { &cell.text } },
    }
}
