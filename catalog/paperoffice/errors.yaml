notices:
  FILE_UPLOAD_REQUIRED:
    message: "This tool needs a file. Give one of these arguments: {inputs}. To get a document id for a new file, store it with {tool:po_documents_upload}."

errors:
  TRANSIENT_TRANSPORT_ERROR:
    replaces: RATE_LIMITED

  TRANSLATION_IN_PROGRESS:
    extends: WRITE_OUTCOME_UNKNOWN
    retry_safe: false
    description: A translation reached its time limit, and may still be saved.
    message: The translation did not finish within {timeout}. It may still be saved.
    hint: Do not repeat the call. Use {tool:po_knowledge_get} to see whether the translation is there.

  WORKSPACE_ACCESS_DENIED:
    http_status: 403
    details:
      workspace_id: {$ref: WorkspaceId}
    description: The workspace does not exist, or belongs to another account.
    message: This account has no access to workspace {workspace_id}.
    hint: Call {tool:po_workspaces_list} and choose one of its workspaces. A retry changes nothing.

  DOCUMENT_NOT_FOUND:
    http_status: 404
    details:
      document_id: {$ref: DocumentId}
    description: The account has no such document, or it is in the trash.
    message: Document {document_id} was not found.
    hint: Look for it with {tool:po_documents_search} or {tool:po_trash_list}.

  FILE_UNREADABLE:
    http_status: 422
    details:
      name: {$ref: FileName}
    description: A file is damaged, encrypted, or neither a PDF nor UTF-8 text.
    message: The file {name} cannot be read as a PDF or as UTF-8 text.
    hint: Check that the content is the whole file in Base64, or ask the user for another copy.

  NOT_A_PDF:
    http_status: 422
    details:
      document_id: {$ref: DocumentId}
    description: A document that is not a PDF was sent to a PDF tool.
    message: Document {document_id} is not a PDF.
    hint: Call again without this document.

  STORAGE_FULL:
    http_status: 507
    retry_safe: true
    description: The account has no room for more documents or articles.
    message: The account's storage is full. Nothing was saved.
    hint: Ask the user which documents can go, then call {tool:po_documents_delete} and {tool:po_trash_empty}.

  TASK_NOT_FOUND:
    http_status: 404
    details:
      task_id: {$ref: TaskId}
    description: The task does not exist, or is completed.
    message: There is no open task {task_id}.
    hint: Choose a task from {tool:po_tasks_list}.

  TASK_LOCKED:
    http_status: 409
    retryable: true
    retry_safe: true
    details:
      task_id: {$ref: TaskId}
      locked_until: {$ref: LockedUntil}
    description: Someone else has claimed the task.
    message: Task {task_id} is locked by someone else until {locked_until}.
    hint: Choose another task from {tool:po_tasks_list}, or try again after {locked_until}.

  ARTICLE_NOT_FOUND:
    http_status: 404
    details:
      slug: {$ref: Slug}
    description: The knowledge base has no such article.
    message: The article {slug} was not found.
    hint: Find it with {tool:po_knowledge_graph_ask}, or create it with {tool:po_knowledge_write}.
