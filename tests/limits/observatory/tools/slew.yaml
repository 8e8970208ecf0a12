name: slew
description: A priced write that takes turns with another tool.
effect: write
credits: 3
spends: [exposures]
concurrency: {max: 1, per: account, lane: mount}
queue: 6s
backoff: 450ms
input: {type: object, additionalProperties: true}
