name: po_tasks_list
title:
  en: List tasks
  bg: Списък на задачите
  es: Listar tareas
  uk: Список завдань
description:
  en: Lists the open tasks, and who has claimed them.
  bg: Изброява отворените задачи и кой ги е поел.
  es: Enumera las tareas pendientes y quién las ha asumido.
  uk: Показує відкриті завдання і тих, хто їх узяв.
effect: read
output:
  required: [tasks]
  properties:
    tasks:
      type: array
      items: {$ref: Task}
      description:
        en: The open tasks, oldest first.
        bg: Отворените задачи, от най-старата към най-новата.
        es: Las tareas pendientes, de la más antigua a la más reciente.
        uk: Відкриті завдання, від найстарішого до найновішого.
examples:
  - title:
      en: All open tasks
      bg: Всички отворени задачи
      es: Todas las tareas pendientes
      uk: Усі відкриті завдання
    input: {}
    output:
      tasks:
        - {id: 1, title: Approve invoice 2041, document_id: 1}
        - {id: 2, title: Review the office lease, document_id: 3}
