//! `--report`, for `show` and `diff`.

use std::io::{self, Write};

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

pub fn pair(out: &mut Output, [a, b]: [Descriptor; 2], site: &Site) -> io::Result<()> {
    let mut view = View::new(b);
    view.compared = Some(a.into());
    print(out, view, site)
}
