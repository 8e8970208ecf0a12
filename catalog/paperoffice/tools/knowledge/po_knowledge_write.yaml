name: po_knowledge_write
title: Write an article
description: Creates an article in the knowledge base, or replaces its text and drops its translations.
effect: destructive
concurrency: {max: 1, lane: knowledge_writes}
queue: 0s
timeout_error: WRITE_OUTCOME_UNKNOWN
input:
  required: [slug, text]
  properties:
    slug: {$ref: Slug}
    text:
      type: string
      minLength: 1
      maxLength: 20000
      description: The text of the article, in English.
output:
  required: [revision]
  properties:
    revision:
      type: integer
      minimum: 1
      description: How many times the article has been written.
errors: [STORAGE_FULL]
examples:
  - title: A new article
    input: {slug: keeping-contracts, text: Keep every contract for ten years.}
    output: {revision: 1}
