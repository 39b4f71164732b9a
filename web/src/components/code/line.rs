//! One instruction: its coloured text, and the remarks beside it.

use std::collections::BTreeMap;
use std::ops::Range;

use kdscope_model::analysis::Severity;
use kdscope_model::descriptor::printable;
use kdscope_model::listing::{Line, Span, TokenKind};
use kdscope_present::{self as present, LandmarkKind};
use kdscope_state::{Decoded, Listed, Shared};
use yew::prelude::*;

/// A remark on a line.
#[derive(PartialEq)]
pub struct Mark {
    pub text: String,
    pub severity: Option<Severity>,
    /// The id of the field that it leads to.
    pub field: Option<String>,
}

/// All that the descriptor has to do with each line.
pub struct Marks {
    by_line: BTreeMap<usize, Vec<Mark>>,
    decoded: Shared<Decoded>,
}

impl Marks {
    pub fn of(decoded: &Shared<Decoded>, listed: &Listed) -> Self {
        let mut by_line = BTreeMap::<_, Vec<_>>::new();
        let mut add = |line: Option<usize>, text: &str, severity, field: Option<&String>| {
            if let Some(line) = line {
                by_line.entry(line).or_default().push(Mark {
                    text: printable(text).into(),
                    severity,
                    field: field.cloned(),
                });
            }
        };
        let line_of = |at| listed.listing.lines.iter().position(|it| it.is_at(at));
        for finding in &decoded.findings {
            let text = format!("{}: {}", finding.severity.name(), finding.id);
            finding.instructions.iter().for_each(|at| {
                add(
                    line_of(at),
                    &text,
                    Some(finding.severity),
                    finding.field.as_ref(),
                )
            });
        }
        for need in &decoded.needs {
            add(
                line_of(&need.at),
                &format!("needs {}", need.what),
                None,
                Some(&need.field),
            );
        }
        for (line, mark) in present::landmarks_in(&decoded.descriptor, &listed.listing) {
            match mark.kind {
                LandmarkKind::Stop => add(line, &mark.label, Some(Severity::Warning), None),
                LandmarkKind::Gap => add(line, &mark.label, None, None),
                LandmarkKind::Border if listed.is_whole() => add(line, &mark.label, None, None),
                _ => {}
            }
        }
        // A line may have room for only one.
        (by_line.values_mut()).for_each(|marks| marks.sort_by_key(|it| it.severity.is_none()));
        Self {
            by_line,
            decoded: decoded.clone(),
        }
    }

    pub fn at(&self, line: usize) -> &[Mark] {
        self.by_line.get(&line).map_or(&[], Vec::as_slice)
    }

    /// That a line is a spill, or which arguments it reads.
    pub fn remark(&self, line: &Line) -> Option<String> {
        present::remark(&self.decoded.descriptor, line)
    }
}

/// A line's text. Each span that can be clicked has its place as `data-span`.
pub fn coloured(line: &Line, is_marked: impl Fn(Span) -> bool) -> Html {
    let (text, mut end) = (line.shown_text(), 0);
    let piece = |bytes: Range<usize>| printable(&text[bytes]).into_owned();
    let mut pieces = Vec::new();
    for (place, &span) in line.spans.iter().enumerate() {
        let class = match span.kind {
            TokenKind::Mnemonic => "mnemonic",
            TokenKind::Registers(_) => "operand",
            TokenKind::Number => "number",
            TokenKind::Target if line.target.is_some() => "target",
            _ => "muted",
        };
        let place = matches!(class, "operand" | "target").then(|| place.to_string());
        pieces.push(html! { { piece(end..span.bytes().start) } });
        pieces.push(html! {
            <span class={classes!(class, is_marked(span).then_some("traced"))} data-span={place}>{ piece(span.bytes()) }</span>
        });
        end = span.bytes().end;
    }
    html! { <span class="text">{ for pieces }{ piece(end..text.len()) }</span> }
}
