name: note
description: Keeps a note.
http: {request: PUT /note, body: {format: text, argument: text}}
input: {properties: {text: {type: string}}}
guards: [member]
aliases: [memo]
plans: [free]
idempotency: {key: request_id, keep: 1h}
without: [scopes, {tags: [paper]}]
job: {wait: 10s, keep: 1h}
confirm: {message: "Keep {text}?", otherwise: run}
ui:
  file: ui/note.html
  connect: https://library.example
  load: [https://library.example]
  frames: []
  permissions: [camera]
  border: true
  callers: [model]
