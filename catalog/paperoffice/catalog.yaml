# An unaffiliated model of PaperOffice's published MCP contract. The translations are model-written.
format: 1
name: paperoffice
languages: [en, bg, es, uk]
include: [plans.yaml, errors.yaml, types.yaml]
title: PaperOffice
description: Stores, finds and processes documents, and keeps a team's tasks and knowledge base. This example is not affiliated with PaperOffice.
instructions: Start with `po_workspaces_list` to learn the workspace ids. When a call fails, follow its `hint`.

url: http://127.0.0.1:8700/paperoffice
site: {access: token, shared_limits: true, accent: "#0b6b5c"}

endpoints:
  mcp: {}
  chatgpt: {}

defaults: {concurrency: 4, queue: 15s, backoff: 300ms, timeout: 90s, credits: 1}

groups:
  workspaces:
    title: Workspaces
    description: Every document belongs to one workspace.
  documents:
    title: Documents
    description: Find, upload and download PDF and text files.
    defaults: {effect: write}
  processing:
    title: Processing
    description: Read the text of a file, or join files into one.
    defaults: {errors: [DOCUMENT_NOT_FOUND]}
  trash:
    title: Trash
    description: A deleted document can be restored until the trash is emptied.
  tasks:
    title: Tasks
    description: Work on documents that people and agents share out among themselves.
    defaults: {effect: write, errors: [TASK_NOT_FOUND, TASK_LOCKED]}
  knowledge:
    title: Knowledge base
    description: Write, translate and query the team's articles.
    # Each result is about one article, or is bounded by `most_passages`.
    defaults: {lint: {allow: [unbounded-result]}}

guards:
  workspace:
    description: Refuses a workspace that is not the account's, and tells the handler which ones the call may reach.
    input:
      properties:
        workspace_id: {$ref: WorkspaceId}
    errors: [WORKSPACE_ACCESS_DENIED]
