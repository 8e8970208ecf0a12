# The built-in account tool. Each title and description is the id of a phrase in toolcat's wording.
title: account_tool.title
description: account_tool.description
effect: read
credits: 0
scopes: []
concurrency: unlimited
output:
  required: [account, rates, quotas, concurrency]
  properties:
    account: {type: string, description: account_tool.account}
    plan: {type: string, description: account_tool.plan}
    balance: {type: integer, minimum: 0, description: account_tool.balance}
    rates:
      type: array
      description: account_tool.rates
      items:
        required: [limit, window_seconds, used]
        properties:
          limit: &limit {type: integer, description: account_tool.limit}
          window_seconds: {type: number, description: account_tool.window_seconds}
          used: &used {type: integer, description: account_tool.used}
          resets_at: &resets_at {type: string, format: date-time, description: account_tool.resets_at}
    quotas:
      type: array
      description: account_tool.quotas
      items:
        required: [name, limit, used, resets_at]
        properties:
          name: {type: string, description: account_tool.name}
          limit: {type: [integer, "null"], description: account_tool.quota_limit}
          used: *used
          resets_at: *resets_at
    concurrency:
      type: array
      description: account_tool.concurrency
      items:
        required: [per, limit, used]
        properties:
          per: {type: string, enum: [session, token, account, server], description: account_tool.per}
          limit: *limit
          used: *used
