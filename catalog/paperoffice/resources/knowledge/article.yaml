name: article
title: An article
description: The text of an article of the knowledge base.
uri: paperoffice://articles/{slug}
input:
  required: [slug]
  properties:
    slug: {$ref: Slug}
complete: [slug]
errors: [ARTICLE_NOT_FOUND]
examples:
  - title: An article about invoices
    input: {slug: paying-invoices}
    output: Every invoice needs an approval. Invoices are paid on Fridays.
