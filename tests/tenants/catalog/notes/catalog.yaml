format: 1
name: notes
languages: [en, uk]
rust: {derive: [JsonSchema]}
types:
  Folder:
    properties: {name: {type: string, maxLength: 80}, folders: {type: array, items: {$ref: Folder}}}
defaults: {timeout: 10s}
plans:
  free: {credits: {starting: 100}}
endpoints:
  mcp: {}
  uk: {path: /uk/mcp, language: uk}
  find: {discovery: true}
guards:
  workspace:
    input:
      required: [workspace_id]
      properties:
        workspace_id: {type: integer, minimum: 0}
    errors: [WORKSPACE_DENIED]
  budget:
    input:
      properties:
        amount: {type: number}
    errors: [OVER_BUDGET]
errors:
  WORKSPACE_DENIED:
    http_status: 403
    message: {en: "Workspace {workspace_id} is not yours.", uk: "Простір {workspace_id} не ваш."}
    details: {workspace_id: {type: integer, minimum: 0}}
  OVER_BUDGET: {http_status: 402, message: {en: That is too much., uk: Це забагато.}}
  NO_NOTE: {http_status: 404, message: {en: There is no such note., uk: Такої нотатки немає.}}
