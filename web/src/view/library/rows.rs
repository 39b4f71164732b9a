//! The kernel list. Only the rows in view exist.

use gloo::utils::{document, window};
use web_sys::{Element, KeyboardEvent};

use crate::app::Msg;
use crate::state::{Action, Column, KernelId, Listing, Scene, Screen, State};
use crate::view::element::{El, On, el};
use crate::view::memo::memo;
use crate::view::parts::{div, span};
use crate::view::severity;

/// As `.kernel` in the style sheet.
const ROW_HEIGHT: i32 = 46;
/// Browsers cap an element's height. A longer list scrolls faster than its scroll bar.
const MAX_HEIGHT: f64 = 8_000_000.0;

fn full_height(count: usize) -> f64 {
    count as f64 * f64::from(ROW_HEIGHT)
}

/// List pixels per pixel scrolled.
fn gearing(count: usize, visible: f64) -> f64 {
    ((full_height(count) - visible) / (MAX_HEIGHT - visible)).max(1.0)
}

fn element() -> Option<Element> {
    document().get_element_by_id("kernels")
}

/// Scrolls just far enough to show the row at `position`.
pub fn reveal(position: usize, count: usize) {
    let Some(list) = element() else { return };
    let visible = f64::from(list.client_height());
    let gearing = gearing(count, visible);
    let latest = full_height(position);
    let earliest = full_height(position + 1) - visible;
    list.set_scroll_top(
        ((f64::from(list.scroll_top()) * gearing)
            .max(earliest)
            .min(latest)
            / gearing)
            .round() as i32,
    );
}

pub fn view(state: &State, scene: Option<&Scene>) -> El {
    let library = &state.library;
    let count = library.shown.len();
    let tallest = window()
        .inner_height()
        .ok()
        .and_then(|height| height.as_f64())
        .unwrap_or(0.0);
    // Measuring the list forces a layout, so it is done only where the gearing needs it.
    let visible = element()
        .filter(|_| full_height(count) > MAX_HEIGHT)
        .map_or(0.0, |list| list.client_height().into());
    let top =
        (f64::from(state.screen.list_top) * gearing(count, visible)).min(full_height(count)) as i32;
    let in_view = library
        .shown
        .iter()
        .enumerate()
        .skip((top / ROW_HEIGHT) as usize)
        .take((tallest as i32 / ROW_HEIGHT + 2) as usize);
    let has_active = in_view.clone().any(|(_, &id)| state.kernel() == Some(id));
    let mut rows =
        div("kernel-window").set("style", &format!("translate:0 -{}px", top % ROW_HEIGHT));
    for (index, (position, &id)) in in_view.enumerate() {
        // Only the chosen row can change without the list changing.
        let serial = scene
            .filter(|_| state.kernel() == Some(id))
            .map_or(0, |scene| scene.serial);
        let signature = format!("{} {position} {serial}", library.revision);
        rows = rows.node(memo(("row", index), signature, &|| {
            row(state, position, id).unwrap_or_else(|| div(""))
        }));
    }
    div("kernels")
        .attr("id", "kernels")
        .attr("role", "listbox")
        .attr("tabindex", "0")
        .attr("data-testid", "kernels")
        .label("Kernels")
        .flag(has_active, "aria-activedescendant", "chosen-kernel")
        .set("data-count", &library.count().to_string())
        .state("aria-busy", state.listings().any(Listing::is_listing))
        .state(
            "data-checking",
            state
                .listings()
                .any(|listing| listing.is_reading() || listing.is_indexing()),
        )
        .on(On::onscroll, |_| {
            Some(Screen::ListTop(element()?.scroll_top()).into())
        })
        .on_key(step)
        .child(
            div("kernel-track")
                .set(
                    "style",
                    &format!("height:{}px", full_height(count).min(MAX_HEIGHT) as i32),
                )
                .child(rows),
        )
}

fn step(event: &KeyboardEvent) -> Option<Msg> {
    let distance = match &*event.key() {
        "ArrowUp" => -1,
        "ArrowDown" => 1,
        "PageUp" => -10,
        "PageDown" => 10,
        "Home" => isize::MIN,
        "End" => isize::MAX,
        _ => return None,
    };
    event.prevent_default();
    Some(Action::Step(distance).into())
}

fn row(state: &State, position: usize, id: KernelId) -> Option<El> {
    let (listing, row) = state.library.row(id)?;
    let edited = listing.sheet(id.row).filter(|sheet| sheet.is_edited());
    let numbers = row.numbers;
    let (name, target) = (
        listing.names[row.name as usize].shown(),
        listing.target_name(id.row),
    );
    let is_chosen = state.kernel() == Some(id);
    // Namespaces are alike throughout a library, so they are the first thing to give way.
    let (namespace, own) = name.split_at(
        name[..name.find(['<', '(']).unwrap_or(name.len())]
            .rfind("::")
            .map_or(0, |at| at + 2),
    );
    let heading = div("kernel-name")
        .maybe(
            (!namespace.is_empty())
                .then(|| el("span", "namespace muted").child(el("bdi", "").text(namespace))),
        )
        .child(span("own", own))
        .maybe((state.library.listings.len() > 1).then(|| span("tag muted source", &listing.title)))
        .maybe(edited.map(|_| span("tag edited", "● edited")))
        .maybe(numbers.worst.map(severity::mark));
    let columns = [
        Column::Vgprs,
        Column::Sgprs,
        Column::Lds,
        Column::Scratch,
        Column::Occupancy,
    ];
    let cells = columns
        .iter()
        .map(|column| span("", &column.of(&numbers).map_or("–".into(), compact)));
    let row = div("kernel")
        .attr("role", "option")
        .set(
            "title",
            &format!("{name}\n{target}\n{}", listing.place(id.row)),
        )
        .set("aria-posinset", &(position + 1).to_string())
        .set("aria-setsize", &state.library.shown.len().to_string())
        .state("aria-selected", is_chosen)
        .flag(is_chosen, "id", "chosen-kernel")
        .click(Action::Choose(id));
    Some(
        row.child(heading)
            .child(div("kernel-numbers").child(span("", &target)).each(cells)),
    )
}

/// At most five characters.
fn compact(number: u32) -> String {
    match number {
        ..100_000 => number.to_string(),
        100_000..10_000_000 => format!("{}K", number >> 10),
        _ => format!("{}M", number >> 20),
    }
}
