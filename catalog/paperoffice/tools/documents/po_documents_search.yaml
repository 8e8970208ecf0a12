name: po_documents_search
title:
  en: Search documents
  bg: Търсене на документи
  es: Buscar documentos
  uk: Пошук документів
description:
  en: Finds the documents whose name or text contains every word of the query, in any letter case.
  bg: Намира документите, чието име или текст съдържа всички думи от заявката, без значение от малки и главни букви.
  es: Busca los documentos cuyo nombre o texto contiene todas las palabras de la consulta, sin distinguir mayúsculas de minúsculas.
  uk: Знаходить документи, назва чи текст яких містить усі слова запиту, без урахування регістру.
effect: read
paging: {max: 500}
input:
  required: [query]
  properties:
    query:
      type: string
      minLength: 1
      maxLength: 500
      description:
        en: The words to look for.
        bg: Думите за търсене.
        es: Las palabras que se buscan.
        uk: Слова для пошуку.
    workspace_id:
      $ref: WorkspaceId
      description:
        en: The workspace to search. Leave it out to search all of them.
        bg: Работното пространство, в което да се търси. Ако липсва, се търси във всички.
        es: El espacio de trabajo en el que buscar. Si se omite, se busca en todos.
        uk: Робочий простір для пошуку. Якщо його не вказано, пошук охоплює всі.
output:
  required: [documents]
  properties:
    documents:
      type: array
      items: {$ref: Document}
      description:
        en: The documents found, oldest first.
        bg: Намерените документи, от най-стария към най-новия.
        es: Los documentos encontrados, del más antiguo al más reciente.
        uk: Знайдені документи, від найстарішого до найновішого.
errors: [WORKSPACE_ACCESS_DENIED]
examples:
  - title:
      en: Find an invoice by what was bought
      bg: Намиране на фактура по закупената стока
      es: Buscar una factura por lo que se compró
      uk: Пошук рахунка за придбаним товаром
    input: {query: invoice toner, workspace_id: 1}
    output:
      documents: [{id: 2, workspace_id: 1, name: invoice-2042.pdf, pages: 1}]
      has_more: false
