name: po_pdf_merge
title: Merge PDFs
description: Joins the pages of stored PDFs into a new document, in the workspace of the first. The originals stay as they are.
effect: write
requires:
  - {any: [document_ids], notice: FILE_UPLOAD_REQUIRED}
input:
  properties:
    document_ids:
      type: array
      minItems: 2
      maxItems: 100
      items: {$ref: DocumentId}
      description: The PDFs to join, in order.
    name:
      $ref: FileName
      default: merged.pdf
      description: The name of the new document.
output:
  required: [document]
  properties:
    document: {$ref: Document}
errors: [NOT_A_PDF, STORAGE_FULL]
examples:
  - title: Join two invoices
    input: {document_ids: [1, 2], name: invoices.pdf}
    output:
      document: {id: 5, workspace_id: 1, name: invoices.pdf, pages: 2}
