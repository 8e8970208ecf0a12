name: po_extraction_text
title:
  en: Extract text
  bg: Извличане на текст
  es: Extraer texto
  uk: Видобування тексту
description:
  en: Returns the text of a stored document or of a file, page by page. It reads a PDF's text layer and does no OCR, so a scanned page comes back empty.
  bg: Връща текста на съхранен документ или на файл, страница по страница. Чете текстовия слой на PDF файла без OCR, затова сканираните страници се връщат празни.
  es: Devuelve el texto de un documento guardado o de un archivo, página a página. Lee la capa de texto del PDF y no hace OCR, así que una página escaneada sale vacía.
  uk: Повертає текст збереженого документа або файлу посторінково. Читає текстовий шар PDF без OCR, тому відскановані сторінки повертаються порожніми.
effect: read
concurrency: 1
queue: 0s
credits:
  base: 1
  each: 2
  max: 41
  per:
    en: page
    bg: страница
    es: página
    uk: сторінку
requires:
  - {any: [document_id, file], notice: FILE_UPLOAD_REQUIRED}
input:
  properties:
    document_id:
      $ref: DocumentId
      description:
        en: The stored document to read. Send this or `file`, not both.
        bg: Съхраненият документ за прочитане. Изпратете или него, или `file`.
        es: El documento guardado que se va a leer. Envía este argumento o `file`, no ambos.
        uk: Збережений документ, який потрібно прочитати. Надішліть або цей аргумент, або `file`.
    file: {$ref: File}
  not: {required: [document_id, file]}
output:
  required: [pages]
  properties:
    pages:
      type: array
      items: {type: string}
      description:
        en: The text of each page.
        bg: Текстът на всяка страница.
        es: El texto de cada página.
        uk: Текст кожної сторінки.
errors: [DOCUMENT_NOT_FOUND, FILE_UNREADABLE]
examples:
  - title:
      en: Read a contract
      bg: Прочитане на договор
      es: Leer un contrato
      uk: Читання договору
    input: {document_id: 3}
    output:
      pages:
        - The office lease runs for three years.
        - The rent is due on the first day of each month.
