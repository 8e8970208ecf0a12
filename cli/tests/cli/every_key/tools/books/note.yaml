name: note
description: Keeps a note.
http: {request: PUT /note, body: {format: text, argument: text}}
input: {properties: {text: {type: string}}}
guards: [member]
aliases: [memo]
crate: notes
without: [scopes, {tags: [paper]}]
