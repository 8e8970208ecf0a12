name: books_lend
description:
  en: Lends a book.
  bg: Заема книга от други краища.
effect: write
credits: 2
concurrency: 1
