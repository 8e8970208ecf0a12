//! The parts of the model that nested keys set.
//!
//! `service` and `tools` match on the keys at the root of a file. A key further down shows as a field of one
//! of these types, and no pattern here has `..`. So a new field does not compile until someone has decided
//! how `diff` compares it. A field with a comment is one that no caller can notice.

use toolcat_codegen::internal::model::{Content, ErrorDef, Guard, Notice, Question, RustOptions};
use toolcat_spec::http::{BackendSpec, HttpBinding};
use toolcat_spec::{
    Concurrency, ConcurrencyCap, Cost, Endpoint, Idempotency, Job, Lane, Paging, Plan, Quota, SharedLimit,
};

// Compared in `limits`.
const _: fn(Concurrency) = |Concurrency { lane: _, queue: _, backoff: _, error: _ }| {};
const _: fn(ConcurrencyCap) = |ConcurrencyCap { max: _, per: _, backoff: _, error: _ }| {};
const _: fn(Lane) = |Lane { name: _, shared: _, max: _, per: _ }| {};
const _: fn(SharedLimit) = |SharedLimit { name: _, groups: _, tags: _, concurrency: _, rates: _ }| {};
const _: fn(Cost) = |Cost { base: _, each: _, max: _, reserve: _ }| {};
const _: fn(Idempotency) = |Idempotency { argument: _, is_added: _, keep: _ }| {};
const _: fn(Job) = |Job { wait: _, keep: _, most_running: _, most_kept: _ }| {};

// Compared in `contents` and `questions`.
const _: fn(Content) = |Content { uri: _, mime_type: _, body: _, completed: _, meta: _ }| {};
const _: fn(Question) = |Question { name: _, message: _, url: _, form: _, is_optional: _ }| {};

// `max` and `depth` are compared in `limits`, and the rest as part of the schemas.
const _: fn(Paging) = |paging| {
    let Paging {
        by: _,
        position_argument: _,
        size_argument: _,
        more_field: _,
        min: _,
        max: _,
        default: _,
        depth: _,
    } = paging;
};

// Compared in `service`.
const _: fn(Quota) = |Quota { name: _, resets: _, error: _ }| {};
const _: fn(RustOptions) = |options| {
    let RustOptions {
        formats: _,
        integers_are_i64: _,
        numbers_are_f64: _,
        derives: _, // for the service's own code
    } = options;
};
const _: fn(Endpoint) = |endpoint| {
    let Endpoint { name: _, path: _, language: _, tools: _, others: _, discovery: _, hides_outputs: _ } =
        endpoint;
};
const _: fn(Plan) = |plan| {
    let Plan {
        name: _,
        aliases: _,
        rates: _,
        rates_without_credits: _,
        quotas: _,
        starting_credits: _,
        monthly_credits: _,
    } = plan;
};
const _: fn(BackendSpec) = |backend| {
    let BackendSpec {
        name: _,
        token: _,
        strict: _,
        reasons: _,
        max_response: _,
        // Between the server and its back end.
        env: _,
        auth: _,
        prefix: _,
        headers: _,
        query: _,
        identity: _,
        reservations: _,
    } = backend;
};

// Compared in `errors`, and in `tools` for the tools that have them.
const _: fn(Guard) = |Guard { name: _, span: _, description: _, input: _, errors: _ }| {};
const _: fn(Notice) = |notice| {
    let Notice {
        code: _,
        // Texts for people.
        message: _,
        url: _,
    } = notice;
};
const _: fn(ErrorDef) = |error| {
    let ErrorDef {
        code: _,
        builtin: _,
        http_status: _,
        retryable: _,
        retry_safe: _,
        details: _,
        // Texts for people.
        description: _,
        message: _,
        hint: _,
    } = error;
};
const _: fn(HttpBinding) = |binding| {
    let HttpBinding {
        errors: _,
        // Between the server and its back end.
        backend: _,
        method: _,
        path: _,
        query: _,
        headers: _,
        body: _,
        defaults: _,
        result: _,
        more_field: _,
        trims: _,
    } = binding;
};
