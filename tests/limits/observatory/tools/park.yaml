name: park
description: Shares a lane, and does not wait for it.
effect: write
concurrency: {max: 1, per: account, lane: mount}
queue: 0s
backoff: 250ms
input: {type: object, additionalProperties: true}
