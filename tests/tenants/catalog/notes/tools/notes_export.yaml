name: notes_export
description: {en: Exports notes as a PDF., uk: Експортує нотатки в PDF.}
effect: read
max_result: 4000
input:
  required: [bytes]
  properties:
    bytes: {type: integer, minimum: 0}
output:
  required: [pages]
  properties:
    pages: {type: integer, minimum: 0}
errors: [NO_NOTE]
