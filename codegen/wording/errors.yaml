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
  uk: Повторіть спробу, за можливості з меншим запитом.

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
  uk: Повторіть спробу за кілька секунд.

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
