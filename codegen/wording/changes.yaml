# What `toolcat diff` says of each change. Model-written.
# No markup applies: a name or a value is marked as code where it is filled in.

# The frame of release notes.
notes.title:
  en: "{service} {version}: release notes"
  bg: "{service} {version}: бележки към изданието"
  es: "{service} {version}: notas de la versión"
  uk: "{service} {version}: примітки до випуску"
notes.none:
  en: Nothing has changed for clients.
  bg: За клиентите няма промени.
  es: No hay cambios para los clientes.
  uk: Для клієнтів нічого не змінилося.
notes.breaking:
  en: Breaking changes
  bg: Несъвместими промени
  es: Cambios incompatibles
  uk: Несумісні зміни
notes.breaking.advice:
  en: Check your integration against each of these changes.
  bg: Проверете интеграцията си спрямо всяка от тези промени.
  es: Revise su integración teniendo en cuenta cada uno de estos cambios.
  uk: Перевірте свою інтеграцію з огляду на кожну з цих змін.
notes.safe:
  en: Compatible changes
  bg: Съвместими промени
  es: Cambios compatibles
  uk: Сумісні зміни
notes.service:
  en: The whole service
  bg: Цялата услуга
  es: Todo el servicio
  uk: Увесь сервіс
notes.plan:
  en: Plan {name}
  bg: План {name}
  es: Plan {name}
  uk: Тариф {name}
notes.error:
  en: Error {name}
  bg: Грешка {name}
  es: Error {name}
  uk: Помилка {name}
notes.tool:
  en: Tool {name}
  bg: Инструмент {name}
  es: Herramienta {name}
  uk: Інструмент {name}
notes.resource:
  en: Resource {name}
  bg: Ресурс {name}
  es: Recurso {name}
  uk: Ресурс {name}
notes.prompt:
  en: Prompt {name}
  bg: Подкана {name}
  es: Prompt {name}
  uk: Промпт {name}
notes.unlimited:
  en: unlimited
  bg: без ограничение
  es: sin límite
  uk: без обмежень
notes.unset:
  en: not set
  bg: не е зададено
  es: sin definir
  uk: не задано

# After `change.` comes the id that JSON output gives the change. {old} and {new} may be notes.unlimited or notes.unset.
change.tool-added:
  en: This tool is new. {summary}
  bg: Този инструмент е нов. {summary}
  es: Esta herramienta es nueva. {summary}
  uk: Це новий інструмент. {summary}
change.tool-removed:
  en: This tool is no longer available.
  bg: Този инструмент вече не е достъпен.
  es: Esta herramienta ya no está disponible.
  uk: Цей інструмент більше недоступний.
change.tool-planned:
  en: This tool is planned and not yet available. {summary}
  bg: Този инструмент е планиран и все още не е достъпен. {summary}
  es: Esta herramienta está prevista y aún no está disponible. {summary}
  uk: Цей інструмент заплановано, але він ще недоступний. {summary}
change.tool-unplanned:
  en: This tool is no longer planned.
  bg: Този инструмент вече не е планиран.
  es: Esta herramienta ya no está prevista.
  uk: Цей інструмент більше не заплановано.
change.tool-deprecated:
  en: This tool is deprecated and may be removed. {note}
  bg: Този инструмент е остарял и може да бъде премахнат. {note}
  es: Esta herramienta está obsoleta y puede retirarse. {note}
  uk: Цей інструмент застарів, і його можуть вилучити. {note}
change.tool-undeprecated:
  en: This tool is no longer deprecated.
  bg: Този инструмент вече не се смята за остарял.
  es: Esta herramienta ya no se considera obsoleta.
  uk: Цей інструмент більше не вважається застарілим.
change.tool-served:
  en: It is now served at {path}.
  bg: Вече е достъпен на адрес {path}.
  es: Ahora está disponible en {path}.
  uk: Тепер він доступний за адресою {path}.
change.tool-unserved:
  en: It is no longer served at {path}.
  bg: Вече не е достъпен на адрес {path}.
  es: Ya no está disponible en {path}.
  uk: Він більше недоступний за адресою {path}.
change.description-changed:
  en: Its title, description or metadata has changed.
  bg: Заглавието, описанието или метаданните му са променени.
  es: Han cambiado su título, su descripción o sus metadatos.
  uk: Змінилися його назва, опис або метадані.
