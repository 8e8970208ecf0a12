name: po_trash_restore
title: Restore a document
description: Moves a document from the trash back to its workspace.
effect: write
annotations: {idempotentHint: true}
input:
  required: [document_id]
  properties:
    document_id: {$ref: DocumentId}
output:
  required: [document]
  properties:
    document: {$ref: Document}
errors: [DOCUMENT_NOT_FOUND]
examples:
  - title: Restore a draft
    input: {document_id: 4}
    output:
      document: {id: 4, workspace_id: 2, name: lease-draft.txt, pages: 1}
