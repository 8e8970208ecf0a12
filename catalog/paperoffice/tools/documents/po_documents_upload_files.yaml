name: po_documents_upload_files
title: Upload attached files
description: Stores the files that are attached to a chat in a workspace. Either all of them are stored, or none.
endpoints: [chatgpt]
guards: [workspace]
input:
  required: [workspace_id, files]
  properties:
    files:
      type: array
      minItems: 1
      maxItems: 10
      items: {$ref: File}
      description: The files to store.
output:
  required: [documents]
  properties:
    documents:
      type: array
      items: {$ref: Document}
      description: The new documents, in the order of the files.
errors: [FILE_UNREADABLE, STORAGE_FULL]
# There is one document for each of the files.
lint: {allow: [unbounded-result]}
examples:
  - title: Upload two notes
    input:
      workspace_id: 1
      files:
        - {name: paper.txt, content: T3JkZXIgbW9yZSBwYXBlci4=}
        - {name: rent.txt, content: UGF5IHRoZSByZW50Lg==}
    output:
      documents:
        - {id: 5, workspace_id: 1, name: paper.txt, pages: 1}
        - {id: 6, workspace_id: 1, name: rent.txt, pages: 1}
