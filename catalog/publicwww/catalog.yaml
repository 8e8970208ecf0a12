# An unaffiliated model of PublicWWW's published MCP contract. The translations are model-written.
format: 1
name: publicwww
languages: [en, bg, es, uk]
include: [plans.yaml, errors.yaml]
title: {en: PublicWWW, bg: PublicWWW, es: PublicWWW, uk: PublicWWW}
description:
  en: Searches the source code of web pages. This example is not affiliated with PublicWWW.
  bg: Търси в изходния код на уеб страници. Този пример не е свързан с PublicWWW.
  es: Busca en el código fuente de páginas web. Este ejemplo no está vinculado a PublicWWW.
  uk: Шукає у вихідному коді вебсторінок. Цей приклад не пов’язаний із PublicWWW.
instructions:
  en: Ask for snippets only when the user needs to see the code. The `account` tool shows what is left of the quotas.
  bg: Искайте откъси само когато потребителят трябва да види кода. Инструментът `account` показва какво остава от квотите.
  es: Pida fragmentos solo cuando el usuario necesite ver el código. La herramienta `account` muestra lo que queda de las cuotas.
  uk: Запитуйте фрагменти лише тоді, коли користувачеві потрібно побачити код. Інструмент `account` показує залишок лімітів.

url: http://127.0.0.1:8700/publicwww
site: {access: token, shared_limits: true}

code_case: lower
account_tool: account
groups:
  pages:
    title: {en: Web pages, bg: Уеб страници, es: Páginas web, uk: Вебсторінки}
    defaults: {effect: read, spends: [searches]}
