name: po_knowledge_graph_ask
title: Ask the knowledge base
description: Answers a question with sentences from the knowledge base. It uses no AI model, but picks the sentences that share the most keywords with the question.
effect: read
concurrency: 1
queue: 0s
backoff: 500ms
timeout: 120s
credits: 10
constants:
  most_passages:
    value: 3
    text: The number of sentences in an answer is at most {value}.
input:
  required: [question]
  properties:
    question:
      type: string
      minLength: 1
      maxLength: 500
      description: The question, in English.
output:
  required: [passages]
  properties:
    passages:
      type: array
      description: The sentences found, best first.
      items:
        required: [slug, text]
        properties:
          slug: {$ref: Slug}
          text:
            type: string
            description: A sentence of that article.
examples:
  - title: Ask about payments
    input: {question: "When are invoices paid?"}
    output:
      passages: [{slug: paying-invoices, text: Invoices are paid on Fridays.}]
