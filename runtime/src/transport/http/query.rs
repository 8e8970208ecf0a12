//! The query by which a caller narrows an endpoint. It has the keys that an endpoint's manifest has.

use std::sync::Arc;

use http::StatusCode;
use toolcat_spec::Effect;

use super::response::Rejection;
use crate::mcp::Narrowing;
use crate::mcp::Protocol;
use crate::text::shorten;

/// A slip that would leave more tools than were meant is refused. One that leaves fewer selects nothing.
pub(super) fn narrowing(
    server: &Protocol,
    endpoint: usize,
    query: Option<&str>,
) -> Result<Option<Arc<Narrowing>>, Rejection> {
    let Some(query) = query.filter(|query| !query.is_empty()) else { return Ok(None) };
    let mut narrowing = Narrowing::default();
    for (key, value) in form_urlencoded::parse(query.as_bytes()) {
        let names = value.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
        match &*key {
            "tools" => narrowing.selection.get_or_insert_default().tools.extend(names),
            "groups" => narrowing.selection.get_or_insert_default().groups.extend(names),
            "tags" => narrowing.selection.get_or_insert_default().tags.extend(names),
            "exclude" => narrowing.excluded.extend(names),
            "effects" => {
                let effects = narrowing.effects.get_or_insert_default();
                for name in names {
                    let effect = effect(&name)?;
                    effects.extend((!effects.contains(&effect)).then_some(effect));
                }
            }
            other => {
                let known = "`tools`, `groups`, `tags`, `effects` and `exclude`";
                return Err(refuse(&format!("The URL has `{}`, but takes only {known}.", shorten(other))));
            }
        }
    }
    match narrowing.excluded.iter().find(|name| server.served_tool(endpoint, name).is_none()) {
        Some(name) => Err(refuse(&format!("The URL excludes `{}`, which is no tool here.", shorten(name)))),
        None => Ok(Some(Arc::new(narrowing))),
    }
}

fn effect(name: &str) -> Result<Effect, Rejection> {
    serde_json::from_value(name.into()).map_err(|_| {
        refuse(&format!("The URL has the effect `{}`. Use `read`, `write` or `destructive`.", shorten(name)))
    })
}

fn refuse(message: &str) -> Rejection {
    Rejection::new(StatusCode::BAD_REQUEST, message)
}
