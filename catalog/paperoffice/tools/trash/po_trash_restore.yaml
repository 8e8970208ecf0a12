name: po_trash_restore
title:
  en: Restore a document
  bg: Възстановяване на документ
  es: Restaurar un documento
  uk: Відновлення документа
description:
  en: Moves a document from the trash back to its workspace.
  bg: Връща документ от кошчето в работното му пространство.
  es: Devuelve un documento de la papelera a su espacio de trabajo.
  uk: Повертає документ із кошика до його робочого простору.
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
  - title:
      en: Restore a draft
      bg: Възстановяване на чернова
      es: Restaurar un borrador
      uk: Відновлення чернетки
    input: {document_id: 4}
    output:
      document: {id: 4, workspace_id: 2, name: lease-draft.txt, pages: 1}
