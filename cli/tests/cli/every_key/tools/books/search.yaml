name: search
title: Search
description: Finds books.
effect: read
input:
  properties:
    query: {type: string, x-mcp-header: Query}
    deep: {type: boolean, default: false}
output:
  properties:
    books: {type: array, items: {$ref: Book}}
errors: CLOSED
examples:
  - {title: By title, input: {query: Quijote}, output: {books: [], has_more: false}}
status: available
deprecated: Use {tool:browse}.
visibility: public
endpoints: [mcp, reading]
tags: [shelf]
scopes: [books:read]
concurrency: {max: 1, per: account, lane: search, error: ACCOUNT_BUSY}
queue: 1s
backoff: 1s
timeout: 1m30s
timeout_error: TOO_SLOW
rate: 5/second
rate_per: token
credits: {base: 1, each: 2, per: {en: page, bg: страница}, max: 9, reserve: 1}
spends: [{quota: searches, when: {deep: true}}]
paging:
  max: {free: 100}
  min: 1
  default: 10
  by: page
  rename: {page: page, page_size: rows, has_more: has_more}
  depth: [{when: {deep: true}, max: 100}]
requires:
  - {any: [query], error: EMPTY}
  - {any: deep, notice: UPLOAD}
constants:
  lifetime: {value: 10m, text: "Results last {value}."}
annotations: {title: Search, readOnlyHint: true, idempotentHint: true, openWorldHint: false, own: 1}
icons: [{src: "https://library.example/icon.png", mimeType: image/png, sizes: [48x48], theme: dark}]
_meta: {library.example/shelf: 1}
schemas: implied
publish: portable
lint:
  allow: [{rule: undescribed-argument, for: [query, deep]}]
