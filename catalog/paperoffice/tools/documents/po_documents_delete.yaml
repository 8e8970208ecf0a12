name: po_documents_delete
title:
  en: Delete a document
  bg: Изтриване на документ
  es: Eliminar un documento
  uk: Видалення документа
description:
  en: Moves a document to the trash, from where it can be restored.
  bg: Премества документ в кошчето, откъдето може да бъде възстановен.
  es: Mueve un documento a la papelera, desde donde se puede restaurar.
  uk: Переміщує документ у кошик, звідки його можна відновити.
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
  - title:
      en: Delete an invoice
      bg: Изтриване на фактура
      es: Eliminar una factura
      uk: Видалення рахунка
    input: {document_id: 2}
    output:
      document: {id: 2, workspace_id: 1, name: invoice-2042.pdf, pages: 1}
