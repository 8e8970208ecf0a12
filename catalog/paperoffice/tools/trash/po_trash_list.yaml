name: po_trash_list
title:
  en: List the trash
  bg: Съдържание на кошчето
  es: Ver la papelera
  uk: Вміст кошика
description:
  en: Lists the deleted documents of all workspaces.
  bg: Изброява изтритите документи от всички работни пространства.
  es: Enumera los documentos eliminados de todos los espacios de trabajo.
  uk: Показує видалені документи з усіх робочих просторів.
effect: read
paging: {by: cursor, min: 10, max: 200}
output:
  required: [documents]
  properties:
    documents:
      type: array
      items: {$ref: Document}
      description:
        en: The deleted documents, in the order of their ids.
        bg: Изтритите документи, подредени по идентификатор.
        es: Los documentos eliminados, ordenados por identificador.
        uk: Видалені документи, упорядковані за ідентифікатором.
examples:
  - title:
      en: The first page
      bg: Първата страница
      es: La primera página
      uk: Перша сторінка
    input: {page_size: 10}
    output:
      documents: [{id: 4, workspace_id: 2, name: lease-draft.txt, pages: 1}]
