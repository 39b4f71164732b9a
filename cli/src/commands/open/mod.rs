//! `open`: the page on files of this machine, which follows them as they are rebuilt.

mod access;
mod browser;
mod files;
mod news;
mod routes;
mod watch;

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;

use access::Secrets;
use anyhow::{Context, Result, ensure};
use files::Root;
use watch::Watcher;

use super::Status;
use crate::args::{Open, Selection};
use crate::{Output, say};

/// `own_page` is the site that came with this build. It runs until it is interrupted.
pub fn run(
    arguments: &Open,
    selection: &Selection,
    own_page: Option<&Path>,
    out: &mut Output,
) -> Result<Status> {
    let page = (arguments.page.as_deref().or(own_page)).context(
        "this build has no page; install the wheel from `make wheel`, or give --page the dist/ of `make site`",
    )?;
    ensure!(
        page.join("index.html").is_file(),
        "{} has no index.html; `make site` builds the page in dist/",
        page.display()
    );
    let roots = Root::each(&arguments.inputs)?;
    let watcher = Watcher::new(roots.clone());
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, arguments.port))
        .with_context(|| format!("cannot listen on port {}", arguments.port))?;
    let address = listener.local_addr()?;
    let secrets = Arc::new(Secrets::new()?);
    routes::serve(listener, page, secrets.clone(), watcher.served())?;

    writeln!(out, "http://{address}/?token={}", secrets.token)?;
    out.flush()?;
    let port = address.port();
    say(format_args!(
        "from another computer, first run `ssh -L {port}:{address} THIS_HOST`; Ctrl-C stops"
    ));
    if !arguments.no_browser {
        browser::open(format!(
            "http://{address}{}?token={}",
            access::DOOR,
            secrets.token
        ));
    }

    let (sender, rebuilt) = mpsc::channel();
    thread::spawn(move || watcher.run(sender));
    news::tell(&roots, selection, rebuilt, out)?;
    Ok(Status::Fine)
}
