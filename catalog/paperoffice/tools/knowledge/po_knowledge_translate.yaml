name: po_knowledge_translate
title: Translate an article
description: Translates an article from English and saves the translation. It uses no AI model, but replaces words one by one from a small glossary.
effect: write
concurrency: {max: 1, lane: knowledge_writes}
queue: 0s
job: true
timeout_error: TRANSLATION_IN_PROGRESS
credits: 5
input:
  required: [slug, language]
  properties:
    slug: {$ref: Slug}
    language: {$ref: Language}
output:
  required: [translation, unknown_words]
  properties:
    translation: {$ref: Translation}
    unknown_words:
      type: array
      items: {type: string}
      description: The words that the glossary lacks. They stay in English.
errors: [ARTICLE_NOT_FOUND, STORAGE_FULL]
examples:
  - title: Into Spanish
    input: {slug: document-types, language: es}
    output:
      translation:
        language: es
        text: "Documentos: informe, factura, recibo y contrato."
      unknown_words: []
