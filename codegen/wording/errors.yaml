# The texts of the built-in errors. Model-written.

error.INVALID_ARGUMENTS.description:
  en: The arguments do not fit the input schema.
  bg: Аргументите не отговарят на входната схема.
  es: Los argumentos no cumplen el esquema de entrada.
  uk: Аргументи не відповідають вхідній схемі.

error.INVALID_ARGUMENTS.message:
  en: The arguments are not valid. {problems}
  bg: Аргументите не са валидни. {problems}
  es: Los argumentos no son válidos. {problems}
  uk: Аргументи недійсні. {problems}

error.INVALID_ARGUMENTS.hint:
  en: Correct the arguments listed in `details.validation_errors` and call again.
  bg: Поправете аргументите, посочени в `details.validation_errors`, и повторете извикването.
  es: Corrija los argumentos indicados en `details.validation_errors` y repita la llamada.
  uk: Виправте аргументи, зазначені в `details.validation_errors`, і повторіть виклик.

error.SESSION_BUSY.description:
  en: Too many calls are running in this MCP session, or of this tool.
  bg: Твърде много едновременни извиквания в тази MCP сесия или на този инструмент.
  es: Hay demasiadas llamadas simultáneas en esta sesión MCP o a esta herramienta.
  uk: Забагато одночасних викликів у цьому сеансі MCP або цього інструмента.

error.SESSION_BUSY.message:
  en: Too many concurrent calls. The limit is {limit}.
  bg: Твърде много едновременни извиквания. Ограничението е {limit}.
  es: Demasiadas llamadas simultáneas. El límite es {limit}.
  uk: Забагато одночасних викликів. Обмеження — {limit}.

error.SESSION_BUSY.hint:
  en: Let a running call finish, or try again in {wait}.
  bg: Изчакайте текущо извикване да завърши или опитайте отново след {wait}.
  es: Espere a que termine una llamada en curso o vuelva a intentarlo dentro de {wait}.
  uk: Дочекайтеся завершення поточного виклику або повторіть спробу через {wait:acc}.

error.ACCOUNT_BUSY.description:
  en: Too many calls are running over all MCP sessions together.
  bg: Твърде много едновременни извиквания във всички MCP сесии общо.
  es: Hay demasiadas llamadas simultáneas entre todas las sesiones MCP.
  uk: Забагато одночасних викликів у всіх сеансах MCP разом.

error.ACCOUNT_BUSY.message:
  en: Too many concurrent calls over all MCP sessions. The limit is {limit}.
  bg: Твърде много едновременни извиквания във всички MCP сесии. Ограничението е {limit}.
  es: Demasiadas llamadas simultáneas entre todas las sesiones MCP. El límite es {limit}.
  uk: Забагато одночасних викликів у всіх сеансах MCP. Обмеження — {limit}.

error.ACCOUNT_BUSY.hint:
  en: Make fewer calls at once, and try again in {wait}.
  bg: Правете по-малко едновременни извиквания и опитайте отново след {wait}.
  es: Haga menos llamadas simultáneas y vuelva a intentarlo dentro de {wait}.
  uk: Робіть менше одночасних викликів і повторіть спробу через {wait:acc}.

error.RATE_LIMITED.description:
  en: A rate limit is reached.
  bg: Достигнато е ограничение на честотата.
  es: Se ha alcanzado un límite de frecuencia.
  uk: Досягнуто обмеження частоти.

error.RATE_LIMITED.message:
  en: "The rate limit is reached: {limit} in {window}. Try again in {wait}."
  bg: "Ограничението на честотата е достигнато: {limit} за {window}. Опитайте отново след {wait}."
  es: "Se ha alcanzado el límite de frecuencia: {limit} en {window}. Vuelva a intentarlo dentro de {wait}."
  uk: "Досягнуто обмеження частоти: {limit} за {window:acc}. Повторіть спробу через {wait:acc}."

error.RATE_LIMITED.hint:
  en: Wait {wait}, then repeat the call. This one was not billed.
  bg: Изчакайте {wait} и повторете извикването. Това извикване не е таксувано.
  es: Espere {wait} y repita la llamada. Esta no se ha facturado.
  uk: Зачекайте {wait:acc} і повторіть виклик. Цей виклик не оплачується.

