name: answer
description: Gives the answer that is asked for.
effect: read
concurrency: 2
queue: 1500ms
timeout: 90s
rate: [50/second, 600/minute]
credits: {base: 1, each: 2, per: page, max: 101}
constants:
  link_lifetime: {value: 10m, text: "The link expires after {value}."}
input:
  required: [with]
  properties:
    with:
      enum: [unset, nan, own_infinity, huge, past_bound, closed, shared_error, missing, io, boxed, anyhow, argument]
output:
  required: [next]
  properties:
    next: {type: [string, "null"]}
    note: {type: string}
    score: {type: [number, "null"], minimum: 0, maximum: 1}
    weights: {type: array, items: {type: [number, "null"], x-rust-type: f32}}
    total: {type: integer}
errors: [CLOSED, MISSING]
