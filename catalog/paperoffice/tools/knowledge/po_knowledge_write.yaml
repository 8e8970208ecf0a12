name: po_knowledge_write
title:
  en: Write an article
  bg: Записване на статия
  es: Escribir un artículo
  uk: Збереження статті
description:
  en: Creates an article in the knowledge base, or replaces its text and drops its translations.
  bg: Създава статия в базата знания или заменя текста ѝ и премахва преводите ѝ.
  es: Crea un artículo en la base de conocimiento, o sustituye su texto y descarta sus traducciones.
  uk: Створює статтю в базі знань або замінює її текст і вилучає її переклади.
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
      description:
        en: The text of the article, in English.
        bg: Текстът на статията на английски.
        es: El texto del artículo, en inglés.
        uk: Текст статті англійською.
output:
  required: [revision]
  properties:
    revision:
      type: integer
      minimum: 1
      description:
        en: How many times the article has been written.
        bg: Колко пъти е записвана статията.
        es: Cuántas veces se ha guardado el artículo.
        uk: Скільки разів статтю було збережено.
errors: [STORAGE_FULL]
examples:
  - title:
      en: A new article
      bg: Нова статия
      es: Un artículo nuevo
      uk: Нова стаття
    input: {slug: keeping-contracts, text: Keep every contract for ten years.}
    output: {revision: 1}
