//! The reference that the core generates from its tables.

use std::rc::Rc;
use std::sync::LazyLock;

use kdscope_core::teach::{self, Block, Cell, Entry, Kind, Live};

use super::controls::search_box;
use super::element::{El, On, el, value_of};
use super::parts::{anchor, button, choice, disclosure, div, paragraph, span, table, table_row};
use crate::state::{Action, Screen, ScreenState};

const RESULTS_SHOWN: usize = 60;

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(teach::reference);

fn href(address: &str) -> String {
    format!("#reference/{address}")
}

fn of_kind(kind: Kind) -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(move |entry| entry.kind == kind)
}

pub fn view(screen: &ScreenState, address: &str) -> El {
    let entry = ENTRIES.iter().find(|entry| entry.address == address);
    // A new element for each entry starts at its top.
    let article = el("article", "page stack")
        .key(address)
        .attr("tabindex", "0");
    let article = match entry {
        Some(entry) => content(article, entry),
        None => index(article, address),
    };
    div("reference")
        .child(navigation(screen, entry))
        .each([article])
}

fn navigation(screen: &ScreenState, current: Option<&Entry>) -> El {
    let link = |entry: &Entry, kind: &str| {
        let is_current = current.is_some_and(|current| current.address == entry.address);
        el("li", "").child(
            anchor("", &href(&entry.address), &entry.title)
                .flag(is_current, "aria-current", "page")
                .text(" ")
                .child(span("muted", kind)),
        )
    };
    let group = |&kind: &Kind| {
        let is_open = screen
            .is_disclosed(kind.name())
            .unwrap_or(current.map_or(Kind::Layout, |entry| entry.kind) == kind);
        let title = format!("{} ({})", kind.heading(), of_kind(kind).count());
        disclosure(kind.name().into(), &title, is_open, &|| {
            el("ul", "").each(of_kind(kind).map(|entry| link(entry, "")))
        })
    };
    let results = (!screen.search.trim().is_empty()).then(|| teach::search(&screen.search));
    let best = results
        .iter()
        .flatten()
        .next()
        .map(|entry| href(&entry.address));
    let search = search_box(
        "Search the reference",
        "Search by any name ( / )",
        &screen.search,
    )
    .on(On::oninput, |event| {
        Some(Screen::Search(value_of(event)).into())
    })
    .on_key(move |event| {
        gloo::utils::window()
            .location()
            .set_hash(best.as_ref().filter(|_| event.key() == "Enter")?)
            .ok()
            .and(None)
    });
    let list = match results.as_deref() {
        None => div("").each(Kind::ALL.iter().map(group)),
        Some([]) => paragraph("muted", "Nothing goes by that name."),
        Some(results) => div("").child(
            el("ul", "").each(
                results
                    .iter()
                    .take(RESULTS_SHOWN)
                    .map(|entry| link(entry, entry.kind.name())),
            ),
        ),
    };
    el("nav", "stack")
        .label("Reference")
        .child(search)
        .child(list)
}

fn index(article: El, missing: &str) -> El {
    let layouts = of_kind(Kind::Layout).map(|entry| {
        choice(
            el("a", "").set("href", &href(&entry.address)),
            &entry.title,
            entry.summary,
        )
    });
    article
        .child(el("h1", "").text("Reference"))
        .maybe((!missing.is_empty()).then(|| paragraph("error", &format!("There is no entry at {missing}. Try the search."))))
        .child(paragraph(
            "",
            "Every layout, field, directive, check and processor, made from the tables that decode your bytes. \
             Search by any name: VGPRS, VGPRBlocks and .amdhsa_next_free_vgpr all lead to one field.",
        ))
        .child(el("ul", "choices").each(layouts))
}

fn content(article: El, entry: &Entry) -> El {
    let live = |live: &Live| {
        let bit = live
            .field
            .as_deref()
            .and_then(|id| live.descriptor.slot(id))
            .map(|slot| slot.bits().start);
        button(
            "primary",
            &live.label,
            Action::Show(Rc::new(live.descriptor.clone()), bit),
        )
    };
    let cell = |cell: &Cell| match &cell.link {
        Some(address) => anchor("", &href(address), &cell.text),
        None => span("", &cell.text),
    };
    let block = |block: &Block| match block {
        Block::Paragraph(text) => Some(paragraph("", text)),
        Block::Table { headings, rows, .. } => Some(div("card").child(table(
            headings,
            rows.iter().map(|row| table_row(row.iter().map(cell))),
        ))),
        _ => None,
    };
    article
        .child(
            div("")
                .child(paragraph("caption", entry.kind.name()))
                .child(el("h1", "").text(&entry.title)),
        )
        .child(div("row").each(entry.examples().iter().map(live)))
        .each(entry.blocks().iter().filter_map(block))
}
