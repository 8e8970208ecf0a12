# The sentences on cost, limits and rules that descriptions and docs share. Model-written.
# Backticks mark code. No other markup applies.
sentence.and: {en: "{others} and {last}", bg: "{others} и {last}", es: "{others} y {last}", uk: "{others} і {last}"}
sentence.or: {en: "{others} or {last}", bg: "{others} или {last}", es: "{others} o {last}", uk: "{others} або {last}"}
sentence.per.session: {en: per MCP session, bg: на MCP сесия, es: por sesión MCP, uk: на сеанс MCP}
sentence.per.token: {en: per access token, bg: на токен за достъп, es: por token de acceso, uk: на токен доступу}
sentence.per.account: {en: per account, bg: на акаунт, es: por cuenta, uk: на обліковий запис}
sentence.per.server:
  en: across all users
  bg: общо за всички потребители
  es: entre todos los usuarios
  uk: на всіх користувачів разом
sentence.on_plan:
  en: "{value} (plan “{plan}”)"
  bg: "{value} (план „{plan}“)"
  es: "{value} (plan «{plan}»)"
  uk: "{value} (тариф «{plan}»)"

sentence.deprecated:
  en: This tool is deprecated and may be removed.
  bg: Този инструмент е остарял и може да бъде премахнат.
  es: Esta herramienta está obsoleta y puede retirarse.
  uk: Цей інструмент застарів, і його можуть вилучити.

# Only this sentence may say "costs credits". {price} is one of the next three.
sentence.plan_title: {en: "“{plan}”", bg: "„{plan}“", es: "«{plan}»", uk: "«{plan}»"}
sentence.plans:
  en: "It needs the plan {plans}."
  bg: "Изисква план {plans}."
  es: "Requiere el plan {plans}."
  uk: "Потрібен тариф {plans}."
sentence.for_plans:
  en: "Plan {plans} — {sentences}"
  bg: "План {plans} — {sentences}"
  es: "Plan {plans} — {sentences}"
  uk: "Тариф {plans} — {sentences}"
sentence.reserve:
  en: A call needs {credits} to start, and reserves more as it learns the size of the work.
  bg: За да започне, извикването се нуждае от {credits} и резервира още, когато стане ясен обемът на работата.
  es: Una llamada necesita {credits} para empezar y reserva más a medida que conoce el volumen del trabajo.
  uk: Для початку виклику потрібно мати {credits}; решта резервується, коли стає відомий обсяг роботи.
sentence.idempotency:
  en: To retry a call, send the same `{name}` and arguments, and never a new key. For {keep}, that gives the first result, and nothing is applied or charged twice.
  bg: При повторен опит изпратете същия `{name}` и същите аргументи, а не нов ключ. В продължение на {keep} това връща първия резултат и нищо не се прилага или таксува два пъти.
  es: Para reintentar una llamada, envíe el mismo `{name}` y los mismos argumentos, nunca una clave nueva. Durante {keep}, eso devuelve el primer resultado y nada se aplica ni se cobra dos veces.
  uk: Для повторної спроби надішліть той самий `{name}` і ті самі аргументи, а не новий ключ. Ще {keep:acc} це повертатиме перший результат, і нічого не буде виконано чи оплачено двічі.

sentence.cost:
  en: "This tool costs credits: {price}."
  bg: "Този инструмент струва кредити: {price}."
  es: "Esta herramienta cuesta créditos: {price}."
  uk: "Цей інструмент витрачає кредити: {price}."
sentence.price.fixed:
  en: "{base} per call"
  bg: "{base} на извикване"
  es: "{base} por llamada"
  uk: "{base} за виклик"
sentence.price.work:
  en: "{each} per {unit}, up to {max} per call"
  bg: "{each} на {unit}, най-много {max} на извикване"
  es: "{each} por {unit}, hasta {max} por llamada"
  uk: "{each} за {unit}, щонайбільше {max} за виклик"
sentence.price.both:
  en: "{base} per call plus {each} per {unit}, up to {max} in all"
  bg: "{base} на извикване плюс {each} на {unit}, общо най-много {max}"
  es: "{base} por llamada más {each} por {unit}, hasta {max} en total"
  uk: "{base} за виклик плюс {each} за {unit}, разом щонайбільше {max}"
sentence.price.unit: {en: unit of work, bg: единица работа, es: unidad de trabajo, uk: одиницю роботи}

# {scope} is one of sentence.per.*.
sentence.concurrency:
  en: The tool runs up to {calls} at once {scope}.
  bg: Инструментът изпълнява до {calls} едновременно {scope}.
  es: La herramienta ejecuta hasta {calls} a la vez {scope}.
  uk: Інструмент виконує до {calls:gen} одночасно {scope}.
