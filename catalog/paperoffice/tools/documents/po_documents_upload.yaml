name: po_documents_upload
title:
  en: Upload a document
  bg: Качване на документ
  es: Subir un documento
  uk: Завантаження документа
description:
  en: Stores a file in a workspace as a new document.
  bg: Записва файл като нов документ в работно пространство.
  es: Guarda un archivo como documento nuevo en un espacio de trabajo.
  uk: Зберігає файл як новий документ у робочому просторі.
effect: write
input:
  required: [workspace_id, file]
  properties:
    workspace_id: {$ref: WorkspaceId}
    file: {$ref: File}
output:
  required: [document]
  properties:
    document: {$ref: Document}
errors: [WORKSPACE_ACCESS_DENIED, FILE_UNREADABLE, STORAGE_FULL]
examples:
  - title:
      en: Upload a note
      bg: Качване на бележка
      es: Subir una nota
      uk: Завантаження нотатки
    input:
      workspace_id: 1
      file: {name: note.txt, content: T3JkZXIgbW9yZSBwYXBlci4=}
    output:
      document: {id: 5, workspace_id: 1, name: note.txt, pages: 1}
