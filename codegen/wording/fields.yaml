# The descriptions of what toolcat adds to a catalog: paging fields and the account tool. Model-written.

paging.page:
  en: The page to return, counting from 1.
  bg: Страницата, която да се върне, като се брои от 1.
  es: La página que se devuelve, a partir de 1.
  uk: Сторінка, яку треба повернути, починаючи з 1.

paging.page_size:
  en: How many results a page holds.
  bg: Колко резултата съдържа една страница.
  es: Cuántos resultados contiene una página.
  uk: Скільки результатів містить сторінка.

paging.has_more:
  en: Whether another page follows.
  bg: Дали следва още една страница.
  es: Indica si hay otra página.
  uk: Чи є наступна сторінка.

paging.cursor:
  en: The cursor that the previous page returned. Leave it out for the first page.
  bg: Курсорът, върнат от предишната страница. Пропуснете го за първата страница.
  es: El cursor que devolvió la página anterior. Omítalo para la primera página.
  uk: Курсор, який повернула попередня сторінка. Для першої сторінки не вказуйте його.

paging.next_cursor:
  en: The cursor of the next page. The last page has none.
  bg: Курсорът на следващата страница. Последната страница няма такъв.
  es: El cursor de la página siguiente. La última página no lo tiene.
  uk: Курсор наступної сторінки. На останній сторінці його немає.

account_tool.title:
  en: Account
  bg: Акаунт
  es: Cuenta
  uk: Обліковий запис

account_tool.description:
  en: Shows the caller's plan, balance and limits, how much of each is used, and when each resets.
  bg: Показва плана, баланса и ограниченията на акаунта, колко е използвано от всяко и кога се подновява.
  es: Muestra el plan, el saldo y los límites de la cuenta, cuánto se ha usado de cada uno y cuándo se renueva.
  uk: Показує тариф, баланс і обмеження облікового запису, скільки використано та коли кожне з них поновиться.
account_tool.description.no_credits:
  en: Shows the caller's plan and limits, how much of each is used, and when each resets.
  bg: Показва плана и ограниченията на акаунта, колко е използвано от всяко и кога се подновява.
  es: Muestra el plan y los límites de la cuenta, cuánto se ha usado de cada uno y cuándo se renueva.
  uk: Показує тариф і обмеження облікового запису, скільки використано та коли кожне з них поновиться.

account_tool.account:
  en: The account that the access token belongs to.
  bg: Акаунтът, на който принадлежи токенът за достъп.
  es: La cuenta a la que pertenece el token de acceso.
  uk: Обліковий запис, якому належить токен доступу.

account_tool.plan:
  en: The account's plan.
  bg: Планът на акаунта.
  es: El plan de la cuenta.
  uk: Тариф облікового запису.

account_tool.balance:
  en: The credits left.
  bg: Оставащите кредити.
  es: Los créditos restantes.
  uk: Залишок кредитів.

account_tool.rates:
  en: The rate limits that apply.
  bg: Действащите ограничения на честотата.
  es: Los límites de frecuencia aplicables.
  uk: Чинні обмеження частоти.

account_tool.quotas:
  en: The plan's quotas.
  bg: Квотите на плана.
  es: Las cuotas del plan.
  uk: Ліміти тарифу.

account_tool.concurrency:
  en: The limits on concurrent calls.
  bg: Ограниченията за едновременни извиквания.
  es: Los límites de llamadas simultáneas.
  uk: Обмеження одночасних викликів.

account_tool.limit:
  en: The most calls allowed.
  bg: Максималният позволен брой извиквания.
  es: El máximo de llamadas permitido.
  uk: Найбільша дозволена кількість викликів.

account_tool.quota_limit:
  en: The most calls allowed, or `null` for no limit.
  bg: Максималният позволен брой извиквания или `null`, ако няма ограничение.
  es: El máximo de llamadas permitido, o `null` si no hay límite.
  uk: Найбільша дозволена кількість викликів або `null`, якщо обмеження немає.

account_tool.used:
  en: The calls that count now.
  bg: Извикванията, отчетени в момента.
  es: Las llamadas que cuentan ahora.
  uk: Виклики, враховані зараз.

account_tool.window_seconds:
  en: The length of the period, in seconds.
  bg: Дължината на периода в секунди.
  es: La duración del periodo, en segundos.
  uk: Тривалість періоду в секундах.

account_tool.resets_at:
  en: When the count next goes down.
  bg: Кога броят ще намалее.
  es: Cuándo bajará el recuento.
  uk: Коли лічильник зменшиться.

account_tool.name:
  en: The quota's name.
  bg: Името на квотата.
  es: El nombre de la cuota.
  uk: Назва ліміту.

account_tool.per:
  en: Whose calls count together.
  bg: Чии извиквания се броят заедно.
  es: Qué llamadas se cuentan juntas.
  uk: Чиї виклики рахуються разом.

idempotency.key:
  en: A unique text for this operation, such as a UUID. To retry, send the same key; use a new one only for a new operation.
  bg: Уникален текст за тази операция, например UUID. При повторен опит изпратете същия ключ; използвайте нов само за нова операция.
  es: Un texto único para esta operación, como un UUID. Para reintentar, envíe la misma clave; use otra solo para una operación nueva.
  uk: Унікальний текст для цієї операції, наприклад UUID. Для повторної спроби надішліть той самий ключ; новий потрібен лише для нової операції.
