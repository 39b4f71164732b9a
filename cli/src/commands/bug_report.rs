//! `--report`, for `show` and `diff`.

use std::io::{self, Write};

use kdscope_core::descriptor::Descriptor;
use kdscope_core::link::{self, View};
use kdscope_core::{analysis, report};

use crate::args::Site;
use crate::{Output, say};

pub fn print(out: &mut Output, mut view: View, site: &Site) -> io::Result<()> {
    view.embed = None;
    let url = link::url(&site.base_url, &view)
        .inspect_err(|error| say(format_args!("the report has no link: {error}")));
    out.write_all(report::markdown(&view, &url.unwrap_or_default()).as_bytes())
}

/// Returns whether the two differ.
pub fn pair(out: &mut Output, a: &Descriptor, b: &Descriptor, site: &Site) -> io::Result<bool> {
    let mut view = View::new(b.clone());
    view.compared = Some(a.clone());
    print(out, view, site)?;
    Ok(analysis::diff(a, b).iter().any(|row| row.change.counts()))
}

/// A report for each kernel that changed. Returns whether the files differ.
pub fn files(
    out: &mut Output,
    a: &[Descriptor],
    b: &[Descriptor],
    site: &Site,
) -> io::Result<bool> {
    let diff = analysis::diff_files(a, b);
    out.write_all(report::markdown_overview(&diff, a, b).as_bytes())?;
    for &(left, right) in &diff.changed {
        if out.get_ref().is_closed {
            break;
        }
        writeln!(out)?;
        pair(out, &a[left], &b[right], site)?;
    }
    Ok(!diff.is_empty())
}
