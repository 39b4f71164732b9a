//! The scrolling part of a table. It is one stop for Tab, and the arrow keys move in it.

use kdscope_library::Column;
use kdscope_state::{Action, Query, Shared, Table, TableAction};
use web_sys::Element;
use yew::prelude::*;

use super::cells::Track;
use super::row::{CURSOR_ROW, GridRow};
use crate::browser::dom;
use crate::components::common::{Button, row_distance, use_row_window};
use crate::components::hooks::use_dispatch;

/// As in the style sheet.
const ROW_HEIGHT: f64 = 30.0;
const HEADING_HEIGHT: f64 = 40.0;

#[derive(PartialEq, Properties)]
pub struct GridProps {
    pub table: Table,
    /// Whether more rows may come.
    #[prop_or_default]
    pub is_listing: bool,
    /// Whether more cells may.
    #[prop_or_default]
    pub is_checking: bool,
}

#[component]
pub fn Grid(props: &GridProps) -> Html {
    let (table, dispatch) = (&props.table, use_dispatch());
    let (cursor, are_changes) = (table.cursor, table.lines.are_changes());
    let window = use_row_window(table.entries.len(), ROW_HEIGHT).under_heading(HEADING_HEIGHT);
    let columns = use_memo(table.columns(), |columns| Shared::new(columns.clone()));

    // The state has the place to come back to, and goes to the top for a new query.
    let is_mounted = use_mut_ref(|| false);
    use_effect_with(table.scroll == 0, {
        let (node, scroll) = (window.node.clone(), table.scroll as i32);
        move |&is_at_top| {
            if !is_mounted.replace(true) || is_at_top {
                node.cast::<Element>()
                    .inspect(|it| it.set_scroll_top(scroll));
            }
        }
    });
    let last_cursor = use_mut_ref(|| cursor);
    use_effect_with(cursor, {
        let window = window.clone();
        move |&cursor| {
            if last_cursor.replace(cursor) != cursor {
                window.reveal(cursor);
            }
        }
    });
    let onscroll = {
        let (dispatch, follow) = (dispatch.clone(), window.onscroll());
        move |event: Event| {
            let pixels = event.target_unchecked_into::<Element>().scroll_top().max(0);
            follow.emit(event);
            dispatch.send(TableAction::Scroll(pixels as u32));
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        let is_own = !dom::is_within(&event, "button") && !event.alt_key() && !event.meta_key();
        if let Some(action) = key_action(&event.key(), cursor).filter(|_| is_own) {
            // Without groups, these scroll sideways.
            if !matches!(action, Action::Table(TableAction::Unfold(_))) {
                event.prevent_default();
            }
            dispatch.send(action);
        }
    };

    let rows = html! {
        for position in window.rows() {
            <GridRow
                key={position}
                lines={table.lines.clone()}
                labels={table.labels.clone()}
                entry={table.entries[position].clone()}
                columns={Shared::clone(&columns)}
                is_in_tree={table.query.is_grouped}
                is_at_cursor={position == cursor}
                {position}
            />
        }
    };
    html! {
        <div
            ref={&window.node}
            class="grid card"
            style={layout(&columns, table)}
            role={if table.query.is_grouped { "treegrid" } else { "grid" }}
            tabindex="0"
            aria-label={if are_changes { "Changes" } else { "Kernels" }}
            aria-rowcount={(table.entries.len() + 1).to_string()}
            aria-activedescendant={window.rows().contains(&cursor).then_some(CURSOR_ROW)}
            aria-busy={props.is_listing.to_string()}
            data-testid={if are_changes { "changes" } else { "kernels" }}
            data-count={table.lines.count().to_string()}
            data-checking={props.is_checking.to_string()}
            {onscroll}
            {onkeydown}
        >
            <Headings columns={Shared::clone(&columns)} query={table.query.clone()} {are_changes} />
            { window.frame(rows) }
        </div>
    }
}

fn key_action(key: &str, cursor: usize) -> Option<Action> {
    Some(match key {
        "Enter" | " " => TableAction::Open(cursor).into(),
        "ArrowLeft" | "ArrowRight" => TableAction::Unfold(key == "ArrowRight").into(),
        _ => Action::StepKernel(row_distance(key)?),
    })
}

fn layout(columns: &[&Column], table: &Table) -> String {
    let mut tracks = Vec::from_iter(columns.iter().map(|it| Track::of(it, table)));
    if table.lines.are_changes() {
        tracks.insert(0, Track::VERDICT);
        tracks.push(Track::WHY);
    }
    let width = Vec::from_iter(tracks.iter().map(Track::least)).join(" + ");
    let tracks = Vec::from_iter(tracks.iter().map(Track::to_string)).join(" ");
    format!("--tracks:{tracks};--width:calc({width})")
}

#[derive(PartialEq, Properties)]
struct HeadingsProps {
    columns: Shared<Vec<&'static Column>>,
    query: Query,
    are_changes: bool,
}

#[component]
fn Headings(
    HeadingsProps {
        columns,
        query,
        are_changes,
    }: &HeadingsProps,
) -> Html {
    let heading = |&column: &&'static Column| {
        let sort = query.sort.filter(|sort| sort.column == column);
        let order = sort.map(|it| {
            if it.ascends {
                ("ascending", "↑")
            } else {
                ("descending", "↓")
            }
        });
        let (order, arrow) = order.unzip();
        let class = classes!(
            column.is_number().then_some("number"),
            (column.id == "demangled").then_some("kernel-name")
        );
        html! {
            <div role="columnheader" {class} aria-sort={order}>
                <Button
                    class="plain"
                    title={format!("{}: {}", column.id, column.about)}
                    action={Action::Table(TableAction::Ask(query.sorted_by(column)))}
                >
                    { column.heading }
                    <span aria-hidden="true">{ arrow.unwrap_or_default() }</span>
                </Button>
            </div>
        }
    };
    let by_verdict = TableAction::Ask(Query {
        sort: None,
        ..query.clone()
    });
    html! {
        <div class="grid-row grid-heading" role="row" aria-rowindex="1">
            if *are_changes {
                <div role="columnheader" aria-sort={query.sort.is_none().then_some("other")}>
                    <Button class="plain" title="The worst first" action={Action::Table(by_verdict)}>
                        { "Verdict" }
                    </Button>
                </div>
            }
            { for columns.iter().map(heading) }
            if *are_changes {
                <div role="columnheader">{ "Why" }</div>
            }
        </div>
    }
}
