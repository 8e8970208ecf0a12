name: note
description: Keeps a note.
http: {request: PUT /note, body: {format: text, argument: text}}
input: {properties: {text: {type: string}}}
guards: [member]
aliases: [memo]
crate: notes
plans: [free]
idempotency: {key: request_id, keep: 1h}
without: [scopes, {tags: [paper]}]
