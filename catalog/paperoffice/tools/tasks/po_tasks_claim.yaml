name: po_tasks_claim
title:
  en: Claim a task
  bg: Поемане на задача
  es: Asumir una tarea
  uk: Взяття завдання в роботу
description:
  en: Locks a task for one assignee, so that nobody else works on it. Claiming it again renews the lock.
  bg: Заключва задача за един изпълнител, за да не работи никой друг по нея. Повторното поемане подновява заключването.
  es: Bloquea una tarea para un responsable, de modo que nadie más trabaje en ella. Al asumirla de nuevo se renueva el bloqueo.
  uk: Блокує завдання за одним виконавцем, щоб над ним не працював ніхто інший. Повторний виклик подовжує блокування.
effect: write
constants:
  lock_time:
    value: 15m
    text:
      en: A claimed task stays locked for {value}.
      bg: Поетата задача остава заключена за {value}.
      es: Una tarea asumida queda bloqueada durante {value}.
      uk: Узяте завдання блокується на {value:acc}.
input:
  required: [task_id, assignee]
  properties:
    task_id: {$ref: TaskId}
    assignee: {$ref: Assignee}
output:
  required: [task]
  properties:
    task: {$ref: Task}
errors: [TASK_NOT_FOUND, TASK_LOCKED]
examples:
  - title:
      en: Take on an approval
      bg: Поемане на одобрение
      es: Asumir una aprobación
      uk: Взяти в роботу погодження
    input: {task_id: 1, assignee: billing-agent}
    output:
      task:
        id: 1
        title: Approve invoice 2041
        document_id: 1
        assignee: billing-agent
        locked_until: "2027-03-01T12:15:00Z"