change.setting-changed:
  en: "The value of {name} is now {new} (before: {old})."
  bg: "Стойността на {name} вече е {new} (преди: {old})."
  es: "El valor de {name} es ahora {new} (antes: {old})."
  uk: "Значення {name} тепер — {new} (раніше: {old})."
change.scope-added:
  en: An access token now needs the scope {name}.
  bg: Токенът за достъп вече трябва да има правото {name}.
  es: El token de acceso necesita ahora el permiso {name}.
  uk: Токен доступу тепер повинен мати дозвіл {name}.
change.scope-removed:
  en: An access token no longer needs the scope {name}.
  bg: Токенът за достъп вече не се нуждае от правото {name}.
  es: El token de acceso ya no necesita el permiso {name}.
  uk: Токен доступу більше не потребує дозволу {name}.

# Arguments.
change.argument-added:
  en: The optional argument {field} is new.
  bg: Добавен е незадължителният аргумент {field}.
  es: Se ha añadido el argumento opcional {field}.
  uk: Додано необов’язковий аргумент {field}.
change.argument-claimed:
  en: The optional argument {field} is new. That name took any value before, and some are now refused.
  bg: Добавен е незадължителният аргумент {field}. Досега това име приемаше всяка стойност, а вече някои се отхвърлят.
  es: Se ha añadido el argumento opcional {field}. Ese nombre admitía antes cualquier valor, y ahora se rechazan algunos.
  uk: Додано необов’язковий аргумент {field}. Раніше це ім’я приймало будь-яке значення, а тепер деякі відхиляються.
change.argument-removed:
  en: The argument {field} was removed.
  bg: Аргументът {field} е премахнат.
  es: Se ha eliminado el argumento {field}.
  uk: Аргумент {field} вилучено.
change.argument-required:
  en: The argument {field} is now required.
  bg: Аргументът {field} вече е задължителен.
  es: El argumento {field} es ahora obligatorio.
  uk: Аргумент {field} тепер обов’язковий.
change.argument-optional:
  en: The argument {field} is now optional.
  bg: Аргументът {field} вече не е задължителен.
  es: El argumento {field} es ahora opcional.
  uk: Аргумент {field} тепер необов’язковий.
change.argument-narrowed:
  en: The argument {field} may refuse values that it accepted ({detail}).
  bg: Аргументът {field} може да отхвърля стойности, които е приемал ({detail}).
  es: El argumento {field} puede rechazar valores que antes aceptaba ({detail}).
  uk: Аргумент {field} може відхиляти значення, які приймав раніше ({detail}).
change.argument-widened:
  en: The argument {field} accepts more values ({detail}).
  bg: Аргументът {field} приема повече стойности ({detail}).
  es: El argumento {field} acepta más valores ({detail}).
  uk: Аргумент {field} приймає більше значень ({detail}).
change.argument-deprecated:
  en: The argument {field} is deprecated.
  bg: Аргументът {field} е остарял.
  es: El argumento {field} está obsoleto.
  uk: Аргумент {field} застарів.
change.default-changed:
  en: "The default of {field} is now {new} (before: {old})."
  bg: "Стойността по подразбиране на {field} вече е {new} (преди: {old})."
  es: "El valor predeterminado de {field} es ahora {new} (antes: {old})."
  uk: "Типове значення {field} тепер — {new} (раніше: {old})."
change.header-changed:
  en: "The HTTP header for {field} is now {new} (before: {old})."
  bg: "HTTP заглавката за {field} вече е {new} (преди: {old})."
  es: "La cabecera HTTP de {field} es ahora {new} (antes: {old})."
  uk: "Заголовок HTTP для {field} тепер — {new} (раніше: {old})."
change.input-narrowed:
  en: Some arguments that were valid are now refused.
  bg: Някои аргументи, които бяха валидни, вече се отхвърлят.
  es: Ahora se rechazan algunos argumentos que eran válidos.
  uk: Деякі аргументи, що були дійсними, тепер відхиляються.
change.input-widened:
  en: The rules on arguments have changed, and all that were valid still are.
  bg: Правилата за аргументите са променени, но всички валидни досега остават валидни.
  es: Las reglas de los argumentos han cambiado, y todos los que eran válidos siguen siéndolo.
  uk: Правила для аргументів змінилися, але всі дійсні аргументи залишаються дійсними.
