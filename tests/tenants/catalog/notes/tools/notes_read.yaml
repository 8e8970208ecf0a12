name: notes_read
description: {en: Reads a workspace's note., uk: Читає нотатку простору.}
effect: read
guards: [workspace]
rate: 2/hour
credits: 1
output:
  required: [text]
  properties:
    text: {type: string}
