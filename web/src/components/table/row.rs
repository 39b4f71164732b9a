use kdscope_library::{Column, Group, Line, Verdict, grouped};
use kdscope_present::Labels;
use kdscope_state::{Lines, Shared, TableAction, TableItem};
use yew::prelude::*;

use super::cells::{self, cell, verdict_mark};
use crate::components::hooks::use_dispatch;
use crate::components::numbers::counted;

/// The element id of the row that the keys act on.
pub const CURSOR_ROW: &str = "cursor-row";

#[derive(PartialEq, Properties)]
pub struct GridRowProps {
    pub lines: Lines,
    pub labels: Shared<Labels>,
    pub entry: TableItem,
    pub columns: Shared<Vec<&'static Column>>,
    pub position: usize,
    pub is_in_tree: bool,
    pub is_at_cursor: bool,
}

#[component]
pub fn GridRow(props: &GridRowProps) -> Html {
    let onclick = use_dispatch().sender(TableAction::Open(props.position));
    let (class, level, is_open, cells) = match &props.entry {
        &TableItem::Line(place) => ("", "1", None, line(props.lines.get(place), props)),
        &TableItem::Member(place) => ("member", "2", None, line(props.lines.get(place), props)),
        TableItem::Group(it, is_open) => ("group", "1", Some(is_open), group(it, *is_open, props)),
    };
    html! {
        <div
            id={props.is_at_cursor.then_some(CURSOR_ROW)}
            class={classes!("grid-row", class)}
            role="row"
            aria-rowindex={(props.position + 2).to_string()}
            aria-level={props.is_in_tree.then_some(level)}
            aria-expanded={is_open.map(bool::to_string)}
            {onclick}
        >
            { cells }
        </div>
    }
}

fn line(line: &dyn Line, props: &GridRowProps) -> Html {
    let change = line.change();
    html! {
        <>
            if let Some(change) = change {
                { cells::verdict(change.verdict) }
            }
            for &column in props.columns.iter() {
                { cells::of(line, column, &props.labels) }
            }
            if let Some(change) = change {
                { cells::prose(change.why()) }
            }
        </>
    }
}

fn group(group: &Group, is_open: bool, props: &GridRowProps) -> Html {
    let lines = || group.places.iter().map(|&place| props.lines.get(place));
    let summary = |column: &&Column| match column.id {
        "demangled" => html! {
            <div role="gridcell" class="kernel-name" title={group.template().to_owned()}>
                <span class="fold" aria-hidden="true">{ if is_open { "▾" } else { "▸" } }</span>
                <strong class="stem"><bdi>{ group.template() }</bdi></strong>
                <span class="tag muted" title={counted(group.places.len(), "kernel")}>
                    { format!("×{}", grouped(group.places.len())) }
                </span>
            </div>
        },
        "target" => {
            let first = props.lines.get(group.places[0]).row().target;
            let is_shared = lines().all(|line| line.row().target == first);
            cell(
                "",
                if is_shared {
                    first.to_string()
                } else {
                    "several".into()
                },
            )
        }
        _ if props.lines.are_changes() => cell("", String::new()),
        _ => cells::range(column, props.lines.range(group, column)),
    };
    let verdicts = Vec::from_iter(lines().filter_map(|line| Some(line.change()?.verdict)));
    let tally = Verdict::ALL.iter().filter_map(|&verdict| {
        let count = verdicts.iter().filter(|&&it| it == verdict).count();
        (count > 0).then(|| {
            format!(
                "{}{} {}",
                verdict_mark(verdict).1,
                grouped(count),
                verdict.id()
            )
        })
    });
    html! {
        <>
            if props.lines.are_changes() {
                { cell("", String::new()) }
            }
            { for props.columns.iter().map(summary) }
            if props.lines.are_changes() {
                { cells::prose(Vec::from_iter(tally).join(", ")) }
            }
        </>
    }
}
