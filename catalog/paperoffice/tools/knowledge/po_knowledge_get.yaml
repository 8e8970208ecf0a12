name: po_knowledge_get
title: Read an article
description: Returns an article of the knowledge base, with its translations.
effect: read
input:
  required: [slug]
  properties:
    slug: {$ref: Slug}
output:
  required: [text, revision, translations]
  properties:
    text:
      type: string
      description: The text of the article.
    revision:
      type: integer
      minimum: 1
      description: How many times the article has been written.
    translations:
      type: array
      items: {$ref: Translation}
      description: The translations of this revision.
errors: [ARTICLE_NOT_FOUND]
examples:
  - title: An article with no translations
    input: {slug: paying-invoices}
    output:
      text: Every invoice needs an approval. Invoices are paid on Fridays.
      revision: 1
      translations: []