error.QUOTA_EXCEEDED.description:
  en: A quota is used up.
  bg: Квотата е изчерпана.
  es: Se ha agotado una cuota.
  uk: Ліміт вичерпано.

error.QUOTA_EXCEEDED.message:
  en: The quota `{quota}` ({limit}) is used up. It resets at {resets_at}.
  bg: Квотата `{quota}` ({limit}) е изчерпана. Подновява се на {resets_at}.
  es: Se ha agotado la cuota `{quota}` ({limit}). Se renueva el {resets_at}.
  uk: Ліміт `{quota}` ({limit}) вичерпано. Він поновиться {resets_at}.

error.QUOTA_EXCEEDED.hint:
  en: Do not repeat the call before {resets_at}. Tell the user.
  bg: Не повтаряйте извикването преди {resets_at}. Уведомете потребителя.
  es: No repita la llamada antes del {resets_at}. Informe al usuario.
  uk: Не повторюйте виклик до {resets_at}. Повідомте користувача.

error.INSUFFICIENT_CREDITS.description:
  en: The balance does not cover the call.
  bg: Балансът не покрива извикването.
  es: El saldo no cubre la llamada.
  uk: На балансі недостатньо кредитів для виклику.

error.INSUFFICIENT_CREDITS.message:
  en: This call needs {cost}, and the balance is {balance}.
  bg: Това извикване изисква {cost}, а балансът е {balance}.
  es: Esta llamada necesita {cost} y el saldo es de {balance}.
  uk: Для цього виклику потрібно {cost:acc}, а на балансі — {balance}.

error.INSUFFICIENT_CREDITS.hint:
  en: Ask the user to add credits. Until then, a retry changes nothing.
  bg: Помолете потребителя да добави кредити. Дотогава повторен опит не променя нищо.
  es: Pida al usuario que añada créditos. Hasta entonces, reintentar no cambia nada.
  uk: Попросіть користувача додати кредити. До того повторна спроба нічого не змінить.

error.PAGE_TOO_DEEP.description:
  en: The page lies past the rows that the plan allows for one query.
  bg: Страницата е след последния ред, който планът позволява за една заявка.
  es: La página supera las filas que el plan permite por consulta.
  uk: Сторінка виходить за межі кількості рядків, яку тариф дозволяє для одного запиту.

error.PAGE_TOO_DEEP.message:
  en: This page is too deep. Page number × page size may be at most {limit}.
  bg: Тази страница е твърде далеч. Номерът × размерът на страницата може да е най-много {limit}.
  es: Esta página está demasiado lejos. El número × el tamaño de página puede ser como máximo {limit}.
  uk: Ця сторінка задалеко. Номер × розмір сторінки може становити щонайбільше {limit}.

error.PAGE_TOO_DEEP.hint:
  en: Ask for an earlier or a smaller page, or narrow the query.
  bg: Поискайте по-предна или по-малка страница или стеснете заявката.
  es: Pida una página anterior o más pequeña, o acote la consulta.
  uk: Запитайте ближчу чи меншу сторінку або звузьте запит.

error.TIMEOUT.description:
  en: The call reached its time limit.
  bg: Извикването достигна времевия си лимит.
  es: La llamada alcanzó su límite de tiempo.
  uk: Виклик досяг обмеження часу.

error.TIMEOUT.message:
  en: The call was stopped after {timeout}.
  bg: Извикването беше прекратено след {timeout}.
  es: La llamada se detuvo al cabo de {timeout}.
  uk: Виклик зупинено через {timeout:acc}.

error.TIMEOUT.hint:
  en: Try again, asking for less if you can.
  bg: Опитайте отново, по възможност с по-малка заявка.
  es: Vuelva a intentarlo y, si puede, pida menos.
  uk: Повторіть спробу, якщо можливо — з меншим запитом.

error.WRITE_OUTCOME_UNKNOWN.description:
  en: A write ended with no result, for example at its time limit, and may have been applied.
  bg: Операция за запис приключи без резултат, например при достигане на времевия си лимит, и може да е приложена.
  es: Una escritura terminó sin resultado, por ejemplo al alcanzar su límite de tiempo, y puede haberse aplicado.
  uk: Операція запису завершилася без результату, наприклад через обмеження часу, і могла бути застосована.

