name: po_tasks_list
title: List tasks
description: Lists the open tasks, and who has claimed them.
effect: read
without: [errors]
output:
  required: [tasks]
  properties:
    tasks:
      type: array
      items: {$ref: Task}
      description: The open tasks, oldest first.
# Only open tasks are listed, and no tool adds one.
lint: {allow: [unbounded-result]}
examples:
  - title: All open tasks
    input: {}
    output:
      tasks:
        - {id: 1, title: Approve invoice 2041, document_id: 1}
        - {id: 2, title: Review the office lease, document_id: 3}
