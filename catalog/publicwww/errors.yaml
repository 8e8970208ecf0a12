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
