name: po_documents_upload
title: Upload a document
description: Stores a file in a workspace as a new document.
guards: [workspace]
input:
  required: [workspace_id, file]
  properties:
    file: {$ref: File}
output:
  required: [document]
  properties:
    document: {$ref: Document}
errors: [FILE_UNREADABLE, STORAGE_FULL]
examples:
  - title: Upload a note
    input:
      workspace_id: 1
      file: {name: note.txt, content: T3JkZXIgbW9yZSBwYXBlci4=}
    output:
      document: {id: 5, workspace_id: 1, name: note.txt, pages: 1}
