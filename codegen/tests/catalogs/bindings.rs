//! Each kind of fault in `http` or `backend` gives one diagnostic, at the text at fault, with its fix.

use toolcat_codegen::internal::load_texts;
use toolcat_spec::Binding;

use crate::{HEAD, assert_one, load_one};

const INPUT: &str = "input: {required: [id], properties: {id: {type: integer}, note: {type: string}}}";

#[test]
fn faults_in_a_request_line() {
    for (line, id, help) in [
        ("/books", "invalid-value", "`GET /books/{id}`"),
        ("DELTE /books", "invalid-value", "did you mean `DELETE`?"),
        ("GET books", "invalid-path", "`GET /books/{id}`"),
        ("GET https://example.com/books", "invalid-path", "environment"),
        ("GET /books?all=x{id}", "invalid-path", "`?name={argument}`"),
        ("GET /books/{id", "invalid-path", "`{id}`"),
        ("GET /books/%2e./x", "invalid-path", "serves"),
        ("GET /books/:id", "invalid-path", "`{name}`"),
        ("GET /books/{notes}", "unknown-argument", "did you mean `note`?"),
        ("GET /books/{note}", "conflict", "`required`"),
    ] {
        assert_one(load_one("", &format!("{INPUT}\nhttp: {line}")), id, line, help);
    }
}

#[test]
fn faults_in_the_long_form() {
    let catalog =
        "backend: {auth: {header: X-Key}}\nerrors: {GONE: {message: Gone.}, LOST: {message: Lost.}}";
    for (keys, id, text, help) in [
        ("querry: [note]", "unknown-key", "querry", "did you mean `query`?"),
        ("query: [notes]", "unknown-argument", "notes", "did you mean `note`?"),
        ("query: {n: {argument: note, value: 1}}", "conflict", "1", "remove one"),
        ("query: {note: {style: matrix}}", "invalid-value", "matrix", "one of them"),
        ("query: {note: {filename: id}}", "conflict", "filename", "multipart"),
        ("path: {book: id}", "placeholder", "book", "add it to the path"),
        ("headers: {Host: note}", "invalid-header", "Host", "remove it"),
        ("headers: {toolcat_account: note}", "invalid-header", "toolcat_account", "remove it"),
        ("headers: {x-key: note}", "conflict", "x-key", "environment"),
        ("headers: {a b: note}", "invalid-name", "a b", "letters"),
        ("body: jsno", "invalid-value", "jsno", "did you mean `json`?"),
        ("body: text", "missing-key", "text", "`body: {format"),
        ("body: {format: text, argument: id}", "conflict", "id", "type"),
        ("body: {argument: id, fields: [note]}", "conflict", "fields", "remove one"),
        ("body: {type: json}", "invalid-value", "json", "`application/json`"),
        ("body: {fields: {note: {value: 1}}}", "conflict", "POST /books", "place of its own"),
        ("result: books", "unknown-property", "books", "`output`"),
        ("backend: billing", "unknown-reference", "billing", "`backends`"),
        ("errors: {200: GONE}", "invalid-value", "200", "`4XX`"),
        ("errors: {404: GONNE}", "unknown-reference", "GONNE", "did you mean `GONE`?"),
        ("errors: {404: {error: GONE, details: {why: /a}}}", "unknown-reference", "why", "`details`"),
        ("errors: {429: QUOTA_EXCEEDED}", "placeholder", "QUOTA_EXCEEDED", "another error"),
        ("errors: {400: GONE}\nerrors: [LOST]", "conflict", "LOST", "another status"),
    ] {
        let tool = format!("{INPUT}\nhttp:\n  request: POST /books\n  {keys}");
        assert_one(load_one(catalog, &tool), id, text, help);
    }
}

#[test]
fn faults_in_a_back_end() {
    for (catalog, id, text, help) in [
        ("backend: {url: x}", "unknown-key", "url", "`env`"),
        ("backend: {auth: token}", "invalid-value", "token", "environment"),
        ("backend: {max_response: 1.5MB}", "invalid-value", "1.5MB", "whole number"),
        ("backend: {env: A-B}", "invalid-name", "A-B", "letter"),
        ("backends: {b: {env: LIBRARY_BACKEND}}", "conflict", "b", "`env`"),
    ] {
        assert_one(load_one(catalog, "http: GET /books"), id, text, help);
    }
}

#[test]
fn an_error_has_the_status_that_another_manifest_gives_it_whichever_is_read_first() {
    let catalog = format!("{HEAD}errors: {{SLOW: {{message: Slow.}}, BAD: {{message: Bad.}}}}");
    let bound = "{name: bound, description: a, errors: [SLOW], http: {request: GET /a, errors: {400: BAD}}}";
    for path in ["tools/a.yaml", "tools/z.yaml"] {
        let other = (path, "{name: other, description: b, timeout_error: SLOW}");
        let catalog =
            load_texts(&[("catalog.yaml", &*catalog), ("tools/n.yaml", bound), other]).unwrap().catalog;
        let Binding::Http(binding) = &catalog.tools[0].binding else { panic!("it is not bound") };
        let rules = binding.errors.iter().map(|rule| (rule.statuses.0, &*catalog.error(rule.error).code));
        assert_eq!(rules.collect::<Vec<_>>(), [(400, "BAD"), (504, "SLOW")], "{path}");
    }
}