error.WRITE_OUTCOME_UNKNOWN.message:
  en: The call ended after {timeout} with no result. Its change may have been applied.
  bg: Извикването приключи след {timeout} без резултат. Промяната може да е приложена.
  es: La llamada terminó al cabo de {timeout} sin resultado. El cambio puede haberse aplicado.
  uk: Виклик завершився через {timeout:acc} без результату. Зміну могло бути застосовано.

error.WRITE_OUTCOME_UNKNOWN.hint:
  en: Do not repeat the call. First read the current state to see whether it took effect.
  bg: Не повтаряйте извикването. Първо проверете текущото състояние, за да видите дали е приложено.
  es: No repita la llamada. Consulte primero el estado actual para ver si surtió efecto.
  uk: Не повторюйте виклик. Спершу перевірте поточний стан, щоб дізнатися, чи він подіяв.

error.UNAVAILABLE.description:
  en: Something that the call needs is down for now.
  bg: Нещо, от което извикването зависи, временно не работи.
  es: Algo que la llamada necesita no está disponible por ahora.
  uk: Щось потрібне для виклику тимчасово не працює.

error.UNAVAILABLE.message:
  en: The service is briefly unavailable.
  bg: Услугата е временно недостъпна.
  es: El servicio no está disponible por el momento.
  uk: Сервіс тимчасово недоступний.

error.UNAVAILABLE.hint:
  en: Try again in a few seconds.
  bg: Опитайте отново след няколко секунди.
  es: Vuelva a intentarlo dentro de unos segundos.
  uk: Повторіть спробу через кілька секунд.

error.INTERNAL_ERROR.description:
  en: The service failed while it handled the call.
  bg: В услугата възникна грешка при обработката на извикването.
  es: El servicio falló al atender la llamada.
  uk: Під час обробки виклику в сервісі стався збій.

error.INTERNAL_ERROR.message:
  en: The service failed to complete the call.
  bg: Услугата не успя да завърши извикването.
  es: El servicio no pudo completar la llamada.
  uk: Сервісу не вдалося завершити виклик.

error.INTERNAL_ERROR.hint:
  en: Tell the user. The fault is in the service, not in the arguments.
  bg: Уведомете потребителя. Грешката е в услугата, а не в аргументите.
  es: Informe al usuario. El fallo está en el servicio, no en los argumentos.
  uk: Повідомте користувача. Збій стався в сервісі, а не через аргументи.

error.retryable.hint:
  en: The same call may succeed later.
  bg: Същото извикване може да успее по-късно.
  es: La misma llamada puede funcionar más tarde.
  uk: Той самий виклик може вдатися пізніше.

error.final.hint:
  en: Repeating the same call changes nothing.
  bg: Повтарянето на същото извикване не променя нищо.
  es: Repetir la misma llamada no cambia nada.
  uk: Повторення того самого виклику нічого не змінить.

error.PLAN_REQUIRED.description:
  en: The account's plan does not include the tool.
  bg: Планът на акаунта не включва инструмента.
  es: El plan de la cuenta no incluye la herramienta.
  uk: Тариф облікового запису не включає цей інструмент.

error.PLAN_REQUIRED.message:
  en: This account's plan does not include this tool.
  bg: Планът на този акаунт не включва този инструмент.
  es: El plan de esta cuenta no incluye esta herramienta.
  uk: Тариф цього облікового запису не включає цей інструмент.

error.PLAN_REQUIRED.hint:
  en: "Tell the user that it needs one of these plans: {plans}. Do not repeat the call until the plan has changed."
  bg: "Кажете на потребителя, че е нужен един от тези планове: {plans}. Не повтаряйте извикването, докато планът не бъде сменен."
  es: "Indique al usuario que necesita uno de estos planes: {plans}. No repita la llamada hasta que cambie el plan."
  uk: "Повідомте користувачеві, що потрібен один із цих тарифів: {plans}. Не повторюйте виклик, доки тариф не зміниться."

