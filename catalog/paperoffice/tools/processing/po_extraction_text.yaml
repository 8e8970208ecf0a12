name: po_extraction_text
title: Extract text
description: Returns the text of a stored document or of a file, page by page. It reads a PDF's text layer and does no OCR, so a scanned page comes back empty.
effect: read
concurrency: 1
queue: 0s
credits:
  base: 1
  each: 2
  max: 41
  per: page
requires:
  - {any: [document_id, file], notice: FILE_UPLOAD_REQUIRED}
input:
  properties:
    document_id:
      $ref: DocumentId
      description: The stored document to read. Send this or `file`, not both.
    file: {$ref: File}
  not: {required: [document_id, file]}
output:
  required: [pages]
  properties:
    pages:
      type: array
      items: {type: string}
      description: The text of each page.
errors: [FILE_UNREADABLE]
# The text of one document is returned whole.
lint: {allow: [unbounded-result]}
examples:
  - title: Read a contract
    input: {document_id: 3}
    output:
      pages:
        - The office lease runs for three years.
        - The rent is due on the first day of each month.
