name: po_tasks_claim
title: Claim a task
description: Locks a task for one assignee, so that nobody else works on it. Claiming it again renews the lock.
constants:
  lock_time:
    value: 15m
    text: A claimed task stays locked for {value}.
input:
  required: [task_id, assignee]
  properties:
    task_id: {$ref: TaskId}
    assignee: {$ref: Assignee}
output:
  required: [task]
  properties:
    task: {$ref: Task}
examples:
  - title: Take on an approval
    input: {task_id: 1, assignee: billing-agent}
    output:
      task:
        id: 1
        title: Approve invoice 2041
        document_id: 1
        assignee: billing-agent
        locked_until: "2027-03-01T12:15:00Z"
