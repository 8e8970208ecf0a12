name: survey
description: Has a price that depends on the work.
effect: read
credits: {base: 1, each: 2, per: field, max: 11}
spends: [exposures]
input: {type: object, additionalProperties: true}
