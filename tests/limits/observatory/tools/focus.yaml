name: focus
description: Runs one call at a time in each MCP session.
effect: read
concurrency: 1
queue: 6s
input: {type: object, additionalProperties: true}
