//! Changes to the catalog's errors.

use std::collections::HashMap;

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::model::public::Public;
use toolcat_codegen::internal::model::{Catalog, ErrorDef, Keyword, Schema};
use toolcat_codegen::internal::schema::{Direction, enforced};
use toolcat_spec::{Builtin, ErrorId};

use super::change::{Log, Pair, Subject, Value};
use super::schema;

pub fn compare<'a>(log: &mut Log<'a>, catalogs: Pair<&'a Catalog>) {
    let public = catalogs.map(|catalog| Public::of(catalog).errors);
    let new_ids: HashMap<_, _> =
        catalogs.new.errors.iter().zip(0..).map(|(e, at)| (&e.code, ErrorId(at))).collect();
    for (at, old) in catalogs.old.errors.iter().enumerate() {
        let was_public = public.old.contains(&ErrorId(at));
        if let Some(id) = new_ids.get(&old.code) {
            log.about(Subject::Error(&old.code), !was_public || !public.new.contains(id));
            compare_error(log, catalogs, Pair { old, new: catalogs.new.error(*id) });
            continue;
        }
        log.about(Subject::Service, !was_public);
        if at < Builtin::ALL.len() {
            let codes = Pair { old, new: &catalogs.new.errors[at] }.map(|error| Value::code(&error.code));
            log.breaking("code-replaced").between(codes);
        } else {
            log.breaking("error-removed").with_code("code", &old.code);
        }
    }
    for at in 0..Builtin::ALL.len() {
        log.about(Subject::Service, !public.old.contains(&ErrorId(at)));
        log.error_code(catalogs.new, catalogs.map(|catalog| &*catalog.errors[at].code));
    }
}

fn compare_error(log: &mut Log<'_>, catalogs: Pair<&Catalog>, error: Pair<&ErrorDef>) {
    log.setting("http_status", error.map(|error| Some(error.http_status)), true);
    log.setting("retryable", error.map(|error| Some(error.retryable)), true);
    log.setting("retry_safe", error.map(|error| error.retry_safe), true);
    log.setting("extends", error.map(|error| error.builtin.map(Builtin::code)), error.old.builtin.is_some());
    let objects = error.map(object_with_details);
    let written = catalogs.zip(objects.as_ref());
    let enforced = written.map(|(catalog, schema)| enforced(catalog, schema, Direction::Output));
    schema::compare(log, Direction::Output, written, enforced);
}

/// The part of the error object that a handler supplies.
fn object_with_details(error: &ErrorDef) -> Schema {
    let object = |properties: Vec<(String, Schema)>| {
        let required = Keyword::Value(Json::array(properties.iter().map(|(name, _)| name.as_str())));
        let keywords = vec![("required".into(), required), ("properties".into(), Keyword::Map(properties))];
        Schema { keywords, ..Schema::default() }
    };
    object(vec![("details".into(), object(error.details.clone()))])
}