change.input-undecided:
  en: The rules on arguments have changed, and may refuse some that were valid.
  bg: Правилата за аргументите са променени и може да отхвърлят някои валидни досега.
  es: Las reglas de los argumentos han cambiado y pueden rechazar algunos que eran válidos.
  uk: Правила для аргументів змінилися й можуть відхиляти деякі з тих, що були дійсними.
change.requirement-added:
  en: "A call must now give a value to at least one of these: {names}."
  bg: "Извикването вече трябва да задава стойност на поне едно от следните: {names}."
  es: "La llamada debe dar ahora un valor al menos a uno de estos: {names}."
  uk: "Виклик тепер має задавати значення принаймні для одного з цих аргументів: {names}."
change.requirement-removed:
  en: "A call may now leave out all of these: {names}."
  bg: "Извикването вече може да пропусне всички от следните: {names}."
  es: "La llamada puede omitir ahora todos estos: {names}."
  uk: "Виклик тепер може пропустити всі ці аргументи: {names}."

# Results, and the details of errors.
change.field-added:
  en: The result has the new field {field}.
  bg: Резултатът има ново поле {field}.
  es: El resultado tiene el nuevo campo {field}.
  uk: Результат має нове поле {field}.
change.field-unexpected:
  en: The result has the new field {field}, which the old schema does not allow.
  bg: Резултатът има ново поле {field}, което старата схема не допуска.
  es: El resultado tiene el nuevo campo {field}, que el esquema anterior no admite.
  uk: Результат має нове поле {field}, якого стара схема не допускає.
change.field-removed:
  en: The field {field} was removed from the result.
  bg: Полето {field} е премахнато от резултата.
  es: Se ha eliminado el campo {field} del resultado.
  uk: Поле {field} вилучено з результату.
change.field-required:
  en: The field {field} is now always in the result.
  bg: Полето {field} вече винаги присъства в резултата.
  es: El campo {field} aparece ahora siempre en el resultado.
  uk: Поле {field} тепер завжди є в результаті.
change.field-optional:
  en: The field {field} may now be missing from the result.
  bg: Полето {field} вече може да липсва в резултата.
  es: El campo {field} puede faltar ahora en el resultado.
  uk: Поле {field} тепер може бути відсутнім у результаті.
change.field-narrowed:
  en: The result's field {field} has fewer possible values ({detail}).
  bg: Полето {field} в резултата има по-малко възможни стойности ({detail}).
  es: El campo {field} del resultado tiene menos valores posibles ({detail}).
  uk: Поле результату {field} має менше можливих значень ({detail}).
change.field-widened:
  en: The result's field {field} may hold values that it did not before ({detail}).
  bg: Полето {field} в резултата може да съдържа стойности, каквито не е имало преди ({detail}).
  es: El campo {field} del resultado puede contener valores que antes no tenía ({detail}).
  uk: Поле результату {field} може містити значення, яких не було раніше ({detail}).
change.field-deprecated:
  en: The result's field {field} is deprecated.
  bg: Полето {field} в резултата е остаряло.
  es: El campo {field} del resultado está obsoleto.
  uk: Поле результату {field} застаріло.
change.output-narrowed:
  en: The schema of the result has changed, and every result still fits the old one.
  bg: Схемата на резултата е променена, но всеки резултат отговаря и на старата.
  es: El esquema del resultado ha cambiado, y todo resultado sigue cumpliendo el anterior.
  uk: Схема результату змінилася, але кожен результат і далі відповідає старій.
change.output-widened:
  en: Some results no longer fit the old schema.
  bg: Някои резултати вече не отговарят на старата схема.
  es: Algunos resultados ya no cumplen el esquema anterior.
  uk: Деякі результати більше не відповідають старій схемі.
change.output-undecided:
  en: The schema of the result has changed, and some results may not fit the old one.
  bg: Схемата на резултата е променена и някои резултати може да не отговарят на старата.
  es: El esquema del resultado ha cambiado, y puede que algunos resultados no cumplan el anterior.
  uk: Схема результату змінилася, і деякі результати можуть не відповідати старій.
change.output-structured:
  en: It now returns structured data instead of content blocks.
  bg: Вече връща структурирани данни вместо блокове съдържание.
  es: Ahora devuelve datos estructurados en lugar de bloques de contenido.
  uk: Тепер він повертає структуровані дані замість блоків вмісту.
