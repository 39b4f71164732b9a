//! `--report`, for `show` and `diff`.

use std::io::{self, Write};

use kdscope_library::{Comparison, Side};
use kdscope_link::{self as link, View};
use kdscope_model::descriptor::Descriptor;
use kdscope_report as report;

use crate::args::Site;
use crate::{Output, say};

pub fn print(out: &mut Output, mut view: View, site: &Site) -> io::Result<()> {
    view.embed = None;
    let url = link::url(&site.base_url, &view)
        .inspect_err(|error| say(format_args!("the report has no link: {error}")));
    out.write_all(report::markdown(&view, &url.unwrap_or_default()).as_bytes())
}

pub fn pair(out: &mut Output, a: &Descriptor, b: &Descriptor, site: &Site) -> io::Result<()> {
    let mut view = View::new(b.clone());
    view.compared = Some(a.clone().into());
    print(out, view, site)
}

/// A report for each kernel that changed.
pub fn files(
    out: &mut Output,
    comparison: &Comparison,
    [a, b]: [&Side; 2],
    site: &Site,
) -> io::Result<()> {
    out.write_all(report::markdown_overview(comparison, a, b).as_bytes())?;
    for change in &comparison.changes {
        if let (Some((old, _)), Some((new, _))) = (&change.before, &change.after)
            && !out.get_ref().is_closed
        {
            writeln!(out)?;
            pair(out, &a[*old].1, &b[*new].1, site)?;
        }
    }
    Ok(())
}
