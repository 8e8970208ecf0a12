name: po_workspaces_list
title:
  en: List workspaces
  bg: Списък на работните пространства
  es: Listar espacios de trabajo
  uk: Список робочих просторів
description:
  en: Lists the workspaces that this account can use.
  bg: Изброява работните пространства, които този акаунт може да използва.
  es: Enumera los espacios de trabajo que puede usar esta cuenta.
  uk: Показує робочі простори, доступні цьому обліковому запису.
effect: read
credits: 0
paging: {max: 200}
output:
  required: [workspaces]
  properties:
    workspaces:
      type: array
      description:
        en: The workspaces, in the order of their ids.
        bg: Работните пространства, подредени по идентификатор.
        es: Los espacios de trabajo, ordenados por identificador.
        uk: Робочі простори, упорядковані за ідентифікатором.
      items:
        required: [id, name, documents]
        properties:
          id: {$ref: WorkspaceId}
          name:
            type: string
            description:
              en: The name of the workspace.
              bg: Името на работното пространство.
              es: Nombre del espacio de trabajo.
              uk: Назва робочого простору.
          documents:
            type: integer
            minimum: 0
            description:
              en: How many documents it holds outside the trash.
              bg: Колко документа съдържа извън кошчето.
              es: Cuántos documentos contiene fuera de la papelera.
              uk: Скільки документів він містить поза кошиком.
examples:
  - title:
      en: All workspaces
      bg: Всички работни пространства
      es: Todos los espacios de trabajo
      uk: Усі робочі простори
    input: {}
    output:
      workspaces:
        - {id: 1, name: Accounting, documents: 2}
        - {id: 2, name: Legal, documents: 1}
      has_more: false
