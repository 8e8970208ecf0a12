name: po_documents_download_link
title:
  en: Get a download link
  bg: Връзка за изтегляне
  es: Obtener un enlace de descarga
  uk: Посилання на файл
description:
  en: Makes a link to a document's file. Anyone who has the link can download the file without signing in.
  bg: Създава връзка към файла на документ. Всеки, който има връзката, може да изтегли файла, без да влиза в акаунт.
  es: Crea un enlace al archivo de un documento. Quien tenga el enlace puede descargarlo sin iniciar sesión.
  uk: Створює посилання на файл документа. Кожен, хто має посилання, може отримати файл без входу в обліковий запис.
effect: read
constants:
  link_lifetime:
    value: 10m
    text:
      en: The link expires after {value}.
      bg: Връзката изтича след {value}.
      es: El enlace caduca al cabo de {value}.
      uk: Посилання перестає діяти через {value:acc}.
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
      description:
        en: The address of the file.
        bg: Адресът на файла.
        es: La dirección del archivo.
        uk: Адреса файлу.
    expires_at:
      type: string
      format: date-time
      description:
        en: When the link stops working.
        bg: Кога връзката спира да работи.
        es: Cuándo deja de funcionar el enlace.
        uk: Коли посилання перестає діяти.
errors: [DOCUMENT_NOT_FOUND]
examples:
  - title:
      en: A link to an invoice
      bg: Връзка към фактура
      es: Un enlace a una factura
      uk: Посилання на рахунок
    input: {document_id: 1}
    output:
      download_url: http://127.0.0.1:8700/paperoffice/files/q3Jx0mVd7TzKp1sYb8LwEg
      expires_at: "2027-03-01T12:10:00Z"
