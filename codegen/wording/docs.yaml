# The wording of the generated pages. Model-written.
# Backticks mark code. No other markup applies.
unit.tool:
  en: tool|tools
  bg: инструмент|инструмента
  es: herramienta|herramientas
  uk: інструмент|інструменти|інструментів
unit.item: {en: item|items, bg: елемент|елемента, es: elemento|elementos, uk: елемент|елементи|елементів}
unit.item.gen: {en: item|items, bg: елемент|елемента, es: elemento|elementos, uk: елемента|елементів|елементів}

# Headings, by their anchors.
docs.section.connect: {en: Connect, bg: Свързване, es: Conexión, uk: Підключення}
docs.section.endpoints: {en: Endpoints, bg: Крайни точки, es: Puntos de conexión, uk: Кінцеві точки}
docs.section.tools: {en: Tools, bg: Инструменти, es: Herramientas, uk: Інструменти}
docs.section.groups: {en: Groups, bg: Групи, es: Grupos, uk: Групи}
docs.section.arguments: {en: Arguments, bg: Аргументи, es: Argumentos, uk: Аргументи}
docs.section.result: {en: Result, bg: Резултат, es: Resultado, uk: Результат}
docs.section.limits: {en: Limits, bg: Ограничения, es: Límites, uk: Обмеження}
docs.section.errors: {en: Errors, bg: Грешки, es: Errores, uk: Помилки}
docs.section.summary:
  en: Summary
  bg: Накратко
  es: Resumen
  uk: Коротко
docs.section.prices:
  en: Prices above the base
  bg: Цени над базовата
  es: Precios superiores al coste base
  uk: Ціни, вищі за базову
docs.section.used-by:
  en: Used by
  bg: Къде се използва
  es: Dónde se usa
  uk: Де використовується
docs.section.error-object: {en: The error object, bg: Обектът на грешката, es: El objeto de error, uk: Об’єкт помилки}
docs.section.error-codes: {en: Error codes, bg: Кодове на грешки, es: Códigos de error, uk: Коди помилок}
docs.section.notices: {en: Notices, bg: Известия, es: Avisos, uk: Сповіщення}
docs.section.plans: {en: Limits by plan, bg: Ограничения по планове, es: Límites por plan, uk: Обмеження за тарифами}
docs.section.rates: {en: Rate limits, bg: Ограничения на честотата, es: Límites de frecuencia, uk: Обмеження частоти}
docs.section.quotas: {en: Quotas, bg: Квоти, es: Cuotas, uk: Квоти (ліміти на період)}
docs.section.concurrency:
  en: Concurrent calls
  bg: Едновременни извиквания
  es: Llamadas simultáneas
  uk: Одночасні виклики
docs.section.time-limits: {en: Time limits, bg: Времеви лимити, es: Límites de tiempo, uk: Обмеження часу}
docs.section.tool-limits:
  en: Limits of single tools
  bg: Ограничения на отделни инструменти
  es: Límites de cada herramienta
  uk: Обмеження окремих інструментів
docs.section.billing: {en: Billing, bg: Таксуване, es: Facturación, uk: Оплата}
docs.section.spending:
  en: What a call spends
  bg: Какво изразходва едно извикване
  es: Qué consume una llamada
  uk: Що витрачає виклик
docs.section.http: {en: HTTP errors, bg: HTTP грешки, es: Errores HTTP, uk: Помилки HTTP}
docs.section.cannot-connect:
  en: If you cannot connect
  bg: Ако не можете да се свържете
  es: Si no puede conectarse
  uk: Якщо не вдається підключитися

# Labels.
docs.errors_and_limits:
  en: Errors and limits
  bg: Грешки и ограничения
  es: Errores y límites
  uk: Помилки та обмеження
docs.tool: {en: Tool, bg: Инструмент, es: Herramienta, uk: Інструмент}
docs.description: {en: Description, bg: Описание, es: Descripción, uk: Опис}
docs.group: {en: Group, bg: Група, es: Grupo, uk: Група}
docs.ungrouped: {en: Other, bg: Други, es: Otras, uk: Інші}
docs.effect: {en: Effect, bg: Действие, es: Efecto, uk: Дія}
docs.effect.read: {en: Read, bg: Четене, es: Lectura, uk: Читання}
docs.effect.write: {en: Write, bg: Запис, es: Escritura, uk: Запис}
docs.effect.destructive: {en: Destructive, bg: Деструктивно, es: Destructivo, uk: Деструктивна}
docs.cost: {en: Cost, bg: Цена, es: Coste, uk: Вартість}
docs.cost.up_to: {en: "Up to {credits}", bg: "До {credits}", es: "Hasta {credits}", uk: "До {credits:gen}"}
docs.free: {en: Free, bg: Безплатно, es: Gratis, uk: Безкоштовно}
docs.cost.quota:
  en: From a quota
  bg: От квота
  es: Con cargo a una cuota
  uk: З ліміту
docs.types:
  en: Types
  bg: Типове
  es: Tipos
  uk: Типи
docs.changes.intro:
  en: What each release has changed for clients, the newest first.
  bg: Какво променя всяко издание за клиентите, като най-новото е първо.
  es: Qué ha cambiado para los clientes en cada versión, empezando por la más reciente.
  uk: Що змінив для клієнтів кожен випуск, починаючи з найновішого.
docs.concurrency: {en: Concurrency, bg: Едновременни извиквания, es: Llamadas simultáneas, uk: Одночасні виклики}
docs.scoped: {en: "{number} {scope}", bg: "{number} {scope}", es: "{number} {scope}", uk: "{number} {scope}"}
docs.unlimited: {en: Unlimited, bg: Без ограничение, es: Sin límite, uk: Без обмежень}
docs.time_limit: {en: Time limit, bg: Времеви лимит, es: Límite de tiempo, uk: Обмеження часу}
docs.aliases: {en: Former names, bg: Предишни имена, es: Nombres anteriores, uk: Попередні назви}
docs.renamed:
  en: This tool is now called `{name}`.
  bg: Този инструмент вече се казва `{name}`.
  es: Esta herramienta se llama ahora `{name}`.
  uk: Цей інструмент тепер називається `{name}`.
docs.scopes: {en: Required scopes, bg: Необходими права, es: Permisos necesarios, uk: Потрібні дозволи}
docs.tool_plans: {en: Plans, bg: Планове, es: Planes, uk: Тарифи}
docs.address: {en: Address, bg: Адрес, es: Dirección, uk: Адреса}
docs.language: {en: Language, bg: Език, es: Idioma, uk: Мова}
docs.yes: {en: "Yes", bg: Да, es: Sí, uk: Так}
docs.no: {en: "No", bg: Не, es: "No", uk: Ні}
docs.deprecated: {en: Deprecated, bg: Остарял, es: Obsoleta, uk: Застарілий}
docs.planned: {en: Planned, bg: Планиран, es: Prevista, uk: Заплановано}
docs.planned.callout:
  en: This tool is planned and not yet available.
  bg: Този инструмент е планиран и все още не е достъпен.
  es: Esta herramienta está prevista y aún no está disponible.
  uk: Цей інструмент заплановано, але він ще недоступний.
docs.untranslated: {en: not translated, bg: без превод, es: sin traducir, uk: не перекладено}
docs.untranslated.page:
  en: This page is not translated yet.
  bg: Тази страница все още не е преведена.
  es: Esta página aún no está traducida.
  uk: Цю сторінку ще не перекладено.
docs.untranslated.wording:
  en: Some of the standard text on this page is not translated yet.
  bg: Част от стандартния текст на тази страница все още не е преведена.
  es: Parte del texto estándar de esta página aún no está traducido.
  uk: Частину стандартного тексту на цій сторінці ще не перекладено.

# The front page.
docs.home.intro:
  en: This reference describes an MCP server with {tools}.
  bg: Този справочник описва MCP сървър с общо {tools}.
  es: Esta referencia describe un servidor MCP con {tools}.
  uk: Цей довідник описує сервер MCP, що має {tools:acc}.
docs.home.concurrency:
  en: The last column is how many calls of a tool can run at once, per MCP session unless it says otherwise.
  bg: Последната колона показва колко извиквания на инструмента могат да се изпълняват едновременно в една MCP сесия, ако не е посочено друго.
  es: La última columna indica cuántas llamadas a una herramienta pueden ejecutarse a la vez, por sesión MCP salvo que se indique otra cosa.
  uk: Останній стовпець показує, скільки викликів інструмента може виконуватися одночасно в одному сеансі MCP, якщо не зазначено інше.
docs.connect.address:
  en: "Add this address to your MCP client as a remote server:"
  bg: "Добавете този адрес в своя MCP клиент като отдалечен сървър:"
  es: "Añada esta dirección a su cliente MCP como servidor remoto:"
  uk: "Додайте цю адресу до свого клієнта MCP як віддалений сервер:"
docs.connect.no_address:
  en: "Add the server to your MCP client as a remote server. Put its own address in place of `https://example.com`:"
  bg: "Добавете сървъра в своя MCP клиент като отдалечен сървър. Заменете `https://example.com` с неговия адрес:"
  es: "Añada el servidor a su cliente MCP como servidor remoto. Sustituya `https://example.com` por su dirección:"
  uk: "Додайте сервер до свого клієнта MCP як віддалений. Замініть `https://example.com` на його адресу:"
