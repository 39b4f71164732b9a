//! Who gets an answer: not the machine's other users, nor the browser's other sites.

use std::net::IpAddr;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use headers::authorization::Bearer;
use headers::{Authorization, Cookie, HeaderMapExt, Host};
use subtle::ConstantTimeEq;

/// Leads on to the page, so that a visit which began in a file counts as the site's own and a reload has the cookie.
pub const DOOR: &str = "/enter";

pub struct Secrets {
    /// Good for everything.
    pub token: String,
    /// Good only for the page's own files, as a browser sends it to every port of the host.
    cookie: String,
}

impl Secrets {
    pub fn new() -> Result<Self> {
        let random = || {
            let mut bytes = [0; 16];
            getrandom::fill(&mut bytes)?;
            anyhow::Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
        };
        Ok(Self {
            token: random()?,
            cookie: random()?,
        })
    }
}

fn is_secret(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

/// Another name may be a foreign site's that resolves to loopback. A tunnel may use any port.
fn own_host(headers: &HeaderMap) -> Option<Host> {
    let host = headers.typed_get::<Host>()?;
    let name = host.hostname().trim_matches(['[', ']']);
    let is_loopback = name.eq_ignore_ascii_case("localhost")
        || name.parse().is_ok_and(|it: IpAddr| it.is_loopback());
    let origin = format!("http://{host}");
    let is_same_origin = headers
        .get_all(header::ORIGIN)
        .iter()
        .all(|it| *it == origin);
    (is_loopback && is_same_origin).then_some(host)
}

pub async fn guard(State(secrets): State<Arc<Secrets>>, request: Request, next: Next) -> Response {
    let path = request.uri().path();
    // The files in the page's folder are named after their contents.
    let may_be_kept = !path.starts_with("/open/") && path.rfind('/') > Some(0);
    let mut response = match admit(&secrets, &request) {
        Ok(cookie) => (
            cookie.map(|it| [(header::SET_COOKIE, it)]),
            next.run(request).await,
        )
            .into_response(),
        Err(cause) => (StatusCode::FORBIDDEN, cause).into_response(),
    };
    let caching = match may_be_kept && !response.status().is_client_error() {
        true => "private, max-age=86400",
        false => "no-store",
    };
    for (name, value) in [
        ("cache-control", caching),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "no-referrer"),
        ("x-content-type-options", "nosniff"),
        ("x-frame-options", "DENY"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The cookie to set, if any, or why the request is refused.
fn admit(secrets: &Secrets, request: &Request) -> Result<Option<String>, &'static str> {
    let (headers, uri) = (request.headers(), request.uri());
    let host =
        own_host(headers).ok_or("kdscope answers only its own page, at a loopback address.\n")?;
    let name = format!("kdscope-{}", host.port().unwrap_or(80));
    let mut tokens =
        (uri.query().unwrap_or_default().split('&')).filter_map(|it| it.strip_prefix("token="));
    if ["/", DOOR].contains(&uri.path()) && tokens.any(|it| is_secret(it, &secrets.token)) {
        let value = &secrets.cookie;
        return Ok(Some(format!(
            "{name}={value}; Path=/; HttpOnly; SameSite=Strict"
        )));
    }
    let has_token = (headers.typed_get::<Authorization<Bearer>>())
        .is_some_and(|it| is_secret(it.token(), &secrets.token));
    let has_cookie = (headers.typed_get::<Cookie>()).is_some_and(|all| {
        all.iter()
            .any(|(own, it)| own == name && is_secret(it, &secrets.cookie))
    });
    let is_of_page = !uri.path().starts_with("/open/") && uri.path() != DOOR;
    match has_token || (has_cookie && is_of_page) {
        true => Ok(None),
        false => Err("Use the address that `kdscope open` printed, with its token.\n"),
    }
}
