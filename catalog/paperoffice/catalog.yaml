# An unaffiliated model of PaperOffice's published MCP contract. The translations are model-written.
format: 1
name: paperoffice
languages: [en, bg, es, uk]
title: PaperOffice
description: Stores, finds and processes documents, and keeps a team's tasks and knowledge base. This example is not affiliated with PaperOffice.
instructions: Start with `po_workspaces_list` to learn the workspace ids. When a call fails, follow its `hint`.

url: http://127.0.0.1:8700/paperoffice
site: {shared_limits: true, accent: "#0b6b5c"}

endpoints:
  mcp: {}
  chatgpt: {}

defaults: {concurrency: 4, queue: 15s, backoff: 300ms, timeout: 90s, credits: 1}

limits:
  - {per: session, concurrent: 8, error: SESSION_BUSY}
  - {per: token, concurrent: 24, error: ACCOUNT_BUSY}

plans:
  free:
    title: Free
    rate: [5/second, 30/minute, 100/hour, 500/day]
    credits: {monthly: 1000}
  visitor:
    title: Visitor
    # Visitors share an account, so each token has rates of its own.
    rate: [5/second, 30/minute, 100/hour, 500/day]
    rate_per: token
    credits: {starting: 100}
  paid:
    title: Paid
    # Its credits are top-ups, and they are its only limit while they last.
    rate_without_credits: free

groups:
  workspaces:
    title: Workspaces
    description: Every document belongs to one workspace.
  documents:
    title: Documents
    description: Find, upload and download PDF and text files.
  processing:
    title: Processing
    description: Read the text of a file, or join files into one.
  trash:
    title: Trash
    description: A deleted document can be restored until the trash is emptied.
  tasks:
    title: Tasks
    description: Work on documents that people and agents share out among themselves.
  knowledge:
    title: Knowledge base
    description: Write, translate and query the team's articles.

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

guards:
  workspace:
    description: Refuses a workspace that is not the account's, and tells the handler which ones the call may reach.
    input:
      properties:
        workspace_id: {$ref: WorkspaceId}
    errors: [WORKSPACE_ACCESS_DENIED]

types:
  WorkspaceId:
    type: integer
    minimum: 1
    description: The id of a workspace.

  DocumentId:
    type: integer
    minimum: 1
    description: The id of a document.

  TaskId:
    type: integer
    minimum: 1
    description: The id of a task.

  FileName:
    type: string
    minLength: 1
    maxLength: 200
    description: The name of the file, with its extension.

  File:
    description: A PDF or a UTF-8 text file.
    required: [name, content]
    properties:
      name: {$ref: FileName}
      content:
        type: string
        contentEncoding: base64
        description: The bytes of the file, in Base64.

  Document:
    description: A stored document.
    required: [id, workspace_id, name, pages]
    properties:
      id: {$ref: DocumentId}
      workspace_id: {$ref: WorkspaceId}
      name: {$ref: FileName}
      pages:
        type: integer
        minimum: 0
        description: The number of pages. A text file is one page.

  Assignee:
    type: string
    minLength: 1
    maxLength: 100
    description: The name of the person or agent that works on the task.

  LockedUntil:
    type: string
    format: date-time
    description: When the claim lapses.

  Task:
    description: A task. It has an assignee only while it is claimed.
    required: [id, title, document_id]
    properties:
      id: {$ref: TaskId}
      title:
        type: string
        description: What is to be done.
      document_id: {$ref: DocumentId}
      assignee: {$ref: Assignee}
      locked_until: {$ref: LockedUntil}

  Slug:
    type: string
    pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
    maxLength: 80
    description: The name of an article, in lower-case Latin letters, digits and hyphens.

  Language:
    type: string
    enum: [bg, es, uk]
    description: The language of the translation.

  Translation:
    description: An article in another language.
    required: [language, text]
    properties:
      language: {$ref: Language}
      text:
        type: string
        description: The translated text.