docs.connect.credential:
  en: Send your own credential for the service in the header {name} of each request.
  bg: Изпращайте собствените си данни за достъп до услугата в заглавката {name} на всяка заявка.
  es: Envíe su propia credencial del servicio en la cabecera {name} de cada solicitud.
  uk: Надсилайте власні облікові дані для сервісу в заголовку {name} кожного запиту.
docs.connect.oauth:
  en: To sign in with OAuth, give the client the address alone. It opens the login page in your browser.
  bg: За вход с OAuth дайте на клиента само адреса. Той ще отвори страницата за вход в браузъра ви.
  es: Para iniciar sesión con OAuth, indique al cliente solo la dirección. El cliente abrirá la página de inicio de sesión en su navegador.
  uk: Щоб увійти через OAuth, укажіть у клієнті лише адресу. Він відкриє сторінку входу у вашому браузері.
docs.connect.token:
  en: To use an access token, send it in the `Authorization` header. In these settings, put it in place of `TOKEN`.
  bg: За да използвате токен за достъп, изпращайте го в заглавката `Authorization`. В тези настройки го поставете на мястото на `TOKEN`.
  es: Para usar un token de acceso, envíelo en la cabecera `Authorization`. En estos ajustes, escríbalo en lugar de `TOKEN`.
  uk: Щоб скористатися токеном доступу, надсилайте його в заголовку `Authorization`. У цих налаштуваннях підставте його замість `TOKEN`.
docs.connect.make_token:
  en: Create an access token
  bg: Създайте токен за достъп
  es: Crear un token de acceso
  uk: Створити токен доступу
docs.connect.open:
  en: You do not need to sign in.
  bg: Не е нужно да влизате.
  es: No es necesario iniciar sesión.
  uk: Входити не потрібно.
docs.connect.trouble:
  en: What to do if you cannot connect
  bg: Какво да направите, ако не можете да се свържете
  es: Qué hacer si no puede conectarse
  uk: Що робити, якщо не вдається підключитися
docs.connect.file:
  en: Add this to `{file}`.
  bg: Добавете това в `{file}`.
  es: Añada esto a `{file}`.
  uk: Додайте це до `{file}`.
docs.connect.terminal:
  en: Run this in a terminal.
  bg: Изпълнете това в терминал.
  es: Ejecute esto en un terminal.
  uk: Виконайте це в терміналі.
docs.connect.claude_desktop:
  en: In the settings, add a custom connector with this address.
  bg: В настройките добавете персонализиран конектор с този адрес.
  es: En los ajustes, añada un conector personalizado con esta dirección.
  uk: У налаштуваннях додайте власний конектор із цією адресою.
docs.connect.chatgpt:
  en: In the settings, turn on developer mode and create an app with this address.
  bg: В настройките включете режима за разработчици и създайте приложение с този адрес.
  es: En los ajustes, active el modo de desarrollador y cree una aplicación con esta dirección.
  uk: У налаштуваннях увімкніть режим розробника й створіть застосунок із цією адресою.
docs.connect.chatgpt.oauth:
  en: In the settings, turn on developer mode and create an app with this address. Choose OAuth.
  bg: В настройките включете режима за разработчици и създайте приложение с този адрес. Изберете OAuth.
  es: En los ajustes, active el modo de desarrollador y cree una aplicación con esta dirección. Elija OAuth.
  uk: У налаштуваннях увімкніть режим розробника й створіть застосунок із цією адресою. Виберіть OAuth.
docs.connect.chatgpt.no_headers:
  en: ChatGPT cannot send a header of your own, so it cannot connect this way.
  bg: ChatGPT не може да изпраща ваша заглавка, затова не може да се свърже по този начин.
  es: ChatGPT no puede enviar una cabecera propia, así que no puede conectarse de este modo.
  uk: ChatGPT не може надсилати ваш заголовок, тому підключитися так не вдасться.
docs.connect.chatgpt.not_public:
  en: ChatGPT can connect only to a public `https://` address.
  bg: ChatGPT може да се свърже само с публичен адрес `https://`.
  es: ChatGPT solo puede conectarse a una dirección `https://` pública.
  uk: ChatGPT може підключитися лише до публічної адреси `https://`.
docs.connect.endpoints:
  en: Each endpoint serves its own set of tools, with descriptions and messages in one language.
  bg: Всяка крайна точка предлага свой набор от инструменти, с описания и съобщения на един език.
  es: Cada punto de conexión ofrece su propio conjunto de herramientas, con descripciones y mensajes en un idioma.
  uk: Кожна кінцева точка надає власний набір інструментів з описами й повідомленнями однією мовою.

# A tool's page.
docs.arguments.none:
  en: This tool takes no arguments.
  bg: Този инструмент не приема аргументи.
  es: Esta herramienta no recibe argumentos.
  uk: Цей інструмент не приймає аргументів.
docs.requires.error:
  en: A call without a value for {inputs} gets the error `{code}`. A blank value counts as none.
  bg: Извикване без стойност за {inputs} получава грешката `{code}`. Празната стойност се смята за липсваща.
  es: Una llamada sin valor para {inputs} recibe el error `{code}`. Un valor en blanco cuenta como ausente.
  uk: Виклик без значення для {inputs} отримує помилку `{code}`. Порожнє значення вважається відсутнім.
docs.requires.notice:
  en: A call without a value for {inputs} gets the notice `{code}`. It is a normal result, not an error, and is not billed.
  bg: Извикване без стойност за {inputs} получава известието `{code}`. То е нормален резултат, а не грешка, и не се таксува.
  es: Una llamada sin valor para {inputs} recibe el aviso `{code}`. Es un resultado normal, no un error, y no se factura.
  uk: Виклик без значення для {inputs} отримує сповіщення `{code}`. Це звичайний результат, а не помилка, і він не оплачується.
docs.result.structured:
  en: The result is a JSON object, in `structuredContent` and as the text of the first content block.
  bg: Резултатът е JSON обект, който е в `structuredContent` и в текста на първия блок със съдържание.
  es: El resultado es un objeto JSON, incluido en `structuredContent` y como texto del primer bloque de contenido.
  uk: Результат — об’єкт JSON, що міститься в `structuredContent` і в тексті першого блоку вмісту.
docs.result.content:
  en: This tool returns content blocks, such as text or images. It has no output schema.
  bg: Този инструмент връща блокове със съдържание, например текст или изображения. Той няма изходна схема.
  es: Esta herramienta devuelve bloques de contenido, como texto o imágenes. No tiene esquema de salida.
  uk: Цей інструмент повертає блоки вмісту, наприклад текст або зображення. Він не має вихідної схеми.
docs.result.job:
  en: It gives the result or the error of the tool that started the job, or the notice `JOB_RUNNING`.
  bg: Връща резултата или грешката на инструмента, който е стартирал задачата, или известието `JOB_RUNNING`.
  es: Devuelve el resultado o el error de la herramienta que inició el trabajo, o el aviso `JOB_RUNNING`.
  uk: Повертає результат або помилку інструмента, що розпочав завдання, або сповіщення `JOB_RUNNING`.
docs.example.request: {en: Request, bg: Заявка, es: Solicitud, uk: Запит}
docs.example.result: {en: Result, bg: Резултат, es: Resultado, uk: Результат}
docs.example.error: {en: Error object, bg: Обект на грешката, es: Objeto de error, uk: Об’єкт помилки}
docs.example.made:
  en: This example is generated from the schema. Its values are placeholders.
  bg: Този пример е генериран от схемата. Стойностите в него са условни.
  es: Este ejemplo se ha generado a partir del esquema. Sus valores son ficticios.
  uk: Цей приклад згенеровано зі схеми. Значення в ньому умовні.
docs.try.write:
  en: This call changes data.
  bg: Това извикване променя данни.
  es: Esta llamada modifica datos.
  uk: Цей виклик змінює дані.
docs.try.destructive:
  en: This call may delete or overwrite data.
  bg: Това извикване може да изтрие или презапише данни.
  es: Esta llamada puede borrar o sobrescribir datos.
  uk: Цей виклик може видалити або перезаписати дані.
docs.cost.none:
  en: Calls are free.
  bg: Извикванията са безплатни.
  es: Las llamadas son gratuitas.
  uk: Виклики безкоштовні.
docs.cost.price:
  en: The cost is {price}.
  bg: Цената е {price}.
  es: El coste es de {price}.
  uk: Вартість — {price}.
docs.only_on:
  en: The tool is served only at {paths}.
  bg: Инструментът е достъпен само на {paths}.
  es: La herramienta solo está disponible en {paths}.
  uk: Інструмент доступний лише за адресою {paths}.
docs.errors.common:
  en: Any call can also end with one of these errors
  bg: Всяко извикване може да завърши и с някоя от тези грешки
  es: Cualquier llamada también puede terminar con uno de estos errores
  uk: Будь-який виклик також може завершитися однією з цих помилок

