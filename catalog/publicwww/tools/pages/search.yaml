name: search
title:
  en: Search source code
  bg: Търсене в изходен код
  es: Buscar en el código fuente
  uk: Пошук у вихідному коді
description:
  en: Finds the web pages whose HTML, JavaScript or CSS contains a piece of code. This example searches a few bundled pages.
  bg: Намира уеб страниците, чийто HTML, JavaScript или CSS съдържа даден код. Този пример търси в няколко вградени страници.
  es: Busca las páginas web cuyo HTML, JavaScript o CSS contiene un trozo de código. Este ejemplo busca en unas pocas páginas incluidas.
  uk: Знаходить вебсторінки, HTML, JavaScript або CSS яких містить заданий код. Цей приклад шукає в кількох вбудованих сторінках.
requires:
  - {any: [query], error: empty_query}
spends: [{quota: snippets, when: {snippets: true}}]
paging:
  max: 10000
  default: 20
  rename: {page_size: rows}
  depth:
    - {when: {snippets: true}, max: {free: 20, paid: 1000}}
    - {max: {free: 1000, paid: 100000}}
input:
  required: [query]
  properties:
    query:
      type: string
      maxLength: 500
      description:
        en: The code to look for. The case of Latin letters does not matter.
        bg: Търсеният код. Малките и главните латински букви не се различават.
        es: El código que se busca. No se distinguen mayúsculas de minúsculas en las letras de la A a la Z.
        uk: Код, який потрібно знайти. Регістр латинських літер не має значення.
    snippets:
      type: boolean
      default: false
      description:
        en: Whether to return the code around each page's first match.
        bg: Дали да се върне кодът около първото съвпадение във всяка страница.
        es: Si se devuelve el código que rodea la primera coincidencia de cada página.
        uk: Чи повертати код навколо першого збігу на кожній сторінці.
output:
  required: [total, results]
  properties:
    total:
      type: integer
      minimum: 0
      description:
        en: How many web pages match.
        bg: Колко уеб страници отговарят на заявката.
        es: Cuántas páginas web coinciden.
        uk: Скільки вебсторінок відповідають запиту.
    results:
      type: array
      description:
        en: The matching web pages, most popular first.
        bg: Намерените уеб страници, като най-популярната е първа.
        es: Las páginas web que coinciden, empezando por la más popular.
        uk: Знайдені вебсторінки, починаючи з найпопулярнішої.
      items:
        required: [url, rank]
        properties:
          url:
            type: string
            format: uri
            description:
              en: The address of the web page.
              bg: Адресът на уеб страницата.
              es: La dirección de la página web.
              uk: Адреса вебсторінки.
          rank:
            type: integer
            minimum: 1
            description:
              en: Its place in the index, by popularity.
              bg: Мястото ѝ в индекса по популярност.
              es: Su posición en el índice, por popularidad.
              uk: Її місце в індексі за популярністю.
          snippet:
            type: string
            description:
              en: The line of the first match, if snippets were asked for.
              bg: Редът с първото съвпадение, ако са поискани откъси.
              es: La línea de la primera coincidencia, si se pidieron fragmentos.
              uk: Рядок із першим збігом, якщо було запитано фрагменти.
examples:
  - title:
      en: Sites that use a library
      bg: Сайтове, които използват библиотека
      es: Sitios que usan una biblioteca
      uk: Сайти, що використовують бібліотеку
    input: {query: jquery.min.js}
    output:
      total: 2
      results:
        - {url: "https://news.example/", rank: 1}
        - {url: "https://bakery.example/", rank: 3}
      has_more: false
  - title:
      en: With the matching code
      bg: Със съвпадащия код
      es: Con el código que coincide
      uk: Із кодом, що збігається
    input: {query: 'name="generator"', snippets: true, rows: 1}
    output:
      total: 2
      results:
        - url: https://bakery.example/
          rank: 3
          snippet: <meta name="generator" content="WordPress 6.8">
      has_more: true
