name: po_workspaces_list
title: List workspaces
description: Lists the workspaces that this account can use.
effect: read
credits: 0
paging: {max: 200}
output:
  required: [workspaces]
  properties:
    workspaces:
      type: array
      description: The workspaces, in the order of their ids.
      items:
        required: [id, name, documents]
        properties:
          id: {$ref: WorkspaceId}
          name:
            type: string
            description: The name of the workspace.
          documents:
            type: integer
            minimum: 0
            description: How many documents it holds outside the trash.
examples:
  - title: All workspaces
    input: {}
    output:
      workspaces:
        - {id: 1, name: Accounting, documents: 2}
        - {id: 2, name: Legal, documents: 1}
      has_more: false
