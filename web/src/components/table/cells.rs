//! How each column is drawn.

use std::fmt;
use std::ops::RangeInclusive;

use kdscope_library::{Column, KernelChange, Line, Row, Summary, Value, Verdict};
use kdscope_present::{Labels, path_label};
use kdscope_state::Table;
use yew::prelude::*;

use super::name::KernelName;

/// A longer name may take two lines.
const ONE_LINE: usize = 40;

/// A column's width: at least so many pixels, and a share of what is left over.
pub struct Track {
    least: u32,
    share: u32,
}

impl Track {
    pub const VERDICT: Self = Self {
        least: 88,
        share: 0,
    };
    pub const WHY: Self = Self {
        least: 220,
        share: 5,
    };

    /// On a phone, a name must leave room for a figure beside it.
    pub fn least(&self) -> String {
        format!("min({}px,48vw)", self.least)
    }

    pub fn of(column: &Column, table: &Table) -> Self {
        // A change has two figures in a cell.
        let (least, share) = match (column.id, table.lines.are_changes()) {
            ("demangled" | "name", _) if table.has_long_names => (280, 30),
            ("demangled" | "name", _) => (210, 8),
            ("file", _) if table.has_long_names => (180, 8),
            ("file", _) => (140, 4),
            ("advice", _) if table.has_long_names => (150, 3),
            ("advice", _) => (184, 3),
            ("target", _) if table.has_changed_targets => (target_width(table).max(150), 2),
            ("target", _) => (target_width(table), 1),
            ("lds_bytes" | "scratch_bytes" | "code_bytes", true) => (140, 1),
            ("limiter" | "occupancy", _) => (108, 1),
            ("instructions", true) => (140, 1),
            (_, true) => (100, 1),
            ("instructions" | "live_vgprs" | "loop_spills", false) => (104, 1),
            ("code_bytes", false) => (88, 1),
            ("lds_bytes" | "scratch_bytes" | "warnings", false) => (74, 1),
            (_, false) => (56, 1),
        };
        Self { least, share }
    }
}

fn target_width(table: &Table) -> u32 {
    let letters = table.targets.iter().map(|(it, _)| it.to_string().len());
    14 + 7 * letters.fold("gfx1030".len(), usize::max) as u32
}

impl fmt::Display for Track {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "minmax({},{}fr)", self.least(), self.share)
    }
}

pub fn cell(class: impl Into<Classes>, text: String) -> Html {
    html! { <div role="gridcell" class={class.into()}>{ text }</div> }
}

/// Text that may take two lines, and be cut short.
pub fn prose(text: String) -> Html {
    html! { <div role="gridcell" class="prose" title={text.clone()}>{ text }</div> }
}

/// The class and the symbol, so that colour is never the only signal.
pub fn verdict_mark(verdict: Verdict) -> (&'static str, &'static str) {
    match verdict {
        Verdict::Worse => ("error", "▼ "),
        Verdict::Better => ("good", "▲ "),
        Verdict::Mixed => ("warning", "◆ "),
        _ => ("muted", ""),
    }
}

pub fn verdict(verdict: Verdict) -> Html {
    let (class, symbol) = verdict_mark(verdict);
    cell(class, format!("{symbol}{}", verdict.id()))
}

pub fn of(line: &dyn Line, column: &'static Column, labels: &Labels) -> Html {
    let row = line.row();
    match (column.id, line.change()) {
        ("demangled", _) => name(row, labels),
        ("file", _) => html! {
            <div role="gridcell" class="path" title={column.text(row)}><bdi>{ path_label(row) }</bdi></div>
        },
        (_, Some(change)) if column.is_number() => shift(change, column),
        (_, Some(change)) => prose(change.text(column)),
        (_, None) if column.is_number() => figure(row, column),
        (_, None) => prose(column.text(row)),
    }
}

fn name(row: &Row, labels: &Labels) -> Html {
    let label = labels.of(&row.name);
    let is_long = label.stem.len() + label.rest.len() > ONE_LINE;
    html! {
        <div role="gridcell" class="kernel-name" title={row.name.shown().to_owned()}>
            if is_long {
                <span class="two-lines"><KernelName {label} /></span>
            } else {
                <KernelName {label} />
            }
            if row.is_edited {
                <span class="tag edited">{ "● edited" }</span>
            }
        </div>
    }
}

/// A figure with a mark if it may not be the true one, and why.
pub fn doubted(text: String, column: &Column, summary: &Summary) -> (String, Option<&'static str>) {
    let rests_on_wave_size = matches!(column.id, "vgprs" | "occupancy" | "wave_size");
    if rests_on_wave_size && summary.resources.wave_size_assumed {
        (text + "?", Some("The wave size is assumed"))
    } else if column.is_upper_bound(summary) {
        (
            format!("≤{text}"),
            Some("LDS from the launch, or a count that was not given, may lower it"),
        )
    } else {
        (text, None)
    }
}

/// The class of a figure that is bad news unless it is zero.
fn alarm(column: &Column, number: u32) -> &'static str {
    match (column.id, number) {
        (_, 0) => "muted",
        ("vgpr_spills" | "errors", _) => "error alarm",
        ("sgpr_spills" | "warnings", _) => "warning alarm",
        _ => "",
    }
}

fn figure(row: &Row, column: &Column) -> Html {
    let Value::Number(number) = column.value(row) else {
        let title = (column.value(row) == Value::Pending).then_some("Not read yet");
        return html! { <div role="gridcell" class="number muted" {title}>{ column.text(row) }</div> };
    };
    let (text, title) = doubted(column.format(number), column, &row.summary);
    let slots = row.wave_slots().filter(|_| column.id == "occupancy");
    html! {
        <div role="gridcell" class={classes!("number", alarm(column, number))} {title}>
            { text }
            if let Some(slots) = slots {
                <span class="muted">{ format!(" / {slots}") }</span>
                <span class="gauge" style={format!("--full:{}%", number * 100 / slots.max(1))} />
            }
        </div>
    }
}

fn shift(change: &KernelChange, column: &'static Column) -> Html {
    let (class, symbol) = match change.shift(column) {
        None => ("muted", ""),
        Some(_) if !column.decides_verdict() => ("", ""),
        Some(shift) if shift.is_worse() => verdict_mark(Verdict::Worse),
        Some(_) => verdict_mark(Verdict::Better),
    };
    let class = classes!("number", class, (!symbol.is_empty()).then_some("alarm"));
    let text = change.text(column);
    html! { <div role="gridcell" {class} title={text.clone()}>{ symbol }{ text }</div> }
}

/// The least and the most of a group.
pub fn range(column: &Column, range: Option<RangeInclusive<u32>>) -> Html {
    let Some((least, most)) = range.map(RangeInclusive::into_inner) else {
        return cell("", String::new());
    };
    let whole = format!("{} to {}", column.format(least), column.format(most));
    let text = match column.format(most) {
        text if least == most => text,
        // Two sizes with their units do not fit.
        text if text.ends_with('B') => format!("≤{text}"),
        text => format!("{}–{text}", column.format(least)),
    };
    let class = classes!("number", alarm(column, most));
    html! { <div role="gridcell" {class} title={whole}>{ text }</div> }
}