# Fields.
docs.field.name: {en: Field, bg: Поле, es: Campo, uk: Поле}
docs.field.type: {en: Type, bg: Тип, es: Tipo, uk: Тип}
docs.field.needed: {en: Required, bg: Задължително, es: Obligatorio, uk: Обов’язкове}
docs.field.others: {en: Any other key, bg: Всеки друг ключ, es: Cualquier otra clave, uk: Будь-який інший ключ}
docs.field.item: {en: Each item, bg: Всеки елемент, es: Cada elemento, uk: Кожен елемент}
docs.field.choices:
  en: "It takes one of these forms:"
  bg: "Приема една от следните форми:"
  es: "Adopta una de estas formas:"
  uk: "Має одну з таких форм:"
docs.root: {en: The whole object, bg: Целият обект, es: El objeto completo, uk: Увесь об’єкт}
docs.type.intro:
  en: Tools use this type in their arguments or results.
  bg: Инструментите използват този тип в своите аргументи или резултати.
  es: Las herramientas usan este tipo en sus argumentos o resultados.
  uk: Інструменти використовують цей тип в аргументах або результатах.
docs.type.any: {en: any value, bg: произволна стойност, es: cualquier valor, uk: будь-яке значення}
docs.type.object: {en: object, bg: обект, es: objeto, uk: об’єкт}
docs.type.array: {en: array, bg: масив, es: lista, uk: масив}
docs.type.array.named:
  en: array of {name}
  bg: масив от {name}
  es: lista de {name}
  uk: масив із {name}
docs.type.string: {en: string, bg: низ, es: cadena, uk: рядок}
docs.type.integer: {en: integer, bg: цяло число, es: entero, uk: ціле число}
docs.type.number: {en: number, bg: число, es: número, uk: число}
docs.type.boolean: {en: boolean, bg: булева стойност, es: booleano, uk: логічне значення}
docs.type.null: {en: "`null`", bg: "`null`", es: "`null`", uk: "`null`"}
docs.type.array.object: {en: array of objects, bg: масив от обекти, es: lista de objetos, uk: масив об’єктів}
docs.type.array.string: {en: array of strings, bg: масив от низове, es: lista de cadenas, uk: масив рядків}
docs.type.array.integer: {en: array of integers, bg: масив от цели числа, es: lista de enteros, uk: масив цілих чисел}
docs.type.array.number: {en: array of numbers, bg: масив от числа, es: lista de números, uk: масив чисел}
docs.type.array.boolean:
  en: array of booleans
  bg: масив от булеви стойности
  es: lista de booleanos
  uk: масив логічних значень

# A colon and a value follow each of these, but for the last two.
docs.note.same:
  en: The same fields as here
  bg: Същите полета като тук
  es: Los mismos campos que aquí
  uk: Ті самі поля, що й тут
docs.note.each: {en: Each item, bg: Всеки елемент, es: Cada elemento, uk: Кожен елемент}
docs.note.default: {en: Default, bg: По подразбиране, es: Valor predeterminado, uk: Типове значення}
docs.note.const: {en: Always, bg: Винаги, es: Siempre, uk: Завжди}
docs.note.enum: {en: Values, bg: Стойности, es: Valores, uk: Значення}
docs.note.examples: {en: Examples, bg: Примери, es: Ejemplos, uk: Приклади}
docs.note.minimum: {en: Minimum, bg: Минимум, es: Mínimo, uk: Мінімум}
docs.note.maximum: {en: Maximum, bg: Максимум, es: Máximo, uk: Максимум}
docs.note.exclusiveMinimum: {en: Greater than, bg: По-голямо от, es: Mayor que, uk: Більше за}
docs.note.exclusiveMaximum: {en: Less than, bg: По-малко от, es: Menor que, uk: Менше за}
docs.note.multipleOf: {en: Multiple of, bg: Кратно на, es: Múltiplo de, uk: Кратне}
docs.note.minLength: {en: Minimum length, bg: Минимална дължина, es: Longitud mínima, uk: Мінімальна довжина}
docs.note.maxLength: {en: Maximum length, bg: Максимална дължина, es: Longitud máxima, uk: Максимальна довжина}
docs.note.pattern: {en: Pattern, bg: Шаблон, es: Patrón, uk: Шаблон}
docs.note.format: {en: Format, bg: Формат, es: Formato, uk: Формат}
docs.note.contentMediaType: {en: Media type, bg: Тип на съдържанието, es: Tipo de contenido, uk: Тип вмісту}
docs.note.contentEncoding: {en: Encoding, bg: Кодиране, es: Codificación, uk: Кодування}
docs.note.minItems: {en: Minimum items, bg: Минимален брой елементи, es: Mínimo de elementos, uk: Мінімум елементів}
docs.note.maxItems: {en: Maximum items, bg: Максимален брой елементи, es: Máximo de elementos, uk: Максимум елементів}
docs.note.contains:
  en: Contains an item that fits
  bg: Съдържа елемент, който отговаря на
  es: Contiene un elemento que cumple
  uk: Містить елемент, що відповідає
docs.note.minContains:
  en: Minimum of such items
  bg: Минимален брой такива елементи
  es: Mínimo de esos elementos
  uk: Мінімум таких елементів
docs.note.maxContains:
  en: Maximum of such items
  bg: Максимален брой такива елементи
  es: Máximo de esos elementos
  uk: Максимум таких елементів
docs.note.minProperties: {en: Minimum keys, bg: Минимален брой ключове, es: Mínimo de claves, uk: Мінімум ключів}
docs.note.maxProperties: {en: Maximum keys, bg: Максимален брой ключове, es: Máximo de claves, uk: Максимум ключів}
docs.note.propertyNames:
  en: Each key fits
  bg: Всеки ключ отговаря на
  es: Cada clave cumple
  uk: Кожен ключ відповідає
docs.note.uniqueItems: {en: No duplicates, bg: Без повторения, es: Sin duplicados, uk: Без повторів}
docs.note.deprecated: {en: Deprecated, bg: Остаряло, es: Obsoleto, uk: Застаріле}

# Errors.
docs.errors_and_limits.intro:
  en: How a call can fail, what each error means, and which limits apply.
  bg: Кога едно извикване е неуспешно, какво означава всяка грешка и кои ограничения важат.
  es: Cómo puede fallar una llamada, qué significa cada error y qué límites se aplican.
  uk: Як виклик може завершитися невдало, що означає кожна помилка та які обмеження діють.
docs.errors.summary:
  en: "A call that fails or is refused is not a protocol error. It is a tool result with `isError: true`, and its `structuredContent` has the code."
  bg: "Неуспешното или отказаното извикване не е грешка на протокола, а резултат от инструмента с `isError: true`. Кодът е в `structuredContent`."
  es: "Una llamada que falla o se rechaza no es un error de protocolo, sino un resultado con `isError: true`. El código está en `structuredContent`."
  uk: "Невдалий або відхилений виклик — це не помилка протоколу, а результат інструмента з `isError: true`. Код міститься в `structuredContent`."
docs.errors.result:
  en: One JSON object is both the failed result's `structuredContent` and the text of its first content block.
  bg: Един и същ JSON обект е както в `structuredContent` на неуспешния резултат, така и в текста на първия му блок със съдържание.
  es: El mismo objeto JSON figura en el `structuredContent` del resultado fallido y como texto de su primer bloque de contenido.
  uk: Той самий об’єкт JSON міститься і в `structuredContent` невдалого результату, і в тексті його першого блоку вмісту.
docs.errors.branch:
  en: Base your logic on the code, which is stable. The wording of the message and the hint can change.
  bg: Основавайте логиката си на кода, защото той е постоянен. Текстът на съобщението и на подсказката може да се промени.
  es: Base su lógica en el código, que es estable. El texto del mensaje y de la sugerencia puede cambiar.
  uk: Будуйте логіку на коді, бо він сталий. Текст повідомлення й підказки може змінюватися.
docs.error.code: {en: Code, bg: Код, es: Código, uk: Код}
docs.error.status: {en: HTTP status, bg: HTTP статус, es: Estado HTTP, uk: Статус HTTP}
docs.error.retry: {en: Retry, bg: Повторен опит, es: Reintento, uk: Повторна спроба}
docs.error.meaning: {en: Meaning, bg: Значение, es: Significado, uk: Значення}
docs.error.billed:
  en: Billed
  bg: Таксува се
  es: Se cobra
  uk: Оплата
docs.billed.first:
  en: Only the first call
  bg: Само първото извикване
  es: Solo la primera llamada
  uk: Лише перший виклик
docs.billed.work:
  en: The work done
  bg: Извършената работа
  es: El trabajo realizado
  uk: За виконану роботу
docs.error.seconds:
  en: "`retry_after` seconds"
  bg: "`retry_after` секунди"
  es: "`retry_after` segundos"
  uk: "`retry_after` секунд"
docs.retry.after:
  en: After {wait}
  bg: След {wait}
  es: Al cabo de {wait}
  uk: Через {wait:acc}
docs.retry.between:
  en: After {least} to {most}
  bg: След {least} до {most}
  es: Al cabo de entre {least} y {most}
  uk: Зачекайте від {least:gen} до {most:gen}
