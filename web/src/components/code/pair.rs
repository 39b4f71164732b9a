//! Two builds of a kernel side by side.

use kdscope_model::descriptor::{place_of, printable};
use kdscope_model::listing::{AlignedRow, Spill};
use kdscope_model::numbers::grouped;
use kdscope_present as present;
use kdscope_state::{CodeAction, Pair, Side};
use yew::prelude::*;

use super::line::coloured;
use super::listing::ROW_HEIGHT;
use super::toolbar::small;
use crate::components::common::use_row_window;

#[derive(PartialEq, Properties)]
pub struct SideBySideProps {
    pub pair: Pair,
    pub sides: [Side; 2],
}

fn row(pair: &Pair, number: usize, row: &AlignedRow) -> Html {
    let cell = |side: usize| {
        let line = row.lines[side].map(|it| &pair.listings[side].lines[it as usize]);
        let (class, sign) = match (row.is_same || line.is_none(), side) {
            (true, _) => (None, ""),
            (_, 0) => (Some("removed"), "−"),
            _ => (Some("added"), "+"),
        };
        html! {
            <div class={classes!("half", class)}>
                if let Some(line) = line {
                    <span class="sign">{ sign }</span>
                    <span class="place muted">{ place_of(&line.citation()) }</span>
                    { coloured(line, |_| false) }
                    <span class={if line.spill.is_some() { "error" } else { "muted" }}>
                        { line.spill.map(|it| if it == Spill::Store { "spill " } else { "reload " }) }{ line.live_vgprs }
                    </span>
                }
            </div>
        }
    };
    let is_current = pair.differences.get(pair.current) == Some(&number);
    html! {
        <div key={number} class="aligned" role="listitem" aria-current={is_current.then_some("true")}>{ cell(0) }{ cell(1) }</div>
    }
}

#[component]
pub fn SideBySide(SideBySideProps { pair, sides }: &SideBySideProps) -> Html {
    let rows = pair.rows.as_ref().map_or(&[][..], |it| it);
    let window = use_row_window(rows.len(), ROW_HEIGHT);
    use_effect_with((pair.differences.clone(), pair.current), {
        let window = window.clone();
        move |(all, current)| window.centre(all.get(*current).copied().unwrap_or(0))
    });
    let count = pair.differences.len();
    let status = match count {
        _ if pair.rows.is_none() => "Aligning…".into(),
        _ if rows.is_empty() => "Not aligned.".into(),
        0 => "No instruction differs.".into(),
        _ => format!(
            "Difference {} of {}.",
            grouped(pair.current + 1),
            grouped(count)
        ),
    };
    html! {
        <section class="card code-pair stack" aria-label="Both builds">
            <div class="row">
                { small(CodeAction::Step(-1), "Previous difference", count > 1) }
                { small(CodeAction::Step(1), "Next difference", count > 1) }
                <p class="muted" role="status">{ status }{ " Registers' numbers and offsets are ignored." }</p>
            </div>
            <div class="halves">
                for (side, title) in sides.iter().zip(["Pinned", "Shown"]) {
                    <p>
                        <strong>{ format!("{title}: {} {}", printable(&side.source), side.descriptor.target) }</strong>
                        <br />
                        <span class="muted">{ side.descriptor.outline().map(present::change_figures) }</span>
                    </p>
                }
            </div>
            <div
                ref={&window.node}
                class="instructions mono"
                role="list"
                aria-label="Instructions of both builds"
                data-testid="code"
                data-count={pair.listings[1].lines.len().to_string()}
                tabindex="0"
                onscroll={window.onscroll()}
            >
                { window.frame(window.rows().map(|it| row(pair, it, &rows[it])).collect()) }
            </div>
        </section>
    }
}