error.ACCOUNT_SUSPENDED.description:
  en: The service has suspended the account.
  bg: Услугата е блокирала акаунта.
  es: El servicio ha suspendido la cuenta.
  uk: Сервіс призупинив обліковий запис.

error.ACCOUNT_SUSPENDED.message:
  en: This account is suspended.
  bg: Този акаунт е блокиран.
  es: Esta cuenta está suspendida.
  uk: Цей обліковий запис призупинено.

error.ACCOUNT_SUSPENDED.hint:
  en: Tell the user to contact the service. No tool can be called until then.
  bg: Кажете на потребителя да се свърже с услугата. Дотогава не може да се извика никой инструмент.
  es: Indique al usuario que se ponga en contacto con el servicio. Hasta entonces no se puede llamar a ninguna herramienta.
  uk: Порадьте користувачеві звернутися до сервісу. До того часу жоден інструмент викликати не можна.

error.TOOL_DISABLED.description:
  en: The tool is out of service for now. `details.reason` says why, if a reason was given.
  bg: Инструментът временно не работи. `details.reason` посочва причината, ако има такава.
  es: La herramienta está fuera de servicio por ahora. `details.reason` indica el motivo, si lo hay.
  uk: Інструмент тимчасово вимкнено. `details.reason` містить причину, якщо її вказано.

error.TOOL_DISABLED.message:
  en: This tool is out of service for now.
  bg: Този инструмент временно не работи.
  es: Esta herramienta está fuera de servicio por ahora.
  uk: Цей інструмент тимчасово вимкнено.

error.TOOL_DISABLED.hint:
  en: Tell the user, or use another tool. This call was not billed.
  bg: Уведомете потребителя или използвайте друг инструмент. Това извикване не е таксувано.
  es: Informe al usuario o use otra herramienta. Esta llamada no se ha facturado.
  uk: Повідомте користувача або скористайтеся іншим інструментом. Цей виклик не оплачується.

error.IDEMPOTENCY_CONFLICT.description:
  en: An idempotency key has come again with another tool or other arguments.
  bg: Ключ за идемпотентност е изпратен отново с друг инструмент или други аргументи.
  es: Una clave de idempotencia se ha repetido con otra herramienta u otros argumentos.
  uk: Ключ ідемпотентності надіслано повторно з іншим інструментом або іншими аргументами.

error.IDEMPOTENCY_CONFLICT.message:
  en: This idempotency key belongs to a call with another tool or other arguments.
  bg: Този ключ за идемпотентност принадлежи на извикване с друг инструмент или други аргументи.
  es: Esta clave de idempotencia pertenece a una llamada con otra herramienta u otros argumentos.
  uk: Цей ключ ідемпотентності належить виклику з іншим інструментом або іншими аргументами.

error.IDEMPOTENCY_CONFLICT.hint:
  en: To retry that call, send its arguments unchanged. For a new operation, use a new key.
  bg: За да повторите онова извикване, изпратете аргументите му без промяна. За нова операция използвайте нов ключ.
  es: Para reintentar esa llamada, envíe sus argumentos sin cambios. Para una operación nueva, use otra clave.
  uk: Щоб повторити той виклик, надішліть його аргументи без змін. Для нової операції використайте новий ключ.

error.RESULT_NOT_KEPT.description:
  en: The call has succeeded before, and its result was too large to keep.
  bg: Извикването вече е завършило успешно, но резултатът му е бил твърде голям, за да се запази.
  es: La llamada ya se completó, pero su resultado era demasiado grande para conservarlo.
  uk: Виклик уже успішно виконано, але його результат був завеликий, щоб зберегти.

error.RESULT_NOT_KEPT.message:
  en: This call has succeeded before, and its result was too large to keep.
  bg: Това извикване вече е завършило успешно, но резултатът му е бил твърде голям, за да се запази.
  es: Esta llamada ya se completó, pero su resultado era demasiado grande para conservarlo.
  uk: Цей виклик уже успішно виконано, але його результат був завеликий, щоб зберегти.

