# Has what the example catalogs lack: guides, a logo, gaps in translation, a planned tool and a large type.
format: 1
name: library
languages: [en, bg, es, uk]
title: City Library
url: https://library.example
site: {logo: logo.svg, logo_dark: logo-dark.svg, accent: "#0a66c2", token_url: "https://library.example/tokens"}
defaults: {concurrency: 4}
plans: {free: {credits: {monthly: 100}}}
groups:
  books: {title: {en: Books, bg: Книги, es: Libros, uk: Книги}}
  shelves: {title: {en: Shelves, bg: Рафтове, es: Estantes, uk: Полиці}}
errors:
  SHELF_CLOSED:
    http_status: 403
    message: Shelf {shelf_id} is closed to this account.
    details: {shelf_id: {type: integer}}
types:
  Book:
    required: [id, title]
    properties:
      id: {type: integer}
      title: {type: string}
      sequel: {$ref: Book}
  Record:
    description: A book's full entry in the union catalog.
    properties:
      a: &all {properties: {a: &some {properties: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}}}, b: *some, c: *some, d: *some, e: *some}}
      b: *all
      c: *all
      d: *all
      e: *all
