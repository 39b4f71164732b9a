//! The kernel list. Only the rows in view exist.

use gloo::utils::{document, window};
use web_sys::Element;
use yew::prelude::*;

use crate::app::Msg;
use crate::state::{Action, Column, KernelId, Listing, Numbers, State};
use crate::view::controls::{paragraph, span};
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
    let earliest = (full_height(position + 1) - visible).min(latest);
    list.set_scroll_top(
        ((f64::from(list.scroll_top()) * gearing).clamp(earliest, latest) / gearing).round() as i32,
    );
}

pub fn view(state: &State, scroll_top: i32, send: &Callback<Msg>) -> Html {
    let library = &state.library;
    let count = library.shown.len();
    // Measuring the list forces a layout, so it is done only where the gearing needs it.
    let tallest = window()
        .inner_height()
        .ok()
        .and_then(|height| height.as_f64())
        .unwrap_or(0.0);
    let visible = element()
        .filter(|_| full_height(count) > MAX_HEIGHT)
        .map_or(0.0, |list| list.client_height().into());
    let top = (f64::from(scroll_top) * gearing(count, visible)).min(full_height(count)) as i32;
    let first = (top / ROW_HEIGHT) as usize;
    let in_view = library
        .shown
        .iter()
        .enumerate()
        .skip(first)
        .take(tallest as usize / ROW_HEIGHT as usize + 2);
    let active = in_view
        .clone()
        .find(|(_, id)| state.kernel() == Some(**id))
        .map(|(position, _)| format!("kernel-{position}"));

    let onscroll = send.reform(|event: Event| {
        Msg::Scrolled(event.target_unchecked_into::<Element>().scroll_top())
    });
    let steps = send.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let step = match &*event.key() {
            "ArrowUp" => -1,
            "ArrowDown" => 1,
            "PageUp" => -10,
            "PageDown" => 10,
            "Home" => isize::MIN,
            "End" => isize::MAX,
            _ => return,
        };
        event.prevent_default();
        steps.emit(Msg::Do(Action::Step(step)));
    };
    let is_listing = state.listings().any(Listing::is_listing);
    html! {
        <>
            if count == 0 && library.count() > 0 { { paragraph("muted", "No kernel matches these filters.") } }
            <div
                id="kernels" class="kernels" role="listbox" aria-label="Kernels" tabindex="0" aria-activedescendant={active}
                data-testid="kernels" data-count={library.count().to_string()} aria-busy={is_listing.to_string()}
                data-checking={library.listings.iter().any(|listing| listing.is_reading()).to_string()}
                {onscroll} {onkeydown}
            >
                <div style={format!("height:{}px;overflow:clip", full_height(count).min(MAX_HEIGHT) as i32)}>
                    <div class="kernel-window" style={format!("translate:0 -{}px", top % ROW_HEIGHT)}>
                        { for in_view.map(|(position, &id)| row(state, position, id, send)) }
                    </div>
                </div>
            </div>
        </>
    }
}

fn row(state: &State, position: usize, id: KernelId, send: &Callback<Msg>) -> Html {
    let Some((listing, row)) = state.library.row(id) else {
        return Html::default();
    };
    let edited = listing
        .sheets
        .get(&id.row)
        .filter(|sheet| sheet.is_edited());
    let numbers = edited.map_or(row.numbers, |sheet| Numbers::of(&sheet.current));
    let name = listing.names[row.name as usize].shown().to_string();
    let target = listing.target_name(id.row);
    let source = if state.library.listings.len() > 1 {
        format!("{target} · {}", listing.title)
    } else {
        target
    };
    let cell = |column: Column| span("", column.of(&numbers).map_or("–".into(), compact));
    html! {
        <div
            class="kernel" role="option" id={format!("kernel-{position}")} title={format!("{name}\n{source}\n{}", listing.place(id.row))}
            aria-selected={(state.kernel() == Some(id)).to_string()}
            aria-posinset={(position + 1).to_string()} aria-setsize={state.library.shown.len().to_string()}
            onclick={send.reform(move |_| Msg::Do(Action::Choose(id)))}
        >
            <div class="kernel-name">
                { span("grow", name) }
                if edited.is_some() { { span("edited", "● edited") } }
                { numbers.worst.map(severity::mark) }
            </div>
            <div class="kernel-numbers">
                { span("", source) }
                { for [Column::Vgprs, Column::Sgprs, Column::Lds, Column::Scratch, Column::Occupancy].map(cell) }
            </div>
        </div>
    }
}

/// At most five characters.
fn compact(number: u32) -> String {
    match number {
        ..100_000 => number.to_string(),
        100_000..10_000_000 => format!("{}K", number >> 10),
        _ => format!("{}M", number >> 20),
    }
}
