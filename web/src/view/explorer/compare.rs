//! The pinned descriptor beside the one on screen, and their files.

use kdscope_core::analysis::{self, Change, FieldDiff, Side};
use kdscope_core::descriptor::Descriptor;

use crate::app::Msg;
use crate::state::{Action, FileChanges, KernelId, Pinned, Scene, State, title_of};
use crate::view::element::{El, el};
use crate::view::memo::memo;
use crate::view::parts::{
    button, counted, disclosure, div, grouped, paragraph, quoted, span, table, table_row,
};

/// Of each kind of change. The CLI prints them all.
const CHANGES_SHOWN: usize = 100;

pub fn view(state: &State, scene: &Scene) -> Option<El> {
    let pinned = state.pinned.as_ref()?;
    let card = el("section", "card compare stack")
        .label("Comparison")
        .node(
            state
                .file_changes
                .as_ref()
                .map_or_else(Default::default, |changes| {
                    memo(
                        ("changes", 0),
                        format!(
                            "{} {} {}",
                            changes.listings[0], changes.listings[1], state.library.revision
                        ),
                        &|| files(state, changes),
                    )
                }),
        );
    let card = card.maybe(caveat(state, pinned).map(|text| paragraph("warning", text)));
    Some(if state.comparison().is_some() {
        fields(card, state, pinned, scene)
    } else {
        prompt(card, state, scene)
    })
}

/// Why the whole files are not compared, or not to be trusted.
fn caveat(state: &State, pinned: &Pinned) -> Option<&'static str> {
    let ids = match &state.file_changes {
        Some(changes) => changes.listings,
        None => [pinned.kernel?.listing, state.kernel()?.listing],
    };
    let files = [
        state.library.listing(ids[0])?,
        state.library.listing(ids[1])?,
    ];
    match state.file_changes {
        _ if ids[0] == ids[1] => None,
        Some(_) => files.iter().any(|file| file.is_damaged()).then_some(
            "Part of a file could not be read, so kernels counted as added or removed may be neither.",
        ),
        None if files.iter().all(|file| file.is_reading() || file.is_whole()) => {
            Some("The whole files will be compared once both are read.")
        }
        None => Some("The whole files are not compared, as reading was cancelled."),
    }
}

fn prompt(card: El, state: &State, scene: &Scene) -> El {
    let others = state
        .library
        .listings
        .iter()
        .filter(|listing| state.kernel().is_none_or(|id| id.listing != listing.id));
    let ways = div("row")
        .child(button("", "Text or a link", Msg::ShowPasteBox))
        .child(button("", "Another file", Msg::ChooseFile))
        .maybe(
            (!scene.descriptor.same_bits(&scene.unedited))
                .then(|| button("", "Itself before the edits", Action::CompareWithUnedited)),
        )
        .each(others.take(4).map(|listing| {
            button(
                "",
                &format!("All of {}", listing.title),
                Action::CompareWithFile(listing.id),
            )
        }));
    card.child(el("h2", "").text("Pinned. Compare it with what?"))
        .child(paragraph("muted", "Whatever you open next is the other side: a kernel in the list, a file, pasted text or a link."))
        .child(ways)
}

