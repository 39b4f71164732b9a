//! The scrolling list of instructions.

use kdscope_model::descriptor::{place_of, printable, words_of};
use kdscope_model::listing::{Line, TokenKind};
use kdscope_present::{self as present, CodeRow, Trace};
use kdscope_state::{Action, CodeAction, CodeView, Listed, Shared};
use yew::prelude::*;

use super::line::{Marks, coloured};
use crate::browser::dom;
use crate::components::common::{row_distance, use_row_window};
use crate::components::hooks::use_dispatch;

/// As in `code-listing.css`.
pub const ROW_HEIGHT: f64 = 22.0;
const CURSOR_ROW: &str = "chosen-instruction";

#[derive(PartialEq, Properties)]
pub struct InstructionsProps {
    pub listed: Shared<Listed>,
    pub marks: Shared<Marks>,
    pub code: CodeView,
}

fn pressed(event: &KeyboardEvent) -> Option<CodeAction> {
    let (key, is_command) = (event.key(), event.ctrl_key() || event.meta_key());
    Some(match &*key {
        "c" if is_command => CodeAction::CopySelection,
        _ if is_command || event.alt_key() => return None,
        "Enter" => CodeAction::Follow,
        "Backspace" => CodeAction::Back,
        "ArrowLeft" => CodeAction::TraceNext(-1),
        "ArrowRight" => CodeAction::TraceNext(1),
        "n" => CodeAction::Step(1),
        "N" => CodeAction::Step(-1),
        _ => CodeAction::Move(row_distance(&key)?, event.shift_key()),
    })
}

fn clicked(event: &MouseEvent, listed: &Listed) -> Option<Vec<Action>> {
    let data = |name: &str| dom::closest(event, &format!("[{name}]"))?.get_attribute(name);
    let index: usize = data("data-line")?.parse().ok()?;
    let span = data("data-span")
        .and_then(|it| it.parse::<usize>().ok())
        .filter(|_| !event.shift_key());
    let choose = CodeAction::Choose(index, event.shift_key()).into();
    Some(match (data("data-leads-to"), span) {
        (Some(field), _) => vec![choose, Action::ShowField(field)],
        (_, Some(span)) if listed.listing.lines[index].spans[span].kind != TokenKind::Target => {
            vec![CodeAction::Trace(index, span).into()]
        }
        _ if span.is_some() || dom::is_within(event, ".target") => {
            vec![choose, CodeAction::Follow.into()]
        }
        _ => vec![choose],
    })
}