sentence.concurrency.one:
  en: The tool runs only {calls} at a time {scope}.
  bg: Инструментът изпълнява само {calls} в даден момент {scope}.
  es: La herramienta ejecuta solo {calls} a la vez {scope}.
  uk: Інструмент виконує лише {calls:acc} за раз {scope}.
sentence.concurrency.unlimited:
  en: The tool has no limit of its own on concurrent calls.
  bg: Инструментът няма собствено ограничение за едновременни извиквания.
  es: La herramienta no tiene un límite propio de llamadas simultáneas.
  uk: Інструмент не має власного обмеження одночасних викликів.
sentence.shared.calls:
  en: The limit is {calls} at once {scope}.
  bg: Ограничението е {calls} едновременно {scope}.
  es: El límite es de {calls} a la vez {scope}.
  uk: Обмеження становить {calls:acc} одночасно {scope}.
sentence.shared.groups:
  en: All tools in the group {groups} share this limit.
  bg: Това ограничение е общо за всички инструменти от групата {groups}.
  es: Todas las herramientas del grupo {groups} comparten este límite.
  uk: Це обмеження спільне для всіх інструментів із групи {groups}.
sentence.shared.tags:
  en: All tools with the tag {tags} share this limit.
  bg: Това ограничение е общо за всички инструменти с етикет {tags}.
  es: Todas las herramientas con la etiqueta {tags} comparten este límite.
  uk: Це обмеження спільне для всіх інструментів із міткою {tags}.
sentence.shared.both:
  en: All tools in the group {groups} and all with the tag {tags} share this limit.
  bg: Това ограничение е общо за всички инструменти от групата {groups} и за всички с етикет {tags}.
  es: Todas las herramientas del grupo {groups} y todas las que tienen la etiqueta {tags} comparten este límite.
  uk: Це обмеження спільне для всіх інструментів із групи {groups} і для всіх із міткою {tags}.
sentence.lane:
  en: Every tool that names the lane `{lane}` shares this limit.
  bg: Това ограничение е общо за всички инструменти, за които е посочен каналът `{lane}`.
  es: Todas las herramientas que indican el carril `{lane}` comparten este límite.
  uk: Це обмеження спільне для всіх інструментів, для яких зазначено канал `{lane}`.
sentence.queue:
  en: A further call waits up to {wait} for a slot.
  bg: Следващото извикване чака свободно място до {wait}.
  es: Una llamada adicional espera turno hasta {wait}.
  uk: Наступний виклик чекає на вільне місце до {wait:gen}.
sentence.queue.none:
  en: A further call is refused at once.
  bg: Следващото извикване се отхвърля веднага.
  es: Una llamada adicional se rechaza de inmediato.
  uk: Наступний виклик одразу відхиляється.
sentence.max_result:
  en: A result of more than {size} bytes is cut.
  bg: Резултат над {size} байта се съкращава.
  es: Un resultado de más de {size} bytes se recorta.
  uk: Результат, розмір якого в байтах перевищує {size}, скорочується.
sentence.timeout:
  en: A call is stopped after {timeout}.
  bg: Извикването се прекратява след {timeout}.
  es: La llamada se detiene al cabo de {timeout}.
  uk: Виклик зупиняється через {timeout:acc}.
sentence.rates:
  en: "Rate limit {scope}: {rates}."
  bg: "Ограничение на честотата {scope}: {rates}."
  es: "Límite de frecuencia {scope}: {rates}."
  uk: "Обмеження частоти {scope}: {rates}."
sentence.rate.second:
  en: "{calls} a second"
  bg: "{calls} в секунда"
  es: "{calls} por segundo"
  uk: "{calls} на секунду"
sentence.rate.minute:
  en: "{calls} a minute"
  bg: "{calls} в минута"
  es: "{calls} por minuto"
  uk: "{calls} на хвилину"
sentence.rate.hour: {en: "{calls} an hour", bg: "{calls} на час", es: "{calls} por hora", uk: "{calls} на годину"}
sentence.rate.day: {en: "{calls} a day", bg: "{calls} на ден", es: "{calls} al día", uk: "{calls} на день"}
sentence.rate.window:
  en: "{calls} in {window}"
  bg: "{calls} за {window}"
  es: "{calls} cada {window}"
  uk: "{calls} за {window:acc}"
sentence.spends.hourly:
  en: Each call counts toward the hourly quota “{quota}”.
  bg: Всяко извикване се отчита в почасовата квота „{quota}“.
  es: Cada llamada se descuenta de la cuota horaria «{quota}».
  uk: Кожен виклик зараховується в годинний ліміт «{quota}».
sentence.spends.daily:
  en: Each call counts toward the daily quota “{quota}”.
  bg: Всяко извикване се отчита в дневната квота „{quota}“.
  es: Cada llamada se descuenta de la cuota diaria «{quota}».
  uk: Кожен виклик зараховується в денний ліміт «{quota}».