docs.retry.within:
  en: After `retry_after` seconds, at most {window}
  bg: След `retry_after` секунди, най-много {window}
  es: Al cabo de `retry_after` segundos, {window} como máximo
  uk: Через `retry_after` секунд, щонайбільше через {window:acc}
docs.retry.told:
  en: After `retry_after` seconds
  bg: След `retry_after` секунди
  es: Al cabo de `retry_after` segundos
  uk: Через `retry_after` секунд
docs.retry.hourly:
  en: From the next full hour
  bg: От следващия кръгъл час
  es: A partir de la siguiente hora en punto
  uk: З початку наступної години
docs.retry.daily:
  en: From midnight UTC
  bg: От полунощ по UTC
  es: A partir de la medianoche UTC
  uk: З опівночі за UTC
docs.retry.monthly:
  en: From the first of the month, in UTC
  bg: От първо число на месеца по UTC
  es: A partir del día 1 del mes, en UTC
  uk: З першого числа місяця за UTC
docs.envelope.error_code:
  en: The stable code of the error.
  bg: Постоянният код на грешката.
  es: El código estable del error.
  uk: Сталий код помилки.
docs.envelope.code:
  en: The same code again, because some clients rewrite `error_code`.
  bg: Същият код още веднъж, защото някои клиенти презаписват `error_code`.
  es: El mismo código otra vez, porque algunos clientes reescriben `error_code`.
  uk: Той самий код ще раз, бо деякі клієнти перезаписують `error_code`.
docs.envelope.message:
  en: What happened, in words that the assistant can pass on to a person.
  bg: Какво се е случило, с думи, които асистентът може да предаде на човек.
  es: Lo que ha ocurrido, en palabras que el asistente puede transmitir a una persona.
  uk: Що сталося, словами, які асистент може передати людині.
docs.envelope.details:
  en: Facts about the error for programs, including the ids that were sent.
  bg: Данни за грешката, предназначени за програми, включително изпратените идентификатори.
  es: Datos del error para programas, incluidos los identificadores enviados.
  uk: Дані про помилку для програм, зокрема надіслані ідентифікатори.
docs.envelope.hint:
  en: The next step, for the model.
  bg: Следващата стъпка, предназначена за модела.
  es: El siguiente paso, dirigido al modelo.
  uk: Наступний крок для моделі.
docs.envelope.retryable:
  en: A copy of `details.retryable`. It is optional, and every output schema declares it.
  bg: Копие на `details.retryable`. Полето е незадължително и е обявено във всяка изходна схема.
  es: Una copia de `details.retryable`. Es opcional y figura en todos los esquemas de salida.
  uk: Копія `details.retryable`. Поле необов’язкове й оголошене в кожній вихідній схемі.
docs.envelope.http_status:
  en: A copy of `details.http_status`. It is optional, and every output schema declares it.
  bg: Копие на `details.http_status`. Полето е незадължително и е обявено във всяка изходна схема.
  es: Una copia de `details.http_status`. Es opcional y figura en todos los esquemas de salida.
  uk: Копія `details.http_status`. Поле необов’язкове й оголошене в кожній вихідній схемі.
docs.envelope.retry_after:
  en: A copy of `details.retry_after`, where there is one.
  bg: Копие на `details.retry_after`, когато го има.
  es: Una copia de `details.retry_after`, si existe.
  uk: Копія `details.retry_after`, якщо таке поле є.
docs.envelope.resets_at:
  en: A copy of `details.resets_at`, where there is one.
  bg: Копие на `details.resets_at`, когато го има.
  es: Una copia de `details.resets_at`, si existe.
  uk: Копія `details.resets_at`, якщо таке поле є.
docs.envelope.details.error_code:
  en: Another copy of the code.
  bg: Още едно копие на кода.
  es: Otra copia del código.
  uk: Ще одна копія коду.
docs.envelope.details.http_status:
  en: The status that a REST API would answer with. The MCP response itself has status 200.
  bg: Статусът, с който би отговорил REST API. Самият MCP отговор е със статус 200.
  es: El estado con el que respondería una API REST. La respuesta MCP en sí tiene el estado 200.
  uk: Статус, яким відповів би REST API. Сама відповідь MCP має статус 200.
docs.envelope.details.retryable:
  en: If `true`, repeating the call may succeed. It is `false` after a write that a repeat could apply twice.
  bg: Ако е `true`, повторното извикване може да успее. То е `false` след запис, който повторението може да приложи два пъти.
  es: Si es `true`, repetir la llamada puede funcionar. Es `false` tras una escritura que, al repetirse, podría aplicarse dos veces.
  uk: Якщо `true`, повторний виклик може вдатися. Має значення `false` після запису, який повтор може застосувати двічі.
docs.envelope.details.retry_safe:
  en: If `true`, repeating the call cannot apply an effect twice.
  bg: Ако е `true`, повторното извикване не може да приложи едно действие два пъти.
  es: Si es `true`, repetir la llamada no puede aplicar un efecto dos veces.
  uk: Якщо `true`, повторний виклик не може виконати дію двічі.
docs.envelope.details.validation_errors:
  en: The arguments that are wrong, and what was expected of each.
  bg: Грешните аргументи и какво се очаква от всеки от тях.
  es: Los argumentos incorrectos y lo que se esperaba de cada uno.
  uk: Неправильні аргументи й те, що очікувалося від кожного.
docs.envelope.details.limit:
  en: The limit that was reached.
  bg: Достигнатото ограничение.
  es: El límite que se ha alcanzado.
  uk: Обмеження, якого досягнуто.
docs.envelope.details.retry_after:
  en: How many seconds to wait before the next try, rounded up.
  bg: Колко секунди да се изчака преди следващия опит, закръглено нагоре.
  es: Cuántos segundos esperar antes del siguiente intento, redondeados hacia arriba.
  uk: Скільки секунд зачекати до наступної спроби, з округленням угору.
docs.envelope.details.suggested_backoff_ms:
  en: How many milliseconds to wait before the next try.
  bg: Колко милисекунди да се изчака преди следващия опит.
  es: Cuántos milisegundos esperar antes del siguiente intento.
  uk: Скільки мілісекунд зачекати до наступної спроби.
docs.envelope.details.window_seconds:
  en: The period of the rate limit, in seconds.
  bg: Периодът на ограничението на честотата в секунди.
  es: El periodo del límite de frecuencia, en segundos.
  uk: Період обмеження частоти в секундах.
docs.envelope.details.quota:
  en: The name of the quota that is used up.
  bg: Името на изчерпаната квота.
  es: El nombre de la cuota agotada.
  uk: Назва вичерпаного ліміту.
docs.envelope.details.resets_at:
  en: When the quota starts again, in UTC.
  bg: Кога се подновява квотата, по UTC.
  es: Cuándo se renueva la cuota, en UTC.
  uk: Коли ліміт поновиться, за UTC.
docs.envelope.details.cost:
  en: How many credits the call needs.
  bg: Колко кредита са нужни за извикването.
  es: Cuántos créditos necesita la llamada.
  uk: Скільки кредитів потрібно для виклику.
docs.envelope.details.balance:
  en: How many credits are left.
  bg: Колко кредита остават.
  es: Cuántos créditos quedan.
  uk: Скільки кредитів залишилося.
docs.envelope.details.timeout_ms:
  en: The time limit, in milliseconds.
  bg: Времевият лимит в милисекунди.
  es: El límite de tiempo, en milisegundos.
  uk: Обмеження часу в мілісекундах.
docs.envelope.details.reason:
  en: Why the tool is out of service.
  bg: Защо инструментът не работи.
  es: Por qué la herramienta está fuera de servicio.
  uk: Чому інструмент вимкнено.
docs.envelope.details.plans:
  en: The plans that include the tool.
  bg: Плановете, които включват инструмента.
  es: Los planes que incluyen la herramienta.
  uk: Тарифи, що включають цей інструмент.
docs.notice:
  en: When one of these tools is called without the input that it needs, it gives a normal result, not an error. The text starts with `{code}` and says how to supply the input. The structured content fits the tool's output schema. The call is not billed.
  bg: Когато някой от тези инструменти бъде извикан без нужните входни данни, той връща нормален резултат, а не грешка. Текстът започва с `{code}` и обяснява как да се подадат данните. Структурираното съдържание отговаря на изходната схема на инструмента. Извикването не се таксува.
  es: Si se llama a una de estas herramientas sin la entrada que necesita, devuelve un resultado normal, no un error. El texto empieza por `{code}` y explica cómo aportar la entrada. El contenido estructurado cumple el esquema de salida de la herramienta. La llamada no se factura.
  uk: Якщо один із цих інструментів викликати без потрібних вхідних даних, він повертає звичайний результат, а не помилку. Текст починається з `{code}` і пояснює, як надати дані. Структурований вміст відповідає вихідній схемі інструмента. Виклик не оплачується.
docs.notice.page:
  en: A person can also supply it in a browser
  bg: Данните могат да се подадат и през браузър
  es: También se puede aportar desde un navegador
  uk: Дані також можна надати в браузері
docs.notice.inputs: {en: Accepted inputs, bg: Приемани входни данни, es: Entradas admitidas, uk: Допустимі вхідні дані}

