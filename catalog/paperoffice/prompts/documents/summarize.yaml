name: summarize
title: Summarize a document
description: Asks for a short summary of a stored document.
credits: 0
input:
  required: [document_id]
  properties:
    document_id: {$ref: DocumentId}
text: Read document {document_id} with {tool:po_extraction_text}. Summarize it in five sentences, and list its dates and amounts.
