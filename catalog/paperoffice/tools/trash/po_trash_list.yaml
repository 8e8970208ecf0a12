name: po_trash_list
title: List the trash
description: Lists the deleted documents of all workspaces.
effect: read
paging: {by: cursor, min: 10, max: 200}
output:
  required: [documents]
  properties:
    documents:
      type: array
      items: {$ref: Document}
      description: The deleted documents, in the order of their ids.
examples:
  - title: The first page
    input: {page_size: 10}
    output:
      documents: [{id: 4, workspace_id: 2, name: lease-draft.txt, pages: 1}]
