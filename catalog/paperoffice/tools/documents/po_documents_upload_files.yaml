name: po_documents_upload_files
title:
  en: Upload attached files
  bg: Качване на прикачени файлове
  es: Subir archivos adjuntos
  uk: Завантаження вкладених файлів
description:
  en: Stores the files that are attached to a chat in a workspace. Either all of them are stored, or none.
  bg: Записва в работно пространство файловете, прикачени към разговор. Записват се или всички, или нито един.
  es: Guarda en un espacio de trabajo los archivos adjuntos a un chat. Se guardan todos o ninguno.
  uk: Зберігає в робочому просторі файли, вкладені в чат. Зберігаються або всі, або жоден.
effect: write
endpoints: [chatgpt]
input:
  required: [workspace_id, files]
  properties:
    workspace_id: {$ref: WorkspaceId}
    files:
      type: array
      minItems: 1
      maxItems: 10
      items: {$ref: File}
      description:
        en: The files to store.
        bg: Файловете за записване.
        es: Los archivos que se van a guardar.
        uk: Файли, які потрібно зберегти.
output:
  required: [documents]
  properties:
    documents:
      type: array
      items: {$ref: Document}
      description:
        en: The new documents, in the order of the files.
        bg: Новите документи в реда на файловете.
        es: Los documentos nuevos, en el orden de los archivos.
        uk: Нові документи в тому ж порядку, що й файли.
errors: [WORKSPACE_ACCESS_DENIED, FILE_UNREADABLE, STORAGE_FULL]
examples:
  - title:
      en: Upload two notes
      bg: Качване на две бележки
      es: Subir dos notas
      uk: Завантаження двох нотаток
    input:
      workspace_id: 1
      files:
        - {name: paper.txt, content: T3JkZXIgbW9yZSBwYXBlci4=}
        - {name: rent.txt, content: UGF5IHRoZSByZW50Lg==}
    output:
      documents:
        - {id: 5, workspace_id: 1, name: paper.txt, pages: 1}
        - {id: 6, workspace_id: 1, name: rent.txt, pages: 1}
