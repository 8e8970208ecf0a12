name: po_tasks_complete
title: Complete a task
description: Closes a task, unless someone else has claimed it.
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
      description: How many tasks are still open.
examples:
  - title: Finish an approval
    input: {task_id: 1, assignee: billing-agent}
    output: {open_tasks: 1}
