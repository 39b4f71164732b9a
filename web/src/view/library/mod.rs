//! The left column: the open files and their kernels.

mod filters;
mod rows;

pub use rows::reveal;
use yew::prelude::*;

use super::controls::{button, counted, grouped, paragraph, span, symbol_button};
use crate::app::Msg;
use crate::state::{Action, Listing, Phase, State};

/// A damaged file can have a notice for each of thousands of entries.
const NOTICES_SHOWN: usize = 200;

pub fn view(state: &State, scroll_top: i32, send: &Callback<Msg>) -> Html {
    let library = &state.library;
    let titles: Vec<&str> = library
        .listings
        .iter()
        .map(|listing| listing.title.as_str())
        .collect();
    let title = if let [title] = *titles {
        title.to_string()
    } else {
        counted(titles.len(), "file")
    };
    let of = if library.shown.len() == library.count() {
        String::new()
    } else {
        format!("{} of ", grouped(library.shown.len()))
    };
    let edited: usize = library
        .listings
        .iter()
        .map(|listing| listing.edits().count())
        .sum();
    html! {
        <aside class="library" aria-label="Open kernels">
            <div>
                <div class="row">
                    <h2 class="grow" title={titles.join("\n")}>{ title }</h2>
                    { symbol_button("✕", "Close the list", true, send.reform(|_| Msg::CloseLibrary)) }
                </div>
                <p class="muted">
                    { format!("{of}{} · {}", counted(library.count(), "kernel"), counted(library.targets.len(), "target")) }
                    if edited > 0 { { span("edited", format!(" · {edited} edited")) } }
                </p>
            </div>
            { progress(&library.listings, send) }
            { notices(&library.listings) }
            if library.count() > 1 {
                { filters::view(library, &send.reform(|query| Msg::Do(Action::Ask(query)))) }
            }
            { rows::view(state, scroll_top, send) }
        </aside>
    }
}

fn progress(listings: &[Listing], send: &Callback<Msg>) -> Html {
    let Some(listing) = listings.iter().find(|listing| listing.is_reading()) else {
        let cancelled = listings
            .iter()
            .any(|listing| listing.phase == Phase::Cancelled);
        return if cancelled {
            paragraph(
                "warning",
                "Reading was cancelled, so this list is not complete.",
            )
        } else {
            Html::default()
        };
    };
    let doing = if listing.phase == Phase::Checking {
        "Checking against metadata…"
    } else {
        "Finding kernels…"
    };
    html! {
        <div>
            <div class="row">{ span("muted grow", doing) }{ button("small", "Cancel", send.reform(|_| Msg::Cancel)) }</div>
            <progress aria-label="Reading" max="100" value={listing.percent.to_string()} />
        </div>
    }
}

fn notices(listings: &[Listing]) -> Html {
    let lines = || {
        listings
            .iter()
            .flat_map(|listing| listing.notices.iter().map(move |notice| (listing, notice)))
    };
    let count = lines().count();
    if count == 0 {
        return Html::default();
    }
    let is_damage = lines().any(|(_, notice)| notice.is_damage);
    let item = |(listing, notice): (&Listing, &crate::state::Notice)| {
        let file = if listings.len() > 1 {
            format!("{}: ", listing.title)
        } else {
            String::new()
        };
        html! { <li>{ file }{ &notice.text }</li> }
    };
    html! {
        <details class="notices" open={is_damage}>
            <summary class={if is_damage { "error" } else { "muted" }}>
                { if is_damage { format!("⚠ {} reading", counted(count, "problem")) } else { format!("{} about other entries", counted(count, "note")) } }
            </summary>
            <ul tabindex="0">
                { for lines().take(NOTICES_SHOWN).map(item) }
                if count > NOTICES_SHOWN { <li>{ format!("and {} more", grouped(count - NOTICES_SHOWN)) }</li> }
            </ul>
        </details>
    }
}
