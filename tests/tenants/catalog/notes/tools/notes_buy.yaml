name: notes_buy
description: {en: Buys room for notes., uk: Купує місце для нотаток.}
guards: [workspace, budget]
credits: 1
http: POST /workspaces/{workspace_id}/orders
