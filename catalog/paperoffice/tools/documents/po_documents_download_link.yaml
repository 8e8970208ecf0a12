name: po_documents_download_link
title: Get a download link
description: Makes a link to a document's file. Anyone who has the link can download the file without signing in.
effect: read
constants:
  link_lifetime:
    value: 10m
    text: The link expires after {value}.
input:
  required: [document_id]
  properties:
    document_id: {$ref: DocumentId}
output:
  required: [download_url, expires_at]
  properties:
    download_url:
      type: string
      format: uri
      description: The address of the file.
    expires_at:
      type: string
      format: date-time
      description: When the link stops working.
errors: [DOCUMENT_NOT_FOUND]
examples:
  - title: A link to an invoice
    input: {document_id: 1}
    output:
      download_url: http://127.0.0.1:8700/paperoffice/files/MjAyNy0wMy0wMVQxMjoxMDowMFogMSBhY21l.Df952ERAq_CD81_pC-mSpvtK_Xm_GY9Bm-lVUcsHGj4
      expires_at: "2027-03-01T12:10:00Z"
