//! A short block for a bug report.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::assumptions;
use crate::analysis::{Change, Side, check, diff, summary};
use crate::descriptor::{Descriptor, demangle, printable};
use crate::link::View;

/// The kernel, its target, resources, findings and edits, and a link to `url`.
pub fn markdown(view: &View, url: &str) -> String {
    let descriptor = &view.descriptor;
    let mut lines = Vec::from([heading(descriptor), String::new()]);
    let tiles = summary(descriptor)
        .into_iter()
        .map(|tile| format!("{} {}", tile.label, tile.value));
    lines.push(format!(
        "- {}",
        plain(&tiles.collect::<Vec<_>>().join(", "))
    ));
    lines.extend(
        assumptions(descriptor)
            .iter()
            .map(|assumption| format!("- {}", plain(&assumption.message))),
    );
    lines.extend(check(descriptor).iter().map(|finding| {
        format!(
            "- {} `{}`: {}",
            finding.severity.name(),
            finding.id,
            plain(&finding.message)
        )
    }));
    if let Some(original) = &view.original {
        lines.extend(changes(original, descriptor, "Edited"));
    }
    if let Some(compared) = &view.compared {
        lines.push(format!("- Compared with {}", heading(compared)));
        lines.extend(changes(compared, descriptor, "Differs in"));
    }
    lines.push(format!("\n[Open in kdscope](<{url}>)\n"));
    lines.join("\n")
}

fn heading(descriptor: &Descriptor) -> String {
    let what = format!(
        "{} for `{}`",
        plain(descriptor.layout().title()),
        descriptor.target
    );
    let version = descriptor
        .facts
        .code_object_version
        .map(|version| format!(", code object v{version}"));
    let name = Some(&descriptor.facts.name)
        .filter(|name| !name.is_empty())
        .map(|name| code(&demangle(name)) + ": ");
    name.unwrap_or_default() + &what + &version.unwrap_or_default()
}

fn changes(
    before: &Descriptor,
    after: &Descriptor,
    verb: &'static str,
) -> impl Iterator<Item = String> {
    let value = |side: &Option<Side>| match side {
        Some(Side {
            raw: Some(raw),
            meaning,
            ..
        }) if raw != meaning => plain(&format!("{raw} ({meaning})")),
        Some(side) => plain(&side.meaning),
        None => "no such field".to_string(),
    };
    let raw = |side: &Option<Side>| side.as_ref().and_then(|side| side.raw.clone());
    let rows = diff(before, after).into_iter().filter(move |row| {
        row.change.counts() || (row.change != Change::Same && raw(&row.left) != raw(&row.right))
    });
    rows.map(move |row| {
        format!(
            "- {verb} {}: {} → {}",
            code(&row.id),
            value(&row.left),
            value(&row.right)
        )
    })
}

/// A code span that nothing inside it can end.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    // Three backticks at the start of a line are still a span, as long as that line has more of them.
    let (fence, padding) = ("`".repeat(longest + 1), if longest == 0 { "" } else { " " });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

/// Prose in which nothing is markup.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>&~|#@$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
