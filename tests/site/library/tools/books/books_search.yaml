name: books_search
description:
  en: Finds books by title.
  bg: Намира книги по заглавие в този край.
  es: Busca libros por título o por año.
  uk: Шукає книги за назвою в Україні.
effect: read
credits: 10
input:
  required: [query]
  properties:
    query: {type: string, description: "The words to find. <script>window.attacked = true</script>"}
output:
  properties:
    books: {type: array, items: {$ref: Book}}
    record: {$ref: Record}
errors: [SHELF_CLOSED]
