limits:
  - {per: account, rate: 10/minute}

quotas:
  searches:
    resets: daily
    error: quota_exceeded
    title: {en: Searches, bg: Търсения, es: Búsquedas, uk: Пошукові запити}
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
    title: {en: Free, bg: Безплатен, es: Gratuito, uk: Безкоштовний}
    quotas: {searches: 100, snippets: 10}
  paid:
    title: {en: Paid, bg: Платен, es: De pago, uk: Платний}
    quotas: {searches: 5000, snippets: 500}