#[component]
pub fn Instructions(
    InstructionsProps {
        listed,
        marks,
        code,
    }: &InstructionsProps,
) -> Html {
    let (dispatch, window) = (
        use_dispatch(),
        use_row_window(listed.rows.len(), ROW_HEIGHT),
    );
    let (row, last_jump) = (listed.row_of[code.cursor], use_mut_ref(|| None));
    use_effect_with((row, code.jumps), {
        let window = window.clone();
        move |&(row, jumps)| match last_jump.replace(Some(jumps)) == Some(jumps) {
            true => window.reveal(row),
            false => window.centre(row),
        }
    });
    let onclick = {
        let (dispatch, listed) = (dispatch.clone(), listed.clone());
        move |event| {
            clicked(&event, &listed)
                .into_iter()
                .flatten()
                .for_each(|it| dispatch.send(it))
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        if let Some(action) = pressed(&event) {
            event.prevent_default();
            dispatch.send(action);
        }
    };
    let peak = listed
        .outline
        .as_ref()
        .and_then(|it| it.chart.iter().map(|it| it.live_vgprs).max())
        .unwrap_or(0);
    let selection = code.selection();
    let draw = |number: usize| match listed.rows[number] {
        CodeRow::Instruction(index) => {
            let trace = code.trace.as_ref().map(|it| &it.1);
            let is_traced = |it: &&Shared<Trace>| {
                listed.listing.lines[index]
                    .spans
                    .iter()
                    .any(|&span| it.has(index, span))
            };
            html! {
                <Instruction
                    key={number}
                    listed={listed.clone()}
                    marks={marks.clone()}
                    {index}
                    {peak}
                    is_cursor={index == code.cursor}
                    is_selected={selection.contains(&index)}
                    is_match={code.search.matches.binary_search(&index).is_ok()}
                    shows_bytes={code.shows_bytes}
                    trace={trace.filter(is_traced).cloned()}
                />
            }
        }
        row => html! { <Heading key={number} listed={listed.clone()} {row} /> },
    };
    html! {
        <div
            ref={&window.node}
            class={classes!("instructions", "mono", code.shows_bytes.then_some("with-bytes"))}
            style={format!("--letters:{}", listed.widest)}
            role="listbox"
            aria-label="Instructions"
            aria-multiselectable="true"
            aria-activedescendant={window.rows().contains(&row).then_some(CURSOR_ROW)}
            data-testid="code"
            data-count={listed.listing.lines.len().to_string()}
            tabindex="0"
            onscroll={window.onscroll()}
            {onclick}
            {onkeydown}
        >
            { window.frame(window.rows().map(draw).collect()) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct HeadingProps {
    listed: Shared<Listed>,
    row: CodeRow,
}

#[component]
fn Heading(HeadingProps { listed, row }: &HeadingProps) -> Html {
    let part = |number: usize| listed.outline.as_ref().map(|it| &it.parts[number]);
    let (class, name, text) = match *row {
        CodeRow::Function(number) => (
            "function",
            part(number).map(|it| present::part_title(it) + ":"),
            None,
        ),
        CodeRow::Label(line, own) => {
            let label = listed.listing.lines[line]
                .label
                .as_deref()
                .map(|it| format!("{}:", printable(it)));
            let figures = own.and_then(part).map(|it| {
                format!(
                    "{} · {}",
                    present::part_title(it),
                    present::part_figures(it)[1]
                )
            });
            ("label", label, figures)
        }
        CodeRow::Source(line) | CodeRow::Instruction(line) => {
            let (frame, text) = listed.source_of(line).unzip();
            (
                "source",
                frame.map(present::source_line),
                text.map(|it| printable(it).into_owned()),
            )
        }
    };
    html! {
        <div class={classes!("heading", class)} role="presentation">
            <span class="name">{ name }</span>{ " " }<span class="words">{ text }</span>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct InstructionProps {
    listed: Shared<Listed>,
    marks: Shared<Marks>,
    index: usize,
    /// The whole kernel's, which the bars are drawn against.
    peak: u16,
    is_cursor: bool,
    is_selected: bool,
    is_match: bool,
    shows_bytes: bool,
    trace: Option<Shared<Trace>>,
}

/// The function that a line calls.
fn callee(listed: &Listed, line: &Line) -> Option<String> {
    let entry = listed.listing.first_line + line.target.filter(|_| !line.is_branch)?;
    let own = listed
        .outline
        .as_ref()?
        .parts
        .iter()
        .find(|it| !it.is_loop() && it.entry == entry);
    Some(own.map_or("to its target".into(), |it| {
        format!("to {}", present::part_title(it))
    }))
}

#[component]
fn Instruction(props: &InstructionProps) -> Html {
    let (listing, index) = (&props.listed.listing, props.index);
    let (line, marks) = (&listing.lines[index], props.marks.at(index));
    let mut citation = line.citation();
    citation.bytes.clone_from(&line.bytes);
    let tone = marks.iter().filter_map(|it| it.severity).max();
    let live = line.live_vgprs.map(|it| {
        (
            it,
            format!(
                "--share:{:.2}",
                f64::from(it) / f64::from(props.peak.max(1))
            ),
        )
    });
    let (live, style) = live.unzip();
    html! {
        <div
            id={props.is_cursor.then_some(CURSOR_ROW)}
            class={classes!("instruction", tone.map(|it| it.name()), props.is_match.then_some("match"), (line.loop_depth > 0).then_some("in-loop"))}
            role="option"
            aria-posinset={(index + 1).to_string()}
            aria-setsize={listing.lines.len().to_string()}
            aria-selected={props.is_selected.to_string()}
            aria-current={props.is_cursor.then_some("true")}
            data-line={index.to_string()}
        >
            <span class="place muted">{ place_of(&citation) }</span>
            if props.shows_bytes {
                <span class="bytes-of muted">{ words_of(&citation) }</span>
            }
            { coloured(line, |span| props.trace.as_ref().is_some_and(|it| it.has(index, span))) }
            <span class="live" {style}>{ live }</span>
            <span class="beside">
                if let Some(remark) = props.marks.remark(line) {
                    <span class={if line.spill.is_some() { "error" } else { "muted" }}>{ remark }</span>
                }
                if let Some(callee) = callee(&props.listed, line) {
                    <span class="target">{ callee }</span>
                }
                for mark in marks {
                    <span class="mark" data-leads-to={mark.field.clone()}>{ &mark.text }</span>
                }
                if let Some(frame) = listing.telling_frame(index, |_| true) {
                    <span class="muted path"><bdi>{ present::source_line(frame) }</bdi></span>
                }
            </span>
        </div>
    }
}