# Limits.
docs.limits.intro:
  en: A call runs only if it is within every limit that applies to it. A refused call uses up nothing.
  bg: Извикването се изпълнява само ако е в рамките на всички ограничения, които важат за него. Отказаното извикване не изразходва нищо.
  es: Una llamada solo se ejecuta si respeta todos los límites que se le aplican. Una llamada rechazada no consume nada.
  uk: Виклик виконується, лише якщо він не порушує жодного з обмежень, що його стосуються. Відхилений виклик нічого не витрачає.
docs.limits.shared:
  en: MCP shares an account's limits and balance with the service's other interfaces, such as its REST API.
  bg: Ограниченията и балансът на акаунта са общи за MCP и за другите интерфейси на услугата, например нейния REST API.
  es: MCP comparte los límites y el saldo de la cuenta con las demás interfaces del servicio, como su API REST.
  uk: Обмеження й баланс облікового запису спільні для MCP та інших інтерфейсів сервісу, як-от його REST API.
docs.limits.shared.no_credits:
  en: MCP shares an account's limits with the service's other interfaces, such as its REST API.
  bg: Ограниченията на акаунта са общи за MCP и за другите интерфейси на услугата, например нейния REST API.
  es: MCP comparte los límites de la cuenta con las demás interfaces del servicio, como su API REST.
  uk: Обмеження облікового запису спільні для MCP та інших інтерфейсів сервісу, як-от його REST API.
docs.limits.details:
  en: Limits in detail
  bg: Подробно за ограниченията
  es: Los límites en detalle
  uk: Докладно про обмеження
docs.limits.counting:
  en: How limits are counted
  bg: Как се отчитат ограниченията
  es: Cómo se cuentan los límites
  uk: Як рахуються обмеження
docs.limits.account:
  en: The tool `{name}` shows your exact limits, what you have used, and when it resets.
  bg: Инструментът `{name}` показва точните ви ограничения, колко сте използвали и кога се подновяват.
  es: La herramienta `{name}` muestra sus límites exactos, lo que ha consumido y cuándo se renuevan.
  uk: Інструмент `{name}` показує ваші точні обмеження, скільки використано й коли вони поновляться.
docs.plan.limit: {en: Limit, bg: Ограничение, es: Límite, uk: Обмеження}
docs.plan.rate: {en: Rate limit, bg: Ограничение на честотата, es: Límite de frecuencia, uk: Обмеження частоти}
docs.plan.rate_without_credits:
  en: Rate limit with no credits left
  bg: Ограничение на честотата при изчерпани кредити
  es: Límite de frecuencia sin créditos
  uk: Обмеження частоти, коли кредити вичерпано
docs.plan.quota.hourly:
  en: Hourly quota “{quota}”
  bg: Почасова квота „{quota}“
  es: Cuota horaria «{quota}»
  uk: Годинний ліміт «{quota}»
docs.plan.quota.daily:
  en: Daily quota “{quota}”
  bg: Дневна квота „{quota}“
  es: Cuota diaria «{quota}»
  uk: Денний ліміт «{quota}»
docs.plan.quota.monthly:
  en: Monthly quota “{quota}”
  bg: Месечна квота „{quota}“
  es: Cuota mensual «{quota}»
  uk: Місячний ліміт «{quota}»
docs.plan.starting_credits: {en: Starting credits, bg: Начални кредити, es: Créditos iniciales, uk: Початкові кредити}
docs.plan.monthly_credits: {en: Monthly credits, bg: Месечни кредити, es: Créditos mensuales, uk: Щомісячні кредити}
docs.plan.page_size:
  en: Largest page size of `{name}`
  bg: Най-голям размер на страница в `{name}`
  es: Tamaño máximo de página de `{name}`
  uk: Найбільший розмір сторінки в `{name}`
docs.plan.depth.always:
  en: Rows per query of `{name}`
  bg: Редове на заявка в `{name}`
  es: Filas por consulta de `{name}`
  uk: Рядків на запит у `{name}`
docs.plan.depth.when:
  en: Rows per query of `{name}` if {condition}
  bg: Редове на заявка в `{name}`, ако {condition}
  es: Filas por consulta de `{name}` si {condition}
  uk: Рядків на запит у `{name}`, якщо {condition}
docs.plan.depth.otherwise:
  en: Rows per query of `{name}` otherwise
  bg: Редове на заявка в `{name}` в останалите случаи
  es: Filas por consulta de `{name}` en los demás casos
  uk: Рядків на запит у `{name}` в інших випадках
docs.plan.default:
  en: The default plan is “{plan}”.
  bg: Планът по подразбиране е „{plan}“.
  es: El plan predeterminado es «{plan}».
  uk: Типовий тариф — «{plan}».
docs.plan.same:
  en: As on “{plan}”
  bg: Както в „{plan}“
  es: Como en «{plan}»
  uk: Як у тарифі «{plan}»
docs.plan.unchanged:
  en: No change
  bg: Без промяна
  es: Sin cambios
  uk: Без змін
docs.rates.common:
  en: Over all tools, the rate limit {scope} is {rates}.
  bg: За всички инструменти заедно ограничението на честотата {scope} е {rates}.
  es: Para el conjunto de las herramientas, el límite de frecuencia {scope} es de {rates}.
  uk: Для всіх інструментів разом обмеження частоти {scope} становить {rates}.
docs.rates.over:
  en: A call over a rate limit gets {codes}. Its `retry_after` is a wait that is long enough.
  bg: Извикване над ограничението на честотата получава {codes}. Достатъчно е да се изчака времето в `retry_after`.
  es: Una llamada que supera un límite de frecuencia recibe {codes}. Basta con esperar lo que indica `retry_after`.
  uk: Виклик понад обмеження частоти отримує {codes}. Достатньо зачекати стільки, скільки вказано в `retry_after`.
docs.rates.by_plan:
  en: Depends on the plan
  bg: Зависи от плана
  es: Depende del plan
  uk: Залежить від тарифу
docs.rates.several:
  en: Several apply
  bg: Важат няколко
  es: Se aplican varios
  uk: Діє кілька
docs.rates.window:
  en: A rate limit holds for every span of time of its length, wherever that span starts.
  bg: Ограничението на честотата важи за всеки период със съответната продължителност, независимо кога започва.
  es: Un límite de frecuencia rige en cualquier intervalo de esa duración, empiece cuando empiece.
  uk: Обмеження частоти діє для будь-якого проміжку відповідної тривалості, незалежно від того, коли він починається.
docs.rates.by_balance:
  en: A plan without a rate limit is limited by its balance. With no credits left, free tools run at the rates that the table of plans gives for that case.
  bg: План без ограничение на честотата е ограничен от баланса си. При изчерпани кредити безплатните инструменти работят с честотата, посочена за този случай в таблицата с плановете.
  es: Un plan sin límite de frecuencia está limitado por su saldo. Sin créditos, las herramientas gratuitas funcionan con la frecuencia que la tabla de planes indica para ese caso.
  uk: Тариф без обмеження частоти обмежений балансом. Коли кредити вичерпано, безкоштовні інструменти працюють із частотою, яку для цього випадку наведено в таблиці тарифів.
docs.rates.account:
  en: A limit per account counts the calls of all its access tokens together.
  bg: Ограничение, зададено на акаунт, отчита заедно извикванията с всички негови токени за достъп.
  es: Un límite por cuenta suma las llamadas de todos sus tokens de acceso.
  uk: Обмеження на обліковий запис враховує виклики з усіма його токенами доступу разом.
docs.rates.token:
  en: Refreshing an OAuth access token resets no limit.
  bg: Обновяването на OAuth токен за достъп не нулира нито едно ограничение.
  es: Renovar un token de acceso de OAuth no restablece ningún límite.
  uk: Оновлення токена доступу OAuth не скидає жодного обмеження.
docs.quota.hourly:
  en: When the hourly quota “{quota}” is used up, a call that needs it gets `{code}`. The field `resets_at` gives the next full hour, when it starts again.
  bg: Когато почасовата квота „{quota}“ е изчерпана, извикване, което се нуждае от нея, получава `{code}`. Полето `resets_at` посочва следващия кръгъл час, когато тя се подновява.
  es: Cuando se agota la cuota horaria «{quota}», una llamada que la necesita recibe `{code}`. El campo `resets_at` indica la siguiente hora en punto, cuando se renueva.
  uk: Коли годинний ліміт «{quota}» вичерпано, виклик, якому він потрібен, отримує `{code}`. Поле `resets_at` указує початок наступної години, коли ліміт поновиться.
docs.quota.daily:
  en: When the daily quota “{quota}” is used up, a call that needs it gets `{code}`. The field `resets_at` gives the next midnight UTC, when it starts again.
  bg: Когато дневната квота „{quota}“ е изчерпана, извикване, което се нуждае от нея, получава `{code}`. Полето `resets_at` посочва следващата полунощ по UTC, когато тя се подновява.
  es: Cuando se agota la cuota diaria «{quota}», una llamada que la necesita recibe `{code}`. El campo `resets_at` indica la siguiente medianoche UTC, cuando se renueva.
  uk: Коли денний ліміт «{quota}» вичерпано, виклик, якому він потрібен, отримує `{code}`. Поле `resets_at` указує найближчу північ за UTC, коли ліміт поновиться.
