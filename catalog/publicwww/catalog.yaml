# An unaffiliated model of PublicWWW's published MCP contract. The translations are model-written.
format: 1
name: publicwww
languages: [en, bg, es, uk]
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
site: {shared_limits: true}

code_case: lower
account_tool: account

limits:
  - {per: account, rate: 10/minute}

quotas:
  searches:
    resets: daily
    error: quota_exceeded
    title:
      en: Searches
      bg: Търсения
      es: Búsquedas
      uk: Пошукові запити
  snippets:
    resets: daily
    error: snippet_quota_exceeded
    title:
      en: Searches with snippets
      bg: Търсения с откъси
      es: Búsquedas con fragmentos
      uk: Пошукові запити з фрагментами

plans:
  free:
    title:
      en: Free
      bg: Безплатен
      es: Gratuito
      uk: Безкоштовний
    quotas: {searches: 100, snippets: 10}
  paid:
    title:
      en: Paid
      bg: Платен
      es: De pago
      uk: Платний
    quotas: {searches: 5000, snippets: 500}

errors:
  too_many_requests:
    replaces: RATE_LIMITED

  quota_exceeded:
    description:
      en: The daily quota of searches is used up.
      bg: Дневната квота за търсения е изчерпана.
      es: Se ha agotado la cuota diaria de búsquedas.
      uk: Денний ліміт пошукових запитів вичерпано.
    message:
      en: The daily quota of searches ({limit}) is used up. It resets at {resets_at}.
      bg: Дневната квота за търсения ({limit}) е изчерпана. Подновява се на {resets_at}.
      es: Se ha agotado la cuota diaria de búsquedas ({limit}). Se renueva el {resets_at}.
      uk: Денний ліміт пошукових запитів ({limit}) вичерпано. Він поновиться {resets_at}.

  snippet_quota_exceeded:
    extends: QUOTA_EXCEEDED
    description:
      en: The daily quota of searches with snippets is used up. Searches without them still work.
      bg: Дневната квота за търсения с откъси е изчерпана. Търсенията без откъси продължават да работят.
      es: Se ha agotado la cuota diaria de búsquedas con fragmentos. Las búsquedas sin ellos siguen funcionando.
      uk: Денний ліміт пошукових запитів із фрагментами вичерпано. Пошук без фрагментів і далі працює.
    message:
      en: The daily quota of searches with snippets ({limit}) is used up. It resets at {resets_at}.
      bg: Дневната квота за търсения с откъси ({limit}) е изчерпана. Подновява се на {resets_at}.
      es: Se ha agotado la cuota diaria de búsquedas con fragmentos ({limit}). Se renueva el {resets_at}.
      uk: Денний ліміт пошукових запитів із фрагментами ({limit}) вичерпано. Він поновиться {resets_at}.
    hint:
      en: Call {tool:search} again without `snippets`.
      bg: Извикайте {tool:search} отново без `snippets`.
      es: Vuelva a llamar a {tool:search} sin `snippets`.
      uk: Викличте {tool:search} ще раз без `snippets`.

  empty_query:
    description:
      en: The query is missing or blank.
      bg: Заявката липсва или е празна.
      es: La consulta falta o está en blanco.
      uk: Запит відсутній або порожній.
    message:
      en: The query is empty.
      bg: Заявката е празна.
      es: La consulta está vacía.
      uk: Запит порожній.
    hint:
      en: Put the code to look for in `query`.
      bg: Посочете търсения код в `query`.
      es: Indique en `query` el código que se busca.
      uk: Укажіть у `query` код, який потрібно знайти.
