//! The left column: the open files and their kernels.

mod filters;
mod rows;

pub use rows::reveal;

use super::element::{El, el};
use super::memo::memo;
use super::parts::{button, counted, div, grouped, paragraph, span, symbol_button};
use crate::app::Msg;
use crate::state::{Listing, Notice, Phase, Scene, State};

/// A damaged file can have a notice for each of thousands of entries.
const NOTICES_SHOWN: usize = 200;

pub fn view(state: &State, scene: Option<&Scene>) -> El {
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
        grouped(library.shown.len()) + " of "
    };
    let edited: usize = library
        .listings
        .iter()
        .map(|listing| listing.edits().count())
        .sum();
    let counts = paragraph(
        "muted",
        &format!(
            "{of}{} · {}",
            counted(library.count(), "kernel"),
            counted(library.targets.len(), "target")
        ),
    )
    .maybe((edited > 0).then(|| span("edited", &format!(" · {edited} edited"))));
    let heading = div("row")
        .child(
            el("h2", "grow")
                .set("title", &titles.join("\n"))
                .text(&title),
        )
        .child(symbol_button("✕", "Close the list", Msg::CloseLibrary).attr("class", "small"));
    let is_filtered_out = library.shown.is_empty();
    el("aside", "library")
        .label("Open kernels")
        .child(div("").child(heading).child(counts))
        .maybe(notices(&library.listings))
        .node(memo(("filters", 0), library.revision.to_string(), &|| {
            filters::view(library)
        }))
        .maybe(is_filtered_out.then(|| paragraph("muted", "No kernel matches these filters.")))
        .child(rows::view(state, scene))
        .maybe(progress(&library.listings))
}

fn progress(listings: &[Listing]) -> Option<El> {
    let Some(listing) = listings.iter().find(|listing| listing.is_reading()) else {
        let warning = listings.iter().find_map(|listing| match listing.phase {
            Phase::Cancelled => {
                Some("Reading was cancelled, so this list is not complete or checked.")
            }
            Phase::Unchecked => {
                Some("Checking was cancelled, so this list lacks some findings and occupancies.")
            }
            _ => None,
        });
        return warning.map(|text| paragraph("progress warning", text));
    };
    let doing = if listing.is_listing() {
        "Finding kernels…"
    } else {
        "Checking against metadata…"
    };
    let bar = el("progress", "")
        .label("Reading")
        .attr("max", "100")
        .set("value", &listing.percent.to_string());
    Some(
        div("progress")
            .child(div("row").child(span("muted grow", doing)).child(button(
                "small",
                "Cancel",
                Msg::Cancel,
            )))
            .child(bar),
    )
}

fn notices(listings: &[Listing]) -> Option<El> {
    let all = || {
        listings
            .iter()
            .flat_map(|listing| listing.notices.iter().map(move |notice| (listing, notice)))
    };
    let count = Some(all().count()).filter(|&count| count > 0)?;
    let is_damage = listings.iter().any(Listing::is_damaged);
    let item = |(listing, notice): (&Listing, &Notice)| match listings.len() {
        1 => el("li", "").text(&notice.text),
        _ => el("li", "").text(&format!("{}: {}", listing.title, notice.text)),
    };
    let summary = match is_damage {
        true => el("summary", "error").text(&format!("⚠ {}", counted(count, "problem"))),
        false => {
            el("summary", "muted").text(&format!("{} about other entries", counted(count, "note")))
        }
    };
    let more = (count > NOTICES_SHOWN)
        .then(|| el("li", "").text(&format!("and {} more", grouped(count - NOTICES_SHOWN))));
    let list = el("ul", "")
        .attr("tabindex", "0")
        .each(all().take(NOTICES_SHOWN).map(item))
        .maybe(more);
    Some(
        el("details", "notices")
            .flag(is_damage, "open", "")
            .child(summary)
            .child(list),
    )
}