sentence.spends.monthly:
  en: Each call counts toward the monthly quota “{quota}”.
  bg: Всяко извикване се отчита в месечната квота „{quota}“.
  es: Cada llamada se descuenta de la cuota mensual «{quota}».
  uk: Кожен виклик зараховується в місячний ліміт «{quota}».
sentence.spends_when.hourly:
  en: If {condition}, the call counts toward the hourly quota “{quota}”.
  bg: Ако {condition}, извикването се отчита в почасовата квота „{quota}“.
  es: Si {condition}, la llamada se descuenta de la cuota horaria «{quota}».
  uk: Якщо {condition}, виклик зараховується в годинний ліміт «{quota}».
sentence.spends_when.daily:
  en: If {condition}, the call counts toward the daily quota “{quota}”.
  bg: Ако {condition}, извикването се отчита в дневната квота „{quota}“.
  es: Si {condition}, la llamada se descuenta de la cuota diaria «{quota}».
  uk: Якщо {condition}, виклик зараховується в денний ліміт «{quota}».
sentence.spends_when.monthly:
  en: If {condition}, the call counts toward the monthly quota “{quota}”.
  bg: Ако {condition}, извикването се отчита в месечната квота „{quota}“.
  es: Si {condition}, la llamada se descuenta de la cuota mensual «{quota}».
  uk: Якщо {condition}, виклик зараховується в місячний ліміт «{quota}».
sentence.page_size:
  en: The page size `{size}` is from {min} to {max}; the default is {default}.
  bg: Размерът на страницата `{size}` е от {min} до {max}; по подразбиране е {default}.
  es: El tamaño de página `{size}` va de {min} a {max}; el valor predeterminado es {default}.
  uk: Розмір сторінки `{size}` — від {min} до {max}; типове значення — {default}.
sentence.depth.always:
  en: "`{page}` × `{size}` may be at most {max}."
  bg: "`{page}` × `{size}` може да е най-много {max}."
  es: "`{page}` × `{size}` puede ser como máximo {max}."
  uk: "`{page}` × `{size}` може становити щонайбільше {max}."
sentence.depth.when:
  en: If {condition}, `{page}` × `{size}` may be at most {max}.
  bg: Ако {condition}, `{page}` × `{size}` може да е най-много {max}.
  es: Si {condition}, `{page}` × `{size}` puede ser como máximo {max}.
  uk: Якщо {condition}, `{page}` × `{size}` може становити щонайбільше {max}.
sentence.depth.otherwise:
  en: Otherwise `{page}` × `{size}` may be at most {max}.
  bg: В останалите случаи `{page}` × `{size}` може да е най-много {max}.
  es: En los demás casos, `{page}` × `{size}` puede ser como máximo {max}.
  uk: В інших випадках `{page}` × `{size}` може становити щонайбільше {max}.

# Rules on which fields go together.
rule.give_one:
  en: "Give exactly one of these: {options}."
  bg: "Подайте точно едно от следните: {options}."
  es: "Indique exactamente una de estas opciones: {options}."
  uk: "Укажіть рівно один із цих варіантів: {options}."
rule.give_any:
  en: "Give at least one of these: {options}."
  bg: "Подайте поне едно от следните: {options}."
  es: "Indique al menos una de estas opciones: {options}."
  uk: "Укажіть принаймні один із цих варіантів: {options}."
rule.one:
  en: "Exactly one of these must hold: {options}."
  bg: "Трябва да е изпълнено точно едно от следните условия: {options}."
  es: "Debe cumplirse exactamente una de estas condiciones: {options}."
  uk: "Має виконуватися рівно одна з цих умов: {options}."
rule.any:
  en: "At least one of these must hold: {options}."
  bg: "Трябва да е изпълнено поне едно от следните условия: {options}."
  es: "Debe cumplirse al menos una de estas condiciones: {options}."
  uk: "Має виконуватися принаймні одна з цих умов: {options}."
rule.never:
  en: Do not give `{name}`.
  bg: Не подавайте `{name}`.
  es: No indique `{name}`.
  uk: Не вказуйте `{name}`.
rule.not_together:
  en: Do not give {names} together.
  bg: Не подавайте {names} заедно.
  es: No indique {names} a la vez.
  uk: Не вказуйте {names} разом.
rule.not:
  en: "This must not hold: {rule}."
  bg: "Не трябва да е изпълнено следното: {rule}."
  es: "No debe cumplirse lo siguiente: {rule}."
  uk: "Не має виконуватися така умова: {rule}."
rule.needs:
  en: If {condition}, give {names}.
  bg: Ако {condition}, подайте {names}.
  es: Si {condition}, indique {names}.
  uk: Якщо {condition}, укажіть {names}.
