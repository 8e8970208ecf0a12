name: po_pdf_merge
title:
  en: Merge PDFs
  bg: Обединяване на PDF файлове
  es: Unir archivos PDF
  uk: Об’єднання PDF-файлів
description:
  en: Joins the pages of stored PDFs into a new document, in the workspace of the first. The originals stay as they are.
  bg: Обединява страниците на съхранени PDF файлове в нов документ в работното пространство на първия. Оригиналите не се променят.
  es: Une las páginas de varios PDF guardados en un documento nuevo, en el espacio de trabajo del primero. Los originales no cambian.
  uk: Об’єднує сторінки збережених PDF-файлів у новий документ у робочому просторі першого з них. Оригінали не змінюються.
effect: write
requires:
  - {any: [document_ids], notice: FILE_UPLOAD_REQUIRED}
input:
  properties:
    document_ids:
      type: array
      minItems: 2
      items: {$ref: DocumentId}
      description:
        en: The PDFs to join, in order.
        bg: PDF файловете за обединяване в желания ред.
        es: Los PDF que se van a unir, en orden.
        uk: PDF-файли для об’єднання в потрібному порядку.
    name:
      $ref: FileName
      default: merged.pdf
      description:
        en: The name of the new document.
        bg: Името на новия документ.
        es: Nombre del documento nuevo.
        uk: Назва нового документа.
output:
  required: [document]
  properties:
    document: {$ref: Document}
errors: [DOCUMENT_NOT_FOUND, NOT_A_PDF, STORAGE_FULL]
examples:
  - title:
      en: Join two invoices
      bg: Обединяване на две фактури
      es: Unir dos facturas
      uk: Об’єднання двох рахунків
    input: {document_ids: [1, 2], name: invoices.pdf}
    output:
      document: {id: 5, workspace_id: 1, name: invoices.pdf, pages: 2}
