//! Links as they arrive: in quotes or Markdown, within a sentence, or wrapped over lines by mail.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::limits;

use super::{Error, View, decode_fragment, split_run};

/// The lines after a link that may be one word each, such as a greeting and a name.
const LAST_BREAKS_TRIED: usize = 4;
/// A shorter run of letters after `v1/` is more likely a path.
const LEAST_PAYLOAD: usize = 20;

/// Each link in these lines, or why it cannot be read. The comments of a source file are passed over.
pub fn find<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Vec<Result<View, Error>> {
    let may_hold_one = |line: &str| {
        line.contains("v1/")
            || line.contains('#') && line.trim_end().ends_with(['#', 'v', '1'])
            || line.contains("#v")
    };
    if !lines.clone().any(may_hold_one) {
        return Vec::new();
    }
    // The lines run together, with the places where they were broken.
    let (mut joined, mut breaks) = (String::new(), Vec::new());
    for line in lines {
        let line = line.trim_start_matches(['>', ' ', '\t']).trim_end();
        let is_source = line.starts_with([';', '.']) && !line.starts_with("./")
            || line.starts_with("// ")
            || line.starts_with("/*");
        // Quoted-printable mail ends a line with `=` where it broke it.
        joined += if line.is_empty() || is_source {
            " "
        } else {
            line.strip_suffix('=').unwrap_or(line)
        };
        breaks.push(joined.len());
    }
    let starts = joined.match_indices('v').map(|(at, _)| at);
    starts
        .filter_map(|start| link_at(&joined, start, &breaks))
        .collect()
}

fn link_at(joined: &str, start: usize, breaks: &[usize]) -> Option<Result<View, Error>> {
    let (version, rest) = split_run(&joined[start + 1..], |c| c.is_ascii_digit());
    let rest = rest.strip_prefix('/').filter(|_| !version.is_empty())?;
    let is_marked = joined[..start].ends_with('#');
    let starts_word =
        !joined[..start].ends_with(char::is_alphanumeric) || breaks.binary_search(&start).is_ok();
    let first = joined.len() - rest.len();
    let end = first + split_run(rest, |c| c.is_ascii_alphanumeric()).0.len();
    if !starts_word || !is_marked && (version != "1" || end - first < LEAST_PAYLOAD) {
        return None;
    }
    // Only the checksum tells whether the next line goes on with the link.
    let later = &breaks[breaks.partition_point(|&at| at <= first)..];
    let within =
        &later[..later.partition_point(|&at| at < end && at - first <= limits::LINK_LENGTH)];
    let others = within
        .first()
        .into_iter()
        .chain(within.iter().rev().take(LAST_BREAKS_TRIED));
    let whole = decode_fragment(&joined[start..]);
    let view = whole.or_else(|error| {
        let mut shorter = others.map(|&at| decode_fragment(&joined[start..at]));
        shorter.find(Result::is_ok).unwrap_or(Err(error))
    });
    (view.is_ok() || is_marked && end > first).then_some(view)
}
