//! The routes beside MCP: a REST route that is billed like a tool, and the downloads.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Json, Router};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use toolcat::http::{Access, Work};
use toolcat::{Caller, Map, Server};

use super::App;
use super::catalog::po_extraction_text;
use super::catalog::types::DocumentId;
use crate::BoxError;

type Rejection = (StatusCode, &'static str);

const NOT_FOUND: Rejection = (StatusCode::NOT_FOUND, "There is no such document.\n");

pub fn new(app: App, server: &Server, access: Access) -> Result<Router, BoxError> {
    let as_extraction = server.limiter().tool_route(po_extraction_text::NAME)?.layer(access, |_| Map::new());
    let routes = Router::new()
        .route("/api/documents/{id}/text", get(text).route_layer(as_extraction))
        .route("/files/{link}", get(download));
    Ok(routes.with_state(app))
}

/// The layer has checked the token and the limits. It bills the pages that `Work` reports.
async fn text(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<DocumentId>,
) -> Result<impl IntoResponse, Rejection> {
    let pages = app.storage.text(&caller.account, id, |_, _| {}).await.map_err(|_| NOT_FOUND)?;
    Ok((Extension(Work(pages.len() as u64)), Json(po_extraction_text::Output { pages })))
}

async fn download(State(app): State<App>, Path(link): Path<String>) -> Result<impl IntoResponse, Rejection> {
    let link = app.signer.verify(&link).ok_or(NOT_FOUND)?;
    if link.expires_at <= app.now() {
        return Err((StatusCode::GONE, "This link has expired.\n"));
    }
    let office = app.storage.open(&link.account).await;
    let file = &office.document(link.document_id).map_err(|_| NOT_FOUND)?.file;
    let headers = [
        (CONTENT_TYPE, if file.is_pdf() { "application/pdf" } else { "text/plain; charset=utf-8" }),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-store"),
    ];
    let name = format!("attachment; filename*=UTF-8''{}", utf8_percent_encode(&file.name, NON_ALPHANUMERIC));
    Ok((headers, [(CONTENT_DISPOSITION, name)], file.bytes.clone()))
}
