//! The address in front of a link's fragment.

use alloc::format;
use alloc::string::String;
use core::net::IpAddr;

use super::{Error, View, encode};

/// What to tell someone who is given a link that [`is_local`].
pub const LOCAL_ADVICE: &str = "The address opens on this computer only, if at all, but the link can be pasted into any copy of kdscope.";

/// The whole link to a view on the copy of the page at `site`, without a user's name or password in that.
pub fn url(site: &str, view: &View) -> Result<String, Error> {
    let page = site.trim().split('#').next().unwrap_or_default();
    let (scheme, rest) = page.split_at(page.find("://").map_or(0, |at| at + "://".len()));
    let authority = rest.split(['/', '?']).next().unwrap_or_default();
    let host = authority.rfind('@').map_or(0, |at| at + 1);
    Ok(format!("{scheme}{}#{}", &rest[host..], encode(view)?))
}

/// The site for the links of a page that was opened at this address.
///
/// A query may hold a token, and a file's address holds the user's folders and the name of a saved kernel.
pub fn site_of(page: &str) -> &str {
    match page.starts_with("file:") {
        true => "file:///kdscope.html",
        false => page.split(['?', '#']).next().unwrap_or_default(),
    }
}

/// Whether an address is a file's or a loopback one, so that it leads nowhere on another computer.
pub fn is_local(url: &str) -> bool {
    let url = url.trim().to_ascii_lowercase();
    let rest = url.split_once("://").map_or(&url[..], |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let host = match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => host.split(':').next(),
    };
    let host = host.unwrap_or_default().trim_end_matches('.');
    let is_own = |address: IpAddr| address.is_loopback() || address.is_unspecified();
    url.starts_with("file:")
        || ["", "localhost"].contains(&host.rsplit('.').next().unwrap_or_default())
        || host.parse().is_ok_and(is_own)
}
