# This catalog uses every key, for the tests of the editor schema.
format: 1
name: library
include: [more.yaml]
title: Library
description: {en: Lends books., bg: Дава книги назаем.}
instructions: Search first.
version: 1.10
url: https://library.example
languages: [en, bg]
translations: fallback
arguments: strict
defaults:
  concurrency: {max: 4, per: session, lane: desk, error: SESSION_BUSY}
  queue: 0
  backoff: 1s
  timeout: 90s
  credits: {base: 1, each: 2, per: page, max: 1_000}
  scopes: books:read
  max_result: unlimited
  crate: library
host_arguments: [run_id]
scopes:
  books:write: {includes: [books:read]}
limits:
  - {per: token, concurrent: 24, backoff: 1s, error: ACCOUNT_BUSY}
  - {per: server, rate: 100/second, groups: books, tags: [shelf]}
quotas:
  searches: {resets: daily, title: Searches, error: QUOTA_EXCEEDED}
plans:
  free:
    title: Free
    aliases: [trial]
    rate: [5/second, 30/minute]
    rate_per: token
    rate_without_credits: 1/second
    quotas: {searches: unlimited}
    credits: {starting: 10, monthly: 1000}
unpaid_rate: 10/minute
account_tool: account
jobs: {running: 4, kept: 100}
registry: {name: example.library/library, description: Lends books.}
errors:
  CLOSED:
    message: Shelf {shelf} is closed.
    hint: Choose another.
    description: The shelf is closed.
    http_status: 403
    retryable: false
    retry_safe: true
    details: {shelf: {type: integer}}
  EMPTY: {message: Say what to look for.}
  SLOW_DOWN: {replaces: RATE_LIMITED}
  TOO_SLOW: {extends: TIMEOUT}
code_case: upper
guards:
  member:
    description: Lets in the library's members.
    input: {type: object, required: [card], properties: {card: {type: string}}}
    errors: []
notices:
  UPLOAD: {message: "Send {inputs}.", url: "https://library.example/upload"}
types:
  Book:
    required: id
    properties: {id: {type: [integer, null]}}
groups:
  books: {title: Books, description: What is on the shelves., defaults: {tags: [paper]}}
endpoints:
  mcp:
  reading: {path: /read, language: bg, tools: "*", groups: books, tags: [shelf], effects: read, exclude: [account], discovery: true, output_schemas: false}
rust:
  formats: {uuid: uuid::Uuid}
  integer: i64
  number: exact
  derive: [Eq]
site:
  url: https://library.example/docs
  logo: logo.svg
  logo_dark: logo.svg
  try_it: true
  accent: "#4f46e5"
  accent_dark: "#a5b4fc"
  access: [token, oauth]
  token_url: https://library.example/tokens
  shared_limits: true
  guides: [start]
lint:
  allow: [missing-translation, {rule: unused-type, for: Book}]
  max_tools: 40
  max_list_bytes: 50000
x-anchors: anything
backend:
  env: LIBRARY_API
  auth: {header: X-Api-Key, prefix: Key, from_header: X-Library-Key}
  headers: {X-App: {env: LIBRARY_APP}}
  query: {v: 2}
  reasons: true
  responses: strict
  identity: true
  reservations: true
  max_response: 1MiB
  errors: {403: CLOSED}
backends:
  scans: {auth: {query: key}}
  loans: {auth: {scheme: bearer, oauth: token_exchange, scope: [a], audience: b, resource: c, client_auth: body}}
