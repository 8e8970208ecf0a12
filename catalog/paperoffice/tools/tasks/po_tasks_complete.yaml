name: po_tasks_complete
title:
  en: Complete a task
  bg: Завършване на задача
  es: Completar una tarea
  uk: Завершення завдання
description:
  en: Closes a task, unless someone else has claimed it.
  bg: Затваря задача, освен ако не е поета от друг.
  es: Cierra una tarea, salvo que la haya asumido otra persona o agente.
  uk: Закриває завдання, якщо його не взяв хтось інший.
effect: write
annotations: {idempotentHint: true}
input:
  required: [task_id, assignee]
  properties:
    task_id: {$ref: TaskId}
    assignee: {$ref: Assignee}
output:
  required: [open_tasks]
  properties:
    open_tasks:
      type: integer
      minimum: 0
      description:
        en: How many tasks are still open.
        bg: Колко задачи остават отворени.
        es: Cuántas tareas siguen pendientes.
        uk: Скільки завдань залишаються відкритими.
errors: [TASK_NOT_FOUND, TASK_LOCKED]
examples:
  - title:
      en: Finish an approval
      bg: Приключване на одобрение
      es: Terminar una aprobación
      uk: Завершити погодження
    input: {task_id: 1, assignee: billing-agent}
    output: {open_tasks: 1}