change.output-unstructured:
  en: It now returns content blocks instead of structured data.
  bg: Вече връща блокове съдържание вместо структурирани данни.
  es: Ahora devuelve bloques de contenido en lugar de datos estructurados.
  uk: Тепер він повертає блоки вмісту замість структурованих даних.

# Errors.
change.error-added:
  en: A call can now end with the error {code}.
  bg: Извикването вече може да завърши с грешката {code}.
  es: Una llamada puede terminar ahora con el error {code}.
  uk: Виклик тепер може завершитися помилкою {code}.
change.error-removed:
  en: The error code {code} is no longer returned.
  bg: Кодът за грешка {code} вече не се връща.
  es: Ya no se devuelve el código de error {code}.
  uk: Код помилки {code} більше не повертається.
change.code-replaced:
  en: A call that got the code {old} now gets {new}.
  bg: Извикване, което е получавало кода {old}, вече получава {new}.
  es: Una llamada que recibía el código {old} recibe ahora {new}.
  uk: Виклик, який отримував код {old}, тепер отримує {new}.

# Limits and prices.
change.plan-excluded:
  en: The plan {name} can no longer call it.
  bg: Планът {name} вече не може да го извиква.
  es: El plan {name} ya no puede llamarla.
  uk: На тарифі {name} його більше не можна викликати.

change.plan-included:
  en: The plan {name} can now call it.
  bg: Планът {name} вече може да го извиква.
  es: El plan {name} ya puede llamarla.
  uk: На тарифі {name} його тепер можна викликати.

change.on-plan:
  en: This holds for the plan {plan}.
  bg: Това важи за плана {plan}.
  es: Esto se aplica al plan {plan}.
  uk: Це стосується тарифу {plan}.

change.price-changed:
  en: "The price is now {new} (before: {old})."
  bg: "Цената вече е {new} (преди: {old})."
  es: "El precio es ahora de {new} (antes: {old})."
  uk: "Ціна тепер — {new} (раніше: {old})."
change.timeout-changed:
  en: "The time limit is now {new} (before: {old})."
  bg: "Времевият лимит вече е {new} (преди: {old})."
  es: "El límite de tiempo es ahora de {new} (antes: {old})."
  uk: "Обмеження часу тепер — {new} (раніше: {old})."
change.concurrency-changed:
  en: "The limit on concurrent calls is now {new} (before: {old})."
  bg: "Ограничението за едновременни извиквания вече е {new} (преди: {old})."
  es: "El límite de llamadas simultáneas queda así: {new} (antes: {old})."
  uk: "Обмеження одночасних викликів тепер — {new} (раніше: {old})."
change.tool-renamed:
  en: This tool was called {name}. That name still works.
  bg: Този инструмент се казваше {name}. Това име продължава да работи.
  es: Esta herramienta se llamaba {name}. Ese nombre sigue funcionando.
  uk: Цей інструмент називався {name}. Ця назва й надалі працює.
change.alias-added:
  en: It can now also be called as {name}.
  bg: Вече може да се извиква и като {name}.
  es: Ahora también se puede llamar como {name}.
  uk: Тепер його можна викликати також як {name}.
change.alias-removed:
  en: It can no longer be called as {name}.
  bg: Вече не може да се извиква като {name}.
  es: Ya no se puede llamar como {name}.
  uk: Його більше не можна викликати як {name}.
change.shared-rate-changed:
  en: "The rate limit that it shares with other tools is now {new} (before: {old})."
  bg: "Ограничението на честотата, което е общо с други инструменти, вече е {new} (преди: {old})."
  es: "El límite de frecuencia que comparte con otras herramientas queda así: {new} (antes: {old})."
  uk: "Обмеження частоти, спільне з іншими інструментами, тепер — {new} (раніше: {old})."
change.shared-concurrency-changed:
  en: "The limit on concurrent calls that it shares with other tools is now {new} (before: {old})."
  bg: "Ограничението за едновременни извиквания, което е общо с други инструменти, вече е {new} (преди: {old})."
  es: "El límite de llamadas simultáneas que comparte con otras herramientas queda así: {new} (antes: {old})."
  uk: "Обмеження одночасних викликів, спільне з іншими інструментами, тепер — {new} (раніше: {old})."