error.RESULT_NOT_KEPT.hint:
  en: It was applied and charged once. Read the current state with another tool instead of repeating it.
  bg: То е приложено и таксувано веднъж. Прочетете текущото състояние с друг инструмент, вместо да го повтаряте.
  es: Se aplicó y se cobró una vez. Consulte el estado actual con otra herramienta en lugar de repetirla.
  uk: Його виконано й оплачено один раз. Замість повторення прочитайте поточний стан іншим інструментом.

error.CANNOT_CONFIRM.description:
  en: The call needs the person's confirmation, and the client cannot ask for it.
  bg: Извикването изисква потвърждение от човека, а клиентът не може да го поиска.
  es: La llamada necesita la confirmación de la persona y el cliente no puede pedirla.
  uk: Виклик потребує підтвердження людини, а клієнт не може його запитати.

error.CANNOT_CONFIRM.message:
  en: This call needs the person's confirmation, and this client cannot ask for one, as it does not support MCP elicitation.
  bg: Това извикване изисква потвърждение от човека, а клиентът не може да го поиска, защото не поддържа MCP elicitation.
  es: Esta llamada necesita la confirmación de la persona y este cliente no puede pedirla, porque no admite MCP elicitation.
  uk: Цей виклик потребує підтвердження людини, а клієнт не може його запитати, бо не підтримує MCP elicitation.

error.CANNOT_CONFIRM.hint:
  en: Nothing was done. Tell the person to use a client that can show confirmations.
  bg: Нищо не е извършено. Кажете на човека да използва клиент, който показва потвърждения.
  es: No se hizo nada. Indique a la persona que use un cliente capaz de mostrar confirmaciones.
  uk: Нічого не виконано. Порадьте людині клієнт, який уміє показувати запити підтвердження.

error.DECLINED.description:
  en: The person declined a question, or dismissed it.
  bg: Човекът е отказал или е затворил въпроса.
  es: La persona rechazó una pregunta o la cerró.
  uk: Людина відхилила запитання або закрила його.

error.DECLINED.message:
  en: The person did not agree, so the call was stopped.
  bg: Човекът не даде съгласие, затова извикването беше спряно.
  es: La persona no dio su conformidad, así que la llamada se detuvo.
  uk: Людина не дала згоди, тому виклик зупинено.

error.DECLINED.hint:
  en: Do not repeat the call unless the person asks for it.
  bg: Не повтаряйте извикването, освен ако човекът поиска.
  es: No repita la llamada salvo que la persona lo pida.
  uk: Не повторюйте виклик, якщо людина про це не попросить.

error.JOB_NOT_FOUND.description:
  en: The account has no job with this id, or its result has expired.
  bg: Акаунтът няма задача с този идентификатор или срокът на резултата ѝ е изтекъл.
  es: La cuenta no tiene ningún trabajo con este identificador, o su resultado ha caducado.
  uk: В обліковому записі немає завдання з таким ідентифікатором, або строк зберігання результату минув.

error.JOB_NOT_FOUND.message:
  en: There is no such job, or its result has expired.
  bg: Няма такава задача или срокът на резултата ѝ е изтекъл.
  es: Ese trabajo no existe o su resultado ha caducado.
  uk: Такого завдання немає, або строк зберігання результату минув.

error.JOB_NOT_FOUND.hint:
  en: Send the `job_id` exactly as it was given.
  bg: Изпратете `job_id` точно както е получен.
  es: Envíe el `job_id` tal como lo recibió.
  uk: Надішліть `job_id` точно таким, яким його отримано.

error.JOB_CANCELLED.description:
  en: The job was cancelled before it had a result.
  bg: Задачата е отменена, преди да има резултат.
  es: El trabajo se canceló antes de tener un resultado.
  uk: Завдання скасовано до появи результату.

error.JOB_CANCELLED.message:
  en: The job was cancelled.
  bg: Задачата е отменена.
  es: El trabajo se canceló.
  uk: Завдання скасовано.

error.JOB_CANCELLED.hint:
  en: Start it again only if its result is still needed.
  bg: Стартирайте я отново само ако резултатът все още е нужен.
  es: Vuelva a iniciarlo solo si aún necesita el resultado.
  uk: Запускайте його знову, лише якщо результат досі потрібен.