docs.quota.monthly:
  en: When the monthly quota “{quota}” is used up, a call that needs it gets `{code}`. The field `resets_at` gives the start of the next month in UTC, when it starts again.
  bg: Когато месечната квота „{quota}“ е изчерпана, извикване, което се нуждае от нея, получава `{code}`. Полето `resets_at` посочва началото на следващия месец по UTC, когато тя се подновява.
  es: Cuando se agota la cuota mensual «{quota}», una llamada que la necesita recibe `{code}`. El campo `resets_at` indica el inicio del mes siguiente en UTC, cuando se renueva.
  uk: Коли місячний ліміт «{quota}» вичерпано, виклик, якому він потрібен, отримує `{code}`. Поле `resets_at` указує початок наступного місяця за UTC, коли ліміт поновиться.
docs.quota.spending:
  en: Quotas count per account. Calls that do not need a quota still work when it is used up.
  bg: Квотите се отчитат поотделно за всеки акаунт. Извикванията, които не се нуждаят от дадена квота, работят и след изчерпването ѝ.
  es: Las cuotas se aplican a cada cuenta. Las llamadas que no necesitan una cuota siguen funcionando cuando esta se agota.
  uk: Ліміти діють окремо для кожного облікового запису. Виклики, яким ліміт не потрібен, працюють і після його вичерпання.
docs.quota.several:
  en: A call that is refused for one quota spends none of the others.
  bg: Извикване, отказано заради една квота, не изразходва нито една от останалите.
  es: Una llamada rechazada por una cuota no consume ninguna de las demás.
  uk: Виклик, відхилений через один ліміт, не витрачає жодного з інших.
docs.concurrency.cap:
  en: Over all tools, the limit is {calls} at once {scope}. A further call gets `{code}` at once.
  bg: За всички инструменти заедно ограничението е {calls} едновременно {scope}. Следващото извикване веднага получава `{code}`.
  es: Para el conjunto de las herramientas, el límite es de {calls} a la vez {scope}. Una llamada adicional recibe `{code}` de inmediato.
  uk: Для всіх інструментів разом обмеження становить {calls:acc} одночасно {scope}. Наступний виклик одразу отримує `{code}`.
docs.concurrency.waiting:
  en: Calls that are waiting for a slot count too.
  bg: Отчитат се и извикванията, които чакат свободно място.
  es: También cuentan las llamadas que esperan turno.
  uk: Враховуються й виклики, що чекають на вільне місце.
docs.concurrency.default:
  en: Each tool runs up to {calls} at once {scope}, unless it has a limit of its own.
  bg: Всеки инструмент изпълнява до {calls} едновременно {scope}, освен ако има собствено ограничение.
  es: Cada herramienta ejecuta hasta {calls} a la vez {scope}, salvo que tenga un límite propio.
  uk: Кожен інструмент виконує до {calls:gen} одночасно {scope}, якщо не має власного обмеження.
docs.concurrency.queue:
  en: When a tool is busy, a further call waits up to {wait} for a slot, first come, first served, unless the tool says otherwise. Then it gets {codes}.
  bg: Когато инструментът е зает, следващото извикване чака свободно място до {wait} по реда на постъпване, освен ако за инструмента е посочено друго. След това получава {codes}.
  es: Si una herramienta está ocupada, una llamada adicional espera turno hasta {wait}, por orden de llegada, salvo que la herramienta indique otra cosa. Después recibe {codes}.
  uk: Коли інструмент зайнятий, наступний виклик чекає на вільне місце до {wait:gen} у порядку надходження, якщо для інструмента не зазначено інше. Після цього він отримує {codes}.
docs.concurrency.no_queue:
  en: When a tool is busy, a further call gets {codes} at once, unless the tool says otherwise.
  bg: Когато инструментът е зает, следващото извикване веднага получава {codes}, освен ако за инструмента е посочено друго.
  es: Si una herramienta está ocupada, una llamada adicional recibe {codes} de inmediato, salvo que la herramienta indique otra cosa.
  uk: Коли інструмент зайнятий, наступний виклик одразу отримує {codes}, якщо для інструмента не зазначено інше.
docs.concurrency.own_backoff:
  en: A refusal suggests a wait of {wait}.
  bg: При отказ се препоръчва изчакване от {wait}.
  es: El rechazo sugiere una espera de {wait}.
  uk: У відмові рекомендовано зачекати {wait:acc}.
docs.concurrency.lane:
  en: The tools {tools} share the lane `{lane}`, so their calls count together.
  bg: Инструментите {tools} използват общия канал `{lane}`, затова извикванията им се отчитат заедно.
  es: Las herramientas {tools} comparten el carril `{lane}`, así que sus llamadas cuentan en conjunto.
  uk: Інструменти {tools} мають спільний канал `{lane}`, тому їхні виклики рахуються разом.
docs.concurrency.session:
  en: An MCP session spans the requests with one `Mcp-Session-Id`, or one `stdio` connection.
  bg: Една MCP сесия обхваща заявките с един и същ `Mcp-Session-Id` или една връзка през `stdio`.
  es: Una sesión MCP abarca las solicitudes con un mismo `Mcp-Session-Id`, o una conexión `stdio`.
  uk: Сеанс MCP — це запити з тим самим `Mcp-Session-Id` або одне з’єднання `stdio`.
docs.concurrency.stateless_tool:
  en: Protocol revision 2026-07-28 has no MCP sessions. There, a tool's limit per MCP session counts per access token.
  bg: Във версия 2026-07-28 на протокола няма MCP сесии. Там ограничението на инструмента за MCP сесия се отчита на токен за достъп.
  es: La revisión 2026-07-28 del protocolo no tiene sesiones MCP. En ella, el límite por sesión MCP de una herramienta se cuenta por token de acceso.
  uk: У версії протоколу 2026-07-28 немає сеансів MCP. У ній обмеження інструмента на сеанс MCP рахується на токен доступу.
docs.concurrency.stateless_cap:
  en: The limit per MCP session over all tools does not apply to revision 2026-07-28. The other limits do.
  bg: Общото за всички инструменти ограничение на MCP сесия не важи за версия 2026-07-28. Останалите ограничения важат.
  es: El límite por sesión MCP para el conjunto de las herramientas no se aplica a la revisión 2026-07-28. Los demás límites sí.
  uk: Спільне для всіх інструментів обмеження на сеанс MCP не діє у версії 2026-07-28. Решта обмежень діє.
docs.time.default:
  en: A call is stopped after {timeout}, unless its tool has a time limit of its own.
  bg: Извикването се прекратява след {timeout}, освен ако инструментът има собствен времеви лимит.
  es: Una llamada se detiene al cabo de {timeout}, salvo que la herramienta tenga un límite de tiempo propio.
  uk: Виклик зупиняється через {timeout:acc}, якщо інструмент не має власного обмеження часу.
docs.time.read:
  en: A read that reaches its time limit gets {codes}. If the client cancels a read, it stops.
  bg: Четене, което достигне времевия си лимит, получава {codes}. Ако клиентът отмени четене, то спира.
  es: Una lectura que alcanza su límite de tiempo recibe {codes}. Si el cliente cancela una lectura, esta se detiene.
  uk: Читання, що досягло обмеження часу, отримує {codes}. Якщо клієнт скасовує читання, воно зупиняється.
docs.time.write:
  en: "A write that reaches its time limit gets {codes}. It may have been applied, and nothing repeats it: with `retry_safe: false`, check the state before you call again. If the client cancels a write, it runs on to its end or its time limit."
  bg: "Запис, който достигне времевия си лимит, получава {codes}. Възможно е да е бил приложен и не се повтаря автоматично: при `retry_safe: false` проверете състоянието, преди да извикате отново. Ако клиентът отмени запис, той продължава до края си или до времевия си лимит."
  es: "Una escritura que alcanza su límite de tiempo recibe {codes}. Puede haberse aplicado y no se repite automáticamente: con `retry_safe: false`, compruebe el estado antes de volver a llamar. Si el cliente cancela una escritura, esta continúa hasta terminar o hasta su límite de tiempo."
  uk: "Запис, що досяг обмеження часу, отримує {codes}. Його могло бути застосовано, і автоматично він не повторюється: якщо `retry_safe: false`, перевірте стан, перш ніж викликати знову. Якщо клієнт скасовує запис, той триває до завершення або до обмеження часу."
docs.items.least:
  en: "`{name}` takes at least {items}."
  bg: "`{name}` приема поне {items}."
  es: "`{name}` admite como mínimo {items}."
  uk: "`{name}` приймає щонайменше {items:acc}."
docs.items.most:
  en: "`{name}` takes at most {items}."
  bg: "`{name}` приема най-много {items}."
  es: "`{name}` admite como máximo {items}."
  uk: "`{name}` приймає щонайбільше {items:acc}."
docs.items.between:
  en: "`{name}` takes from {least} to {items}."
  bg: "`{name}` приема от {least} до {items}."
  es: "`{name}` admite de {least} a {items}."
  uk: "`{name}` приймає від {least} до {items:gen}."