change.limit-shared:
  en: It now shares a limit with more tools.
  bg: Едно от ограниченията му вече е общо с повече инструменти.
  es: Ahora comparte un límite con más herramientas.
  uk: Одне з його обмежень тепер спільне з більшою кількістю інструментів.
change.lane-shared:
  en: It now shares its limit on concurrent calls with more tools.
  bg: Ограничението му за едновременни извиквания вече е общо с повече инструменти.
  es: Ahora comparte su límite de llamadas simultáneas con más herramientas.
  uk: Його обмеження одночасних викликів тепер спільне з більшою кількістю інструментів.
change.queue-changed:
  en: "The longest wait for a slot is now {new} (before: {old})."
  bg: "Най-дългото чакане за свободно място вече е {new} (преди: {old})."
  es: "La espera máxima de turno es ahora de {new} (antes: {old})."
  uk: "Найдовше очікування на вільне місце тепер — {new} (раніше: {old})."
change.rate-changed:
  en: "The rate limit is now {new} (before: {old})."
  bg: "Ограничението на честотата вече е {new} (преди: {old})."
  es: "El límite de frecuencia queda así: {new} (antes: {old})."
  uk: "Обмеження частоти тепер — {new} (раніше: {old})."
change.rate-without-credits-changed:
  en: "The rate limit at a zero balance is now {new} (before: {old})."
  bg: "Ограничението на честотата при нулев баланс вече е {new} (преди: {old})."
  es: "El límite de frecuencia con saldo cero queda así: {new} (antes: {old})."
  uk: "Обмеження частоти за нульового балансу тепер — {new} (раніше: {old})."
change.unpaid-rate-changed:
  en: "The limit on priced calls that end unpaid is now {new} (before: {old})."
  bg: "Ограничението за платени извиквания, които завършват без таксуване, вече е {new} (преди: {old})."
  es: "El límite de llamadas de pago que terminan sin cobro queda así: {new} (antes: {old})."
  uk: "Обмеження для платних викликів, що завершуються без оплати, тепер — {new} (раніше: {old})."
change.quota-spent:
  en: More of its calls now count toward the quota {name}.
  bg: По-голяма част от извикванията му вече се отчита в квотата {name}.
  es: Ahora se descuentan más llamadas suyas de la cuota {name}.
  uk: Тепер більше його викликів зараховується в ліміт {name}.
change.quota-spared:
  en: Fewer of its calls now count toward the quota {name}.
  bg: По-малка част от извикванията му вече се отчита в квотата {name}.
  es: Ahora se descuentan menos llamadas suyas de la cuota {name}.
  uk: Тепер менше його викликів зараховується в ліміт {name}.
change.quota-changed:
  en: "The quota {name} is now {new} (before: {old})."
  bg: "Квотата {name} вече е {new} (преди: {old})."
  es: "La cuota {name} queda así: {new} (antes: {old})."
  uk: "Ліміт {name} тепер — {new} (раніше: {old})."
change.paging-added:
  en: It now returns its results a page at a time.
  bg: Вече връща резултатите си страница по страница.
  es: Ahora devuelve sus resultados página a página.
  uk: Тепер він повертає результати посторінково.
change.page-size-changed:
  en: "On the plan {plan}, the largest page size is now {new} (before: {old})."
  bg: "В плана {plan} най-големият размер на страницата вече е {new} (преди: {old})."
  es: "En el plan {plan}, el tamaño máximo de página es ahora {new} (antes: {old})."
  uk: "У тарифі {plan} найбільший розмір сторінки тепер — {new} (раніше: {old})."
change.depth-lowered:
  en: Some calls may now reach fewer results by paging.
  bg: Някои извиквания вече може да достигат по-малко резултати чрез страниране.
  es: Algunas llamadas pueden alcanzar ahora menos resultados al paginar.
  uk: Деякі виклики тепер можуть отримати менше результатів через перегортання сторінок.
change.depth-raised:
  en: Some calls can now reach more results by paging.
  bg: Някои извиквания вече могат да достигат повече резултати чрез страниране.
  es: Algunas llamadas pueden alcanzar ahora más resultados al paginar.
  uk: Деякі виклики тепер можуть отримати більше результатів через перегортання сторінок.

