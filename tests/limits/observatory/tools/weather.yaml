name: weather
description: Free, with no limits of its own.
effect: read
input: {type: object, additionalProperties: true}
