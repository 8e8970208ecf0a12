name: po_knowledge_get
title:
  en: Read an article
  bg: Четене на статия
  es: Leer un artículo
  uk: Читання статті
description:
  en: Returns an article of the knowledge base, with its translations.
  bg: Връща статия от базата знания заедно с преводите ѝ.
  es: Devuelve un artículo de la base de conocimiento, con sus traducciones.
  uk: Повертає статтю з бази знань разом із її перекладами.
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
      description:
        en: The text of the article.
        bg: Текстът на статията.
        es: El texto del artículo.
        uk: Текст статті.
    revision:
      type: integer
      minimum: 1
      description:
        en: How many times the article has been written.
        bg: Колко пъти е записвана статията.
        es: Cuántas veces se ha guardado el artículo.
        uk: Скільки разів статтю було збережено.
    translations:
      type: array
      items: {$ref: Translation}
      description:
        en: The translations of this revision.
        bg: Преводите на тази версия.
        es: Las traducciones de esta versión.
        uk: Переклади цієї версії.
errors: [ARTICLE_NOT_FOUND]
examples:
  - title:
      en: An article with no translations
      bg: Статия без преводи
      es: Un artículo sin traducciones
      uk: Стаття без перекладів
    input: {slug: paying-invoices}
    output:
      text: Every invoice needs an approval. Invoices are paid on Fridays.
      revision: 1
      translations: []