fn fields(card: El, state: &State, pinned: &Pinned, scene: &Scene) -> El {
    let rows = analysis::diff(&pinned.sheet.current, &scene.descriptor);
    let (notable, same) = rows.split_at(
        rows.partition_point(|row| !matches!(row.change, Change::Same | Change::Unknown)),
    );
    let verdict = match notable.iter().filter(|row| row.change.counts()).count() {
        0 if same.iter().any(|row| row.change == Change::Unknown) => {
            "No field that both sides give differs".to_string()
        }
        0 => "No field differs".to_string(),
        1 => "1 field differs".to_string(),
        count => format!("{count} fields differ"),
    };
    let side = |side: &str, descriptor: &Descriptor, source: &str| {
        let mut name = title_of(descriptor);
        if let Some((cut, _)) = name.char_indices().nth(40) {
            name.replace_range(cut.., "…");
        }
        format!("{side}: {name}\n{} {source}", descriptor.target)
    };
    let left = side("Pinned", &pinned.sheet.current, &pinned.source);
    let right = side(
        "Shown",
        &scene.descriptor,
        state.listing().map_or("", |listing| &listing.title),
    );
    let rest = format!("{} the same or not given", counted(same.len(), "field"));
    let is_open = state.screen.is_disclosed("same").unwrap_or(false);
    card.child(
        div("row")
            .child(el("h2", "grow").text(&verdict))
            .child(button("small", "Swap", Action::SwapCompared)),
    )
    .child(table(&["Field", &left, &right], notable.iter().map(row)))
    .child(disclosure("same".into(), &rest, is_open, &|| {
        table(&[], same.iter().map(row))
    }))
}

fn row(row: &FieldDiff) -> El {
    let side = |side: &Option<Side>| match side {
        None => span("muted", "no such field"),
        Some(Side { raw: None, .. }) => span("muted", "unknown"),
        Some(Side {
            raw: Some(raw),
            meaning,
            ..
        }) if raw == meaning => quoted("", raw),
        Some(Side {
            raw: Some(raw),
            meaning,
            ..
        }) => quoted("", &format!("{raw} · {meaning}")),
    };
    let remark = matches!(row.change, Change::Meaning | Change::Moved)
        .then(|| span("tag muted", row.change.name()));
    let bits = row.right.as_ref().map_or(0..0, |side| side.bits.clone());
    table_row([
        quoted("mono", &row.id).maybe(remark),
        side(&row.left),
        side(&row.right),
    ])
    .stands_for(&bits)
}

fn files(state: &State, FileChanges { listings, diff }: &FileChanges) -> El {
    let launched = |id: KernelId| state.library.listing(id.listing)?.launched(id.row);
    let entry = |rows: [Option<usize>; 2]| {
        let [before, after] = [0, 1].map(|side| {
            Some(KernelId {
                listing: listings[side],
                row: rows[side]? as u32,
            })
        });
        let (listing, row) = state.library.row(after.or(before)?)?;
        let change = match (before, after) {
            (Some(old), Some(new)) => analysis::describe_change(&launched(old)?, &launched(new)?),
            (Some(_), None) => "removed".into(),
            (None, _) => "added".into(),
        };
        let open = button(
            "plain link",
            listing.names[row.name as usize].shown(),
            Action::ComparePair(before, after),
        );
        Some(table_row([
            open,
            span(
                "",
                &format!("{}: {change}", listing.target_name(after.or(before)?.row)),
            ),
        ]))
    };
    let changed = diff
        .changed
        .iter()
        .take(CHANGES_SHOWN)
        .map(|&(old, new)| [Some(old), Some(new)]);
    let added = diff
        .added
        .iter()
        .take(CHANGES_SHOWN)
        .map(|&new| [None, Some(new)]);
    let removed = diff
        .removed
        .iter()
        .take(CHANGES_SHOWN)
        .map(|&old| [Some(old), None]);
    let [old, new] = listings.map(|id| {
        state
            .library
            .listing(id)
            .map_or("", |listing| &listing.title)
    });
    let counts = [diff.changed.len(), diff.added.len(), diff.removed.len()];
    let [changes, additions, removals] = counts.map(grouped);
    let title = format!(
        "{old} → {new}: {changes} changed, {additions} added, {removals} removed, {} the same, before any edits",
        grouped(diff.unchanged)
    );
    let limit = format!(
        "The first {CHANGES_SHOWN} of each kind, the largest changes first. kdscope diff prints them all."
    );
    div("stack")
        .child(el("h2", "").text(&title))
        .child(div("changes").child(table(
            &[],
            changed.chain(added).chain(removed).filter_map(entry),
        )))
        .maybe(
            counts
                .iter()
                .any(|&count| count > CHANGES_SHOWN)
                .then(|| paragraph("muted", &limit)),
        )
}