docs.paging.range:
  en: A page size out of range is refused with the range named. The server never changes it.
  bg: Размер на страница извън диапазона се отхвърля, като диапазонът се посочва. Сървърът никога не го променя сам.
  es: Un tamaño de página fuera del intervalo se rechaza indicando el intervalo. El servidor nunca lo cambia por su cuenta.
  uk: Розмір сторінки поза діапазоном відхиляється із зазначенням діапазону. Сервер ніколи не змінює його сам.
docs.paging.depth:
  en: If the page number × the page size is above the rows allowed per query, the call gets `{code}`.
  bg: Ако номерът × размерът на страницата надхвърля позволените редове на заявка, извикването получава `{code}`.
  es: Si el número × el tamaño de página supera las filas permitidas por consulta, la llamada recibe `{code}`.
  uk: Якщо номер × розмір сторінки перевищує дозволену кількість рядків на запит, виклик отримує `{code}`.

# Billing.
docs.billing.base:
  en: The base cost of a call is {credits}. A tool with a higher cost says so in its description.
  bg: Базовата цена на едно извикване е {credits}. Ако инструментът е по-скъп, това е посочено в описанието му.
  es: El coste base de una llamada es de {credits}. Si una herramienta tiene un coste mayor, su descripción lo indica.
  uk: Базова вартість виклику — {credits}. Якщо інструмент дорожчий, це зазначено в його описі.
docs.billing.no_base:
  en: Calls are free, unless a tool's description states a cost.
  bg: Извикванията са безплатни, освен ако в описанието на инструмента е посочена цена.
  es: Las llamadas son gratuitas, salvo que la descripción de la herramienta indique un coste.
  uk: Виклики безкоштовні, якщо в описі інструмента не зазначено вартість.
docs.billing.unbilled:
  en: This server reports the cost of each call, but keeps no balance.
  bg: Този сървър съобщава цената на всяко извикване, но не поддържа баланс.
  es: Este servidor informa del coste de cada llamada, pero no lleva un saldo.
  uk: Цей сервер повідомляє вартість кожного виклику, але не веде баланс.
docs.billing.reserved:
  en: Calls are billed in credits from the account's balance. The cost is reserved before a call runs and settled once, when it ends.
  bg: Извикванията се таксуват в кредити от баланса на акаунта. Цената се резервира преди изпълнението и се урежда еднократно, когато то приключи.
  es: Las llamadas se facturan en créditos del saldo de la cuenta. El coste se reserva antes de ejecutar la llamada y se liquida una sola vez, al terminar.
  uk: Виклики оплачуються кредитами з балансу облікового запису. Вартість резервується перед виконанням, а розрахунок відбувається один раз, після завершення.
docs.billing.reserve:
  en: Where the cost depends on the work, only the work that was done is charged. The highest cost is reserved, unless the tool says that it needs less to start.
  bg: Когато цената зависи от обема на работата, се таксува само извършената работа. Резервира се най-високата цена, освен ако за инструмента е посочено, че започва с по-малко.
  es: Cuando el coste depende del trabajo, solo se cobra el trabajo realizado. Se reserva el coste máximo, salvo que la herramienta indique que necesita menos para empezar.
  uk: Якщо вартість залежить від обсягу роботи, оплачується лише виконана робота. Резервується найбільша вартість, якщо для інструмента не вказано, що для початку досить меншої.
docs.billing.repeat:
  en: If the connection breaks before the answer, repeat the same call within 10 minutes. It is not charged twice. To make any retry safe, send the same `Idempotency-Key` header with each try.
  bg: Ако връзката прекъсне преди отговора, повторете същото извикване до 10 минути. То не се таксува два пъти. За да е безопасен всеки повторен опит, изпращайте една и съща заглавка `Idempotency-Key` при всеки опит.
  es: Si la conexión se corta antes de la respuesta, repita la misma llamada en un plazo de 10 minutos. No se cobra dos veces. Para que cualquier reintento sea seguro, envíe la misma cabecera `Idempotency-Key` en cada intento.
  uk: Якщо з’єднання обірвалося до відповіді, повторіть той самий виклик протягом 10 хвилин. Він не оплачується двічі. Щоб будь-яка повторна спроба була безпечною, щоразу надсилайте той самий заголовок `Idempotency-Key`.
docs.billing.work:
  en: Where the cost depends on the work, the highest cost is reserved, and only the work that was done is charged.
  bg: Когато цената зависи от обема на работата, се резервира най-високата цена, а се таксува само извършената работа.
  es: Cuando el coste depende del trabajo, se reserva el coste máximo y solo se cobra el trabajo realizado.
  uk: Якщо вартість залежить від обсягу роботи, резервується найбільша вартість, а оплачується лише виконана робота.
docs.billing.short:
  en: A call that the balance does not cover gets `{code}` with `http_status` {status}.
  bg: Извикване, за което балансът не стига, получава `{code}` с `http_status` {status}.
  es: Una llamada que el saldo no cubre recibe `{code}` con `http_status` {status}.
  uk: Виклик, на який не вистачає балансу, отримує `{code}` з `http_status` {status}.
docs.billing.free:
  en: Free tools still work with no credits left.
  bg: Безплатните инструменти работят и при изчерпани кредити.
  es: Las herramientas gratuitas siguen funcionando sin créditos.
  uk: Безкоштовні інструменти працюють, навіть коли кредити вичерпано.
docs.billing.monthly:
  en: Monthly credits lapse at the end of the month, in UTC. Starting credits and top-ups do not lapse.
  bg: Месечните кредити изтичат в края на месеца по UTC. Началните и допълнително заредените кредити не изтичат.
  es: Los créditos mensuales caducan al final del mes, en UTC. Los créditos iniciales y las recargas no caducan.
  uk: Щомісячні кредити анулюються наприкінці місяця за UTC. Початкові кредити й поповнення не мають строку дії.
docs.billing.unpaid:
  en: "Priced calls that run and end unpaid have a rate limit of their own {scope}, on every plan: {rates}."
  bg: "Платените извиквания, които се изпълняват, но завършват без таксуване, имат отделно ограничение на честотата {scope} във всеки план: {rates}."
  es: "Las llamadas de pago que se ejecutan y terminan sin cobrarse tienen su propio límite de frecuencia {scope}, en todos los planes: {rates}."
  uk: "Платні виклики, що виконуються, але завершуються без оплати, мають окреме обмеження частоти {scope} на кожному тарифі: {rates}."
docs.billing.all:
  en: All prices
  bg: Всички цени
  es: Todos los precios
  uk: Усі ціни
docs.ending:
  en: How the call ends
  bg: Как завършва извикването
  es: Cómo termina la llamada
  uk: Як завершується виклик
docs.ending.credits: {en: Credits, bg: Кредити, es: Créditos, uk: Кредити}
docs.ending.quota: {en: Quota, bg: Квота, es: Cuota, uk: Ліміт}
docs.ending.refused:
  en: Refused by a limit, or for invalid arguments
  bg: Отказ заради ограничение или невалидни аргументи
  es: Rechazo por un límite o por argumentos no válidos
  uk: Відмова через обмеження або недійсні аргументи
docs.ending.refused_or_notice:
  en: Refused by a limit or for invalid arguments, or answered with a notice
  bg: Отказ заради ограничение или невалидни аргументи, или отговор с известие
  es: Rechazo por un límite o por argumentos no válidos, o respuesta con un aviso
  uk: Відмова через обмеження чи недійсні аргументи або відповідь сповіщенням
docs.ending.success: {en: Success, bg: Успех, es: Éxito, uk: Успіх}
docs.ending.success_or_write:
  en: Success, also of a write whose client has gone
  bg: Успех, включително на запис, чийто клиент е прекъснал връзката
  es: Éxito, también de una escritura cuyo cliente se ha desconectado
  uk: Успіх, зокрема запису, клієнт якого від’єднався
docs.ending.cancelled:
  en: A read that the client cancels
  bg: Четене, отменено от клиента
  es: Una lectura que el cliente cancela
  uk: Читання, скасоване клієнтом
docs.ending.failed:
  en: The tool fails or reaches its time limit
  bg: Грешка в инструмента или достигнат времеви лимит
  es: La herramienta falla o alcanza su límite de tiempo
  uk: Помилка інструмента або вичерпаний час
docs.ending.unbilled: {en: Not charged, bg: Не се таксуват, es: No se cobran, uk: Не списуються}
docs.ending.charged: {en: Charged, bg: Таксуват се, es: Se cobran, uk: Списуються}
docs.ending.work:
  en: Charged for the work reported so far
  bg: Таксуват се за отчетената дотогава работа
  es: Se cobran por el trabajo registrado hasta entonces
  uk: Списуються за вже зараховану роботу