# Plans and endpoints.
change.billing-started:
  en: Calls are now charged to an account's credits.
  bg: Извикванията вече се таксуват от кредитите на акаунта.
  es: Las llamadas se cobran ahora de los créditos de la cuenta.
  uk: Вартість викликів тепер списується з кредитів облікового запису.
change.plan-added:
  en: This plan is new.
  bg: Този план е нов.
  es: Este plan es nuevo.
  uk: Це новий тариф.
change.plan-removed:
  en: This plan was removed.
  bg: Този план е премахнат.
  es: Se ha eliminado este plan.
  uk: Цей тариф вилучено.
change.default-plan-changed:
  en: "The default plan is now {new} (before: {old})."
  bg: "Планът по подразбиране вече е {new} (преди: {old})."
  es: "El plan predeterminado es ahora {new} (antes: {old})."
  uk: "Типовий тариф тепер — {new} (раніше: {old})."
change.monthly-credits-changed:
  en: "The monthly grant is now {new} (before: {old})."
  bg: "Месечното начисление вече е {new} (преди: {old})."
  es: "La asignación mensual es ahora de {new} (antes: {old})."
  uk: "Щомісячне нарахування тепер — {new} (раніше: {old})."
change.starting-credits-changed:
  en: "The starting grant is now {new} (before: {old})."
  bg: "Началното начисление вече е {new} (преди: {old})."
  es: "La asignación inicial es ahora de {new} (antes: {old})."
  uk: "Початкове нарахування тепер — {new} (раніше: {old})."
change.endpoint-added:
  en: The endpoint {path} is new.
  bg: Добавена е крайната точка {path}.
  es: Se ha añadido el punto de conexión {path}.
  uk: Додано кінцеву точку {path}.
change.endpoint-removed:
  en: The endpoint {path} was removed.
  bg: Крайната точка {path} е премахната.
  es: Se ha eliminado el punto de conexión {path}.
  uk: Кінцеву точку {path} вилучено.
change.endpoint-language-changed:
  en: "The language of the endpoint {path} is now {new} (before: {old})."
  bg: "Езикът на крайната точка {path} вече е {new} (преди: {old})."
  es: "El idioma del punto de conexión {path} es ahora {new} (antes: {old})."
  uk: "Мова кінцевої точки {path} тепер — {new} (раніше: {old})."
change.default-endpoint-changed:
  en: Over stdio, the server now offers the tools of another endpoint.
  bg: През stdio сървърът вече предлага инструментите на друга крайна точка.
  es: Por stdio, el servidor ofrece ahora las herramientas de otro punto de conexión.
  uk: Через stdio сервер тепер надає інструменти іншої кінцевої точки.

change.tool-added.other:
  en: It is new. {summary}
  bg: Добавено е. {summary}
  es: Es una novedad. {summary}
  uk: Додано. {summary}

change.tool-removed.other:
  en: It is no longer available.
  bg: Вече не е достъпно.
  es: Ya no está disponible.
  uk: Більше недоступно.

change.tool-planned.other:
  en: It is planned and not yet available. {summary}
  bg: Планирано е и все още не е достъпно. {summary}
  es: Está previsto y aún no está disponible. {summary}
  uk: Заплановано й поки недоступно. {summary}

change.tool-unplanned.other:
  en: It is no longer planned.
  bg: Вече не е планирано.
  es: Ya no está previsto.
  uk: Більше не планується.

change.tool-deprecated.other:
  en: It is deprecated and may be removed. {note}
  bg: Вече не се препоръчва и може да бъде премахнато. {note}
  es: Su uso está desaconsejado y puede eliminarse. {note}
  uk: Застаріло й може бути вилучено. {note}

change.tool-undeprecated.other:
  en: It is no longer deprecated.
  bg: Отново се препоръчва.
  es: Su uso ya no está desaconsejado.
  uk: Більше не вважається застарілим.

change.content-changed:
  en: Its content has changed.
  bg: Съдържанието е променено.
  es: Su contenido ha cambiado.
  uk: Вміст змінено.

change.app-changed:
  en: Its app has changed.
  bg: Приложението му е променено.
  es: Su aplicación ha cambiado.
  uk: Його застосунок змінився.

change.question-changed:
  en: The question {name} has changed.
  bg: Въпросът {name} е променен.
  es: La pregunta {name} ha cambiado.
  uk: Запитання {name} змінилося.
