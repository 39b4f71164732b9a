//! The pinned descriptor beside the one on screen, and their files.

use kdscope_core::analysis::{self, Change, FieldDiff, Side};
use kdscope_core::descriptor::{Descriptor, printable};
use yew::prelude::*;

use crate::app::Msg;
use crate::state::{Action, FileChanges, KernelId, Pinned, Scene, State, title_of};
use crate::view::bits::attribute;
use crate::view::controls::{
    Disclosure, button, counted, grouped, paragraph, span, table_of, table_row,
};

/// Of each kind of change. The CLI prints them all.
const CHANGES_SHOWN: usize = 100;

pub fn view(state: &State, scene: &Scene, send: &Callback<Msg>) -> Html {
    let Some(pinned) = &state.pinned else {
        return Html::default();
    };
    html! {
        <section class="card compare stack" aria-label="Comparison">
            { state.file_changes.as_ref().map(|changes| files(state, changes, send)) }
            { if state.comparison().is_some() { fields(state, pinned, scene, send) } else { prompt(state, scene, send) } }
        </section>
    }
}

fn prompt(state: &State, scene: &Scene, send: &Callback<Msg>) -> Html {
    let others = state
        .library
        .listings
        .iter()
        .filter(|listing| state.kernel().is_none_or(|id| id.listing != listing.id));
    let with_file = |listing: &crate::state::Listing| {
        let id = listing.id;
        button(
            "",
            format!("Compare with {}", listing.title),
            send.reform(move |_| Msg::Do(Action::CompareWithFile(id))),
        )
    };
    html! {
        <>
            <h2>{ "Pinned. Compare it with what?" }</h2>
            { paragraph("muted", "Whatever you open next is the other side: a kernel in the list, a file, pasted text or a link.") }
            <div class="row">
                { button("", "Text or a link", send.reform(|_| Msg::ShowPasteBox)) }
                { button("", "Another file", send.reform(|_| Msg::ChooseFile)) }
                if !scene.descriptor.same_bits(&scene.unedited) {
                    { button("", "Itself before the edits", send.reform(|_| Msg::Do(Action::CompareWithUnedited))) }
                }
                { for others.take(4).map(with_file) }
            </div>
        </>
    }
}

fn fields(state: &State, pinned: &Pinned, scene: &Scene, send: &Callback<Msg>) -> Html {
    let (notable, same): (Vec<_>, Vec<_>) = analysis::diff(&pinned.descriptor, &scene.descriptor)
        .into_iter()
        .partition(|row| !matches!(row.change, Change::Same | Change::Unknown));
    let unknown = same
        .iter()
        .filter(|row| row.change == Change::Unknown)
        .count();
    let verdict = match notable.iter().filter(|row| row.change.counts()).count() {
        0 if unknown > 0 => "No field that both sides give differs".to_string(),
        0 => "No field differs".to_string(),
        1 => "1 field differs".to_string(),
        count => format!("{count} fields differ"),
    };
    let heading = |side: &str, descriptor: &Descriptor, source: &str| {
        let name: String = title_of(descriptor).chars().take(60).collect();
        html! { <th scope="col"><strong>{ side }</strong>{ format!(" {name} · {} {source}", descriptor.target) }</th> }
    };
    let rest = format!("{} the same or not given", counted(same.len(), "field"));
    html! {
        <>
            <div class="row">
                <h2 class="grow">{ verdict }</h2>
                { button("small", "Swap", send.reform(|_| Msg::Do(Action::SwapCompared))) }
            </div>
            <table class="table">
                <thead>
                    <tr>
                        <th scope="col">{ "Field" }</th>
                        { heading("Pinned:", &pinned.descriptor, &pinned.source) }
                        { heading("Shown:", &scene.descriptor, state.listing().map_or("", |listing| &listing.title)) }
                    </tr>
                </thead>
                <tbody>{ for notable.iter().map(row) }</tbody>
            </table>
            <Disclosure title={rest} content={Callback::from(move |()| table_of(&[], same.iter().map(row).collect()))} />
        </>
    }
}

fn row(row: &FieldDiff) -> Html {
    let side = |side: &Option<Side>| match side {
        None => span("muted", "no such field"),
        Some(Side { raw: None, .. }) => span("muted", "unknown"),
        Some(Side {
            raw: Some(raw),
            meaning,
            ..
        }) if raw == meaning => printable(raw).as_ref().into(),
        Some(Side {
            raw: Some(raw),
            meaning,
            ..
        }) => {
            html! { <><code>{ printable(raw).as_ref() }</code>{ format!(" · {}", printable(meaning)) }</> }
        }
    };
    let remark = matches!(row.change, Change::Meaning | Change::Moved)
        .then(|| span("muted", format!(" {}", row.change.name())));
    let name = html! { <><code>{ printable(&row.id).as_ref() }</code>{ remark }</> };
    table_row(
        row.right.as_ref().map(|side| attribute(&side.bits)),
        vec![name, side(&row.left), side(&row.right)],
    )
}

fn files(
    state: &State,
    FileChanges { listings, diff }: &FileChanges,
    send: &Callback<Msg>,
) -> Html {
    let entry = |rows: [Option<usize>; 2]| {
        let [before, after] = [0, 1].map(|side| {
            Some(KernelId {
                listing: listings[side],
                row: rows[side]? as u32,
            })
        });
        let [old, new] = [before, after].map(|id| state.library.descriptor(id?));
        let (shown, change) = match (&old, &new) {
            (Some(old), Some(new)) => (new, analysis::describe_change(old, new)),
            (Some(old), None) => (old, "removed".into()),
            (None, new) => (new.as_ref()?, "added".into()),
        };
        let name = state
            .library
            .row(after.or(before)?)
            .map(|(listing, row)| listing.names[row.name as usize].shown().to_string())?;
        let open = button(
            "plain link",
            name,
            send.reform(move |_| Msg::Do(Action::ComparePair(before, after))),
        );
        Some(table_row(
            None,
            vec![open, format!("{}: {change}", shown.target).into()],
        ))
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
    let counts = [
        diff.changed.len(),
        diff.added.len(),
        diff.removed.len(),
        diff.unchanged,
    ];
    let [changed_count, added_count, removed_count, same] = counts.map(grouped);
    html! {
        <>
            <h2>{ format!("{old} → {new}: {changed_count} changed, {added_count} added, {removed_count} removed, {same} the same") }</h2>
            if !diff.is_empty() {
                <div class="changes">{ table_of(&[], changed.chain(added).chain(removed).filter_map(entry).collect()) }</div>
            }
            if counts[..3].iter().any(|&count| count > CHANGES_SHOWN) {
                { paragraph("muted", format!("The first {CHANGES_SHOWN} of each kind, the largest changes first. kdscope diff prints them all.")) }
            }
        </>
    }
}
