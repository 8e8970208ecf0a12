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
