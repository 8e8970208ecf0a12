# The kinds of value that keys have. The keys themselves are in `codegen/src/keys`.
#
# A kind, like the shape of a key, is a JSON Schema (draft 7) with three short forms:
#   `name`           is a kind of this file; `schema`, `rule` or `builtin`, which the code supplies; or, in
#                    capitals, a table of keys. Beside other keywords, write `$ref: name`.
#   `oneOrMany: S`   is an S, or a list of them.
#   `byName: S`      is a map from any name to an S.

string: {type: [string, number]}
strings: {oneOrMany: string}
text:
  type: [string, number, boolean, object]
  additionalProperties: {type: [string, number, boolean, "null"]}
  properties:
    en: {description: The text in English.}
    bg: {description: The text in Bulgarian.}
    es: {description: The text in Spanish.}
    uk: {description: The text in Ukrainian.}
file: {anyOf: [{type: string}, {type: object, additionalProperties: {type: string}}]}
language: {type: string, examples: [en, bg, es, uk]}
url: {type: string, pattern: '^https?://'}
count: {anyOf: [{type: integer, minimum: 0}, grouped_digits]}
positive: {anyOf: [{type: integer, minimum: 1}, grouped_digits]}
grouped_digits: {type: string, pattern: '^[0-9][0-9_]*$'}
per_plan: {anyOf: [positive, {type: object, additionalProperties: positive}]}
concurrency: {anyOf: [positive, {const: unlimited}, CONCURRENCY]}
price: {anyOf: [count, PRICE]}
duration: {anyOf: [{type: string, examples: [300ms, 15s, 2m]}, {const: 0}]}
rates: {oneOrMany: {type: string, examples: [5/second, 30/minute, 100/hour, 500/day]}}
scope: {enum: [session, token, account, server]}
effect: {enum: [read, write, destructive]}
code: {anyOf: [builtin, {type: string}]}
codes: {oneOrMany: code}
condition: {byName: {type: [string, number, boolean]}}
schemas: {byName: schema}
request_line: {type: string, examples: ['GET /books/{id}', POST /books]}
parameters: {anyOf: [strings, {type: object, additionalProperties: {anyOf: [string, PARAMETER]}}]}
statuses: {byName: {oneOrMany: {anyOf: [code, STATUS_RULE]}}}
fixed_values: {byName: {anyOf: [{type: [string, number, boolean]}, FIXED_VALUE]}}
exceptions: {oneOrMany: {anyOf: [rule, EXCEPTION]}}
