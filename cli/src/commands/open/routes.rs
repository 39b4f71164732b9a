//! What the server answers. No path of a request ever becomes a path of the user's files.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use anyhow::Result;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::response::{Html, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::sync::watch::Receiver;
use tower_http::services::{ServeDir, ServeFile};

use super::access::{self, Secrets};
use super::browser::page_leading_to;
use super::watch::{Served, Version};

/// Starts to answer on a thread of its own.
pub fn serve(
    listener: TcpListener,
    page: &std::path::Path,
    secrets: Arc<Secrets>,
    served: Receiver<Served>,
) -> Result<()> {
    let door = Html(page_leading_to(&format!("/?token={}", secrets.token)));
    let router = Router::new()
        .route(access::DOOR, get(door))
        .route("/open/files", get(list))
        .route("/open/files/{id}/{version}", get(bytes))
        .with_state(served)
        .fallback_service(ServeDir::new(page))
        .layer(middleware::from_fn_with_state(secrets, access::guard));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // The page asks for many small ranges, and waits for each.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
    Ok(())
}

async fn list(State(served): State<Receiver<Served>>) -> Json<Value> {
    let served = served.borrow();
    let entry = |Version { id, number, file }: &Version| {
        json!({
            "name": file.name,
            "is_in_folder": file.is_in_folder,
            "size": file.stamp.size,
            "url": format!("open/files/{id}/{number}"),
        })
    };
    Json(
        json!({"revision": served.revision, "files": Value::from_iter(served.files.iter().map(entry))}),
    )
}

async fn bytes(
    State(served): State<Receiver<Served>>,
    Path((id, number)): Path<(usize, u64)>,
    request: Request,
) -> Result<Response, StatusCode> {
    let file = {
        let served = served.borrow();
        match served
            .files
            .iter()
            .find(|it| (it.id, it.number) == (id, number))
        {
            Some(version) => version.file.clone(),
            None if id < served.ids && number <= served.revision => return Err(StatusCode::GONE),
            None => return Err(StatusCode::NOT_FOUND),
        }
    };
    if !file.is_unchanged() {
        return Err(StatusCode::GONE);
    }
    // A file's name must not make a browser run it as one of the site's own.
    let mut service = ServeFile::new_with_mime(&file.path, &mime::APPLICATION_OCTET_STREAM);
    let response = service.try_call(request).await;
    // It is opened by its path, which may have been given to another file meanwhile.
    if !file.is_unchanged() {
        return Err(StatusCode::GONE);
    }
    let response = response.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    // An answer breaks off rather than mix two builds.
    let checked = move |chunk: Result<_, axum::Error>| match file.is_unchanged() {
        true => chunk.map_err(io::Error::other),
        false => Err(io::Error::other("the file changed")),
    };
    Ok(response.map(|body| Body::from_stream(Body::new(body).into_data_stream().map(checked))))
}
