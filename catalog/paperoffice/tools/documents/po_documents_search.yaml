name: po_documents_search
title: Search documents
description: Finds the documents whose name or text contains every word of the query, in any letter case.
effect: read
paging: {max: 500}
guards: [workspace]
input:
  required: [query]
  properties:
    query:
      type: string
      minLength: 1
      maxLength: 500
      description: The words to look for.
    workspace_id:
      $ref: WorkspaceId
      description: The workspace to search. Leave it out to search all of them.
output:
  required: [documents]
  properties:
    documents:
      type: array
      items: {$ref: Document}
      description: The documents found, oldest first.
examples:
  - title: Find an invoice by what was bought
    input: {query: invoice toner, workspace_id: 1}
    output:
      documents: [{id: 2, workspace_id: 1, name: invoice-2042.pdf, pages: 1}]
      has_more: false
