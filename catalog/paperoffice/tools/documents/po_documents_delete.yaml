name: po_documents_delete
title: Delete a document
description: Moves a document to the trash, from where it can be restored.
effect: destructive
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
  - title: Delete an invoice
    input: {document_id: 2}
    output:
      document: {id: 2, workspace_id: 1, name: invoice-2042.pdf, pages: 1}