docs.ending.spent: {en: Spent, bg: Изразходва се, es: Se consume, uk: Витрачається}
docs.ending.unspent: {en: Not spent, bg: Не се изразходва, es: No se consume, uk: Не витрачається}
docs.ending.returned: {en: Given back, bg: Връща се, es: Se devuelve, uk: Повертається}
docs.ending.counted: {en: Counted, bg: Отчита се, es: Cuenta, uk: Зараховується}
docs.ending.uncounted: {en: Not counted, bg: Не се отчита, es: No cuenta, uk: Не зараховується}
docs.ending.unknown:
  en: A write whose outcome is unknown is noted in the account's credit ledger.
  bg: Запис с неизвестен изход се отбелязва в регистъра на кредитите на акаунта.
  es: Una escritura de resultado desconocido se anota en el registro de créditos de la cuenta.
  uk: Запис із невідомим результатом позначається в журналі кредитів облікового запису.

# Refusals before a call, and trouble with connecting.
docs.http.intro:
  en: These answers come before any tool is called, so they are HTTP errors and not tool results.
  bg: Тези отговори идват, преди да бъде извикан инструмент, затова са HTTP грешки, а не резултати от инструмент.
  es: Estas respuestas llegan antes de llamar a ninguna herramienta, por lo que son errores HTTP y no resultados de una herramienta.
  uk: Ці відповіді надходять ще до виклику інструмента, тому це помилки HTTP, а не результати інструмента.
docs.http.401:
  en: The access token is missing, invalid, expired or revoked. The answer has a `WWW-Authenticate` header. A token that is deleted or disconnected gets 401 from then on.
  bg: Токенът за достъп липсва, невалиден е, изтекъл е или е отнет. Отговорът има заглавка `WWW-Authenticate`. Изтрит или изключен токен получава 401 от този момент нататък.
  es: El token de acceso falta, no es válido, ha caducado o se ha revocado. La respuesta incluye la cabecera `WWW-Authenticate`. Un token eliminado o desconectado recibe 401 a partir de ese momento.
  uk: Токен доступу відсутній, недійсний, прострочений або відкликаний. Відповідь містить заголовок `WWW-Authenticate`. Видалений або відключений токен відтоді отримує 401.
docs.http.403:
  en: The access token lacks a scope that the tool needs.
  bg: Токенът за достъп няма право, което е нужно на инструмента.
  es: Al token de acceso le falta un permiso que la herramienta necesita.
  uk: Токену доступу бракує дозволу, потрібного інструменту.
docs.http.503:
  en: Login or the catalog of tools is briefly unavailable. Try again after the 2 to 5 seconds that the `Retry-After` header gives.
  bg: "Входът или каталогът с инструменти е недостъпен за кратко. Опитайте отново след времето в заглавката `Retry-After`: от 2 до 5 секунди."
  es: "El inicio de sesión o el catálogo de herramientas no está disponible momentáneamente. Vuelva a intentarlo tras el tiempo que indica la cabecera `Retry-After`: de 2 a 5 segundos."
  uk: "Вхід або каталог інструментів ненадовго недоступний. Повторіть спробу через час, указаний у заголовку `Retry-After`: від 2 до 5 секунд."
docs.trouble.sign: {en: What you see, bg: Какво виждате, es: Qué ve, uk: Що ви бачите}
docs.trouble.cure:
  en: The cause, and what to do
  bg: Причина и какво да направите
  es: La causa y qué hacer
  uk: Причина й що робити
docs.trouble.token.sign:
  en: The assistant asks you to sign in again, or reports 401
  bg: Асистентът иска да влезете отново или съобщава за 401
  es: El asistente le pide que vuelva a iniciar sesión o informa de un 401
  uk: Асистент просить увійти знову або повідомляє про 401
docs.trouble.token.cure:
  en: The access token is missing, deleted or disconnected. Connect again, or create a new access token.
  bg: Токенът за достъп липсва, изтрит е или е изключен. Свържете се отново или създайте нов токен за достъп.
  es: El token de acceso falta, se ha eliminado o se ha desconectado. Vuelva a conectarse o cree un token de acceso nuevo.
  uk: Токен доступу відсутній, видалений або відключений. Підключіться знову або створіть новий токен доступу.
docs.trouble.registration.sign:
  en: OAuth fails before the login page
  bg: OAuth завършва с грешка още преди страницата за вход
  es: OAuth falla antes de la página de inicio de sesión
  uk: OAuth завершується помилкою ще до сторінки входу
docs.trouble.registration.cure:
  en: The client may need dynamic registration, which not every sign-in service offers.
  bg: Клиентът може да изисква динамична регистрация, каквато не всяка услуга за вход предлага.
  es: Puede que el cliente necesite el registro dinámico, que no todos los servicios de inicio de sesión ofrecen.
  uk: Клієнт може потребувати динамічної реєстрації, яку підтримує не кожен сервіс входу.
docs.trouble.metadata.sign:
  en: An error page appears instead of the consent page
  bg: Вместо страницата за съгласие се появява страница с грешка
  es: Aparece una página de error en lugar de la página de consentimiento
  uk: Замість сторінки згоди з’являється сторінка помилки
docs.trouble.metadata.cure:
  en: The client's metadata document could not be read, or lacks its redirect address. Nothing was granted. Try later.
  bg: Документът с метаданни на клиента не е могъл да бъде прочетен или в него липсва адресът за пренасочване. Не е предоставен никакъв достъп. Опитайте по-късно.
  es: El documento de metadatos del cliente no se ha podido leer o no incluye su dirección de redirección. No se ha concedido nada. Inténtelo más tarde.
  uk: Документ із метаданими клієнта не вдалося прочитати, або в ньому немає адреси переспрямування. Жодного доступу не надано. Спробуйте пізніше.
docs.trouble.use_token:
  en: You can use an access token instead.
  bg: Вместо това можете да използвате токен за достъп.
  es: En su lugar, puede usar un token de acceso.
  uk: Натомість можна скористатися токеном доступу.

docs.section.resources:
  en: Resources
  bg: Ресурси
  es: Recursos
  uk: Ресурси

docs.section.prompts:
  en: Prompts
  bg: Подкани
  es: Prompts
  uk: Промпти

docs.section.questions:
  en: Questions to the person
  bg: Въпроси към човека
  es: Preguntas a la persona
  uk: Запитання до людини

docs.name:
  en: Name
  bg: Име
  es: Nombre
  uk: Назва

docs.uri:
  en: URI
  bg: URI
  es: URI
  uk: URI

docs.mime_type:
  en: Media type
  bg: Тип на съдържанието
  es: Tipo de contenido
  uk: Тип вмісту

docs.planned.callout.other:
  en: It is planned and not yet available.
  bg: Планирано е и все още не е достъпно.
  es: Está previsto y aún no está disponible.
  uk: Це заплановано й поки недоступно.

docs.arguments.none.other:
  en: It takes no arguments.
  bg: Не приема аргументи.
  es: No recibe argumentos.
  uk: Аргументів немає.

docs.only_on.other:
  en: It is served only at {paths}.
  bg: Предлага се само на {paths}.
  es: Solo se ofrece en {paths}.
  uk: Доступно лише за адресою {paths}.

docs.result.structured.other:
  en: "`resources/read` gives a JSON object, as the text of its contents."
  bg: "`resources/read` връща JSON обект като текст на съдържанието."
  es: "`resources/read` devuelve un objeto JSON como texto de su contenido."
  uk: "`resources/read` повертає об’єкт JSON як текст вмісту."

docs.result.resource:
  en: "`resources/read` gives its contents."
  bg: "`resources/read` връща съдържанието му."
  es: "`resources/read` devuelve su contenido."
  uk: "`resources/read` повертає його вміст."

docs.result.prompt:
  en: "`prompts/get` gives its messages."
  bg: "`prompts/get` връща съобщенията."
  es: "`prompts/get` devuelve sus mensajes."
  uk: "`prompts/get` повертає його повідомлення."

docs.result.app:
  en: A host that supports MCP Apps shows the result in an app.
  bg: Хост, който поддържа MCP Apps, показва резултата в приложение.
  es: Un host compatible con MCP Apps muestra el resultado en una aplicación.
  uk: Хост із підтримкою MCP Apps показує результат у застосунку.

docs.question.confirm:
  en: Before a call runs, the person must accept this. Asking costs nothing.
  bg: Преди изпълнението човекът трябва да потвърди следното. Въпросът не се таксува.
  es: Antes de ejecutar la llamada, la persona debe aceptar lo siguiente. Preguntar no cuesta nada.
  uk: Перед виконанням людина має підтвердити таке. Саме запитання безкоштовне.

docs.question.form:
  en: "A call may ask the person this:"
  bg: "Извикването може да зададе на човека този въпрос:"
  es: "La llamada puede preguntar esto a la persona:"
  uk: "Виклик може поставити людині таке запитання:"

docs.question.page:
  en: "A call may ask the person to open a page, with these words:"
  bg: "Извикването може да помоли човека да отвори страница със следния текст:"
  es: "La llamada puede pedir a la persona que abra una página, con este texto:"
  uk: "Виклик може попросити людину відкрити сторінку з таким текстом:"

docs.errors.other:
  en: A failure is a JSON-RPC error, with the error object as its `data`.
  bg: Неуспехът е грешка на JSON-RPC, а обектът на грешката е в нейното поле `data`.
  es: Un fallo es un error de JSON-RPC, con el objeto de error en su campo `data`.
  uk: Збій повертається як помилка JSON-RPC з об’єктом помилки в полі `data`.