rule.if:
  en: "If {condition}, this must hold: {rule}."
  bg: "Ако {condition}, трябва да е изпълнено следното: {rule}."
  es: "Si {condition}, debe cumplirse lo siguiente: {rule}."
  uk: "Якщо {condition}, має виконуватися така умова: {rule}."

# Clauses that stand for {condition}, {rule} and {options}.
rule.present: {en: "`{name}` is given", bg: "`{name}` е подадено", es: "se indica `{name}`", uk: "вказано `{name}`"}
rule.absent:
  en: "`{name}` is not given"
  bg: "`{name}` не е подадено"
  es: no se indica `{name}`
  uk: не вказано `{name}`
rule.is:
  en: "`{name}` is {value}"
  bg: "`{name}` е {value}"
  es: "`{name}` es {value}"
  uk: "`{name}` дорівнює {value}"
rule.is_if_given:
  en: "`{name}` is {value} or left out"
  bg: "`{name}` е {value} или липсва"
  es: "`{name}` es {value} o se omite"
  uk: "`{name}` дорівнює {value} або не вказано"
rule.fits:
  en: "`{name}` fits {value}"
  bg: "`{name}` отговаря на {value}"
  es: "`{name}` cumple {value}"
  uk: "`{name}` відповідає {value}"
rule.fits_if_given:
  en: "`{name}` fits {value} or is left out"
  bg: "`{name}` отговаря на {value} или липсва"
  es: "`{name}` cumple {value} o se omite"
  uk: "`{name}` відповідає {value} або не вказано"
rule.object_fits:
  en: the value fits `{schema}`
  bg: стойността отговаря на `{schema}`
  es: el valor cumple `{schema}`
  uk: значення відповідає `{schema}`
rule.false:
  en: the condition ({rule}) does not hold
  bg: условието ({rule}) не е изпълнено
  es: no se cumple la condición ({rule})
  uk: умова ({rule}) не виконується
rule.either:
  en: "({options}, but only one of them)"
  bg: "({options}, но само едно от тях)"
  es: "({options}, pero solo una de las opciones)"
  uk: "({options}, але лише щось одне)"

sentence.deprecated.other:
  en: It is deprecated and may be removed.
  bg: Вече не се препоръчва и може да бъде премахнато.
  es: Su uso está desaconsejado y puede eliminarse.
  uk: Це застаріло й може бути вилучено.

sentence.job:
  en: A call that takes more than {wait} goes on as a job, and answers with a `job_id` for `job_get`. Its result is kept for {keep}.
  bg: Извикване, което трае повече от {wait}, продължава като задача и връща `job_id` за `job_get`. Резултатът се пази {keep}.
  es: Una llamada que tarda más de {wait} continúa como un trabajo y devuelve un `job_id` para `job_get`. Su resultado se conserva durante {keep}.
  uk: Виклик, що триває понад {wait:acc}, продовжується як завдання й повертає `job_id` для `job_get`. Результат зберігається {keep:acc}.

sentence.job.always:
  en: A call runs as a job, and answers with a `job_id` for `job_get`. Its result is kept for {keep}.
  bg: Извикването се изпълнява като задача и връща `job_id` за `job_get`. Резултатът се пази {keep}.
  es: La llamada se ejecuta como un trabajo y devuelve un `job_id` para `job_get`. Su resultado se conserva durante {keep}.
  uk: Виклик виконується як завдання й повертає `job_id` для `job_get`. Результат зберігається {keep:acc}.

sentence.jobs:
  en: "The most jobs per account: {running} running, and {kept} kept."
  bg: "Най-много задачи на акаунт: {running} изпълняващи се и {kept} запазени."
  es: "Máximo de trabajos por cuenta: {running} en ejecución y {kept} conservados."
  uk: "Найбільша кількість завдань на обліковий запис: у роботі — {running}, збережених — {kept}."

sentence.confirm:
  en: The person is asked to confirm each call. A client that cannot ask is refused.
  bg: Човекът трябва да потвърди всяко извикване. Клиент, който не може да попита, получава отказ.
  es: Se pide a la persona que confirme cada llamada. Si el cliente no puede preguntar, se rechaza.
  uk: Людина має підтвердити кожен виклик. Клієнт, який не може запитати, отримує відмову.

sentence.confirm.optional:
  en: The person is asked to confirm each call, if the client can ask.
  bg: Човекът трябва да потвърди всяко извикване, ако клиентът може да попита.
  es: Se pide a la persona que confirme cada llamada, si el cliente puede preguntar.
  uk: Людина має підтвердити кожен виклик, якщо клієнт може запитати.

sentence.uncounted:
  en: Its calls do not count towards the limits over all tools.
  bg: Извикванията му не се броят към общите ограничения.
  es: Sus llamadas no cuentan para los límites comunes.
  uk: Його виклики не враховуються у спільних обмеженнях.
