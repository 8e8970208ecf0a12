name: po_knowledge_translate
title:
  en: Translate an article
  bg: Превод на статия
  es: Traducir un artículo
  uk: Переклад статті
description:
  en: Translates an article from English and saves the translation. It uses no AI model, but replaces words one by one from a small glossary.
  bg: Превежда статия от английски и записва превода. Не използва модел с изкуствен интелект, а заменя думите една по една по малък речник.
  es: Traduce un artículo del inglés y guarda la traducción. No usa un modelo de IA, sino que sustituye las palabras una a una con un pequeño glosario.
  uk: Перекладає статтю з англійської та зберігає переклад. Не використовує модель ШІ, а замінює слова по одному за невеликим глосарієм.
effect: write
concurrency: {max: 1, lane: knowledge_writes}
queue: 0s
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
      description:
        en: The words that the glossary lacks. They stay in English.
        bg: Думите, които липсват в речника. Те остават на английски.
        es: Las palabras que faltan en el glosario. Se quedan en inglés.
        uk: Слова, яких немає в глосарії. Вони залишаються англійською.
errors: [ARTICLE_NOT_FOUND, STORAGE_FULL]
examples:
  - title:
      en: Into Spanish
      bg: На испански
      es: Al español
      uk: Іспанською
    input: {slug: document-types, language: es}
    output:
      translation:
        language: es
        text: "Documentos: informe, factura, recibo y contrato."
      unknown_words: []
