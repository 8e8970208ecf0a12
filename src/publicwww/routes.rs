//! The search as a plain HTTP route, on the same rate and quotas as the tool.

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::routing::get;
use axum::{Extension, Json, Router};
use toolcat::http::{Access, Arguments};
use toolcat::{Map, Server, Value};

use super::catalog::search;
use super::index::Index;
use crate::BoxError;

pub fn new(index: Index, server: &Server, access: Access) -> Result<Router, BoxError> {
    let as_tool = server.tool_layer(search::NAME, access, query_string)?;
    Ok(Router::new().route("/api/search", get(find).route_layer(as_tool)).with_state(index))
}

fn query_string(request: &Parts) -> Map<String, Value> {
    Query::try_from_uri(&request.uri).map(|Query(arguments)| arguments).unwrap_or_default()
}

/// The layer has checked the token, the arguments and the limits.
async fn find(
    State(index): State<Index>,
    Extension(Arguments(arguments)): Extension<Arguments>,
) -> Result<Json<search::Output>, StatusCode> {
    let input = serde_json::from_value(arguments).map_err(|_| StatusCode::BAD_REQUEST)?;
    Ok(Json(index.search(input).await))
}
