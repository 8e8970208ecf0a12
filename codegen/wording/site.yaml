# The wording of the site's menus and controls. Model-written.
site.reference: {en: MCP reference, bg: MCP справочник, es: Referencia de MCP, uk: Довідник MCP}
site.skip: {en: Skip to the content, bg: Към съдържанието, es: Saltar al contenido, uk: Перейти до вмісту}
site.menu: {en: Menu, bg: Меню, es: Menú, uk: Меню}
site.navigation: {en: Documentation, bg: Документация, es: Documentación, uk: Документація}
site.overview: {en: Overview, bg: Преглед, es: Introducción, uk: Огляд}
site.all_tools: {en: All tools, bg: Всички инструменти, es: Todas las herramientas, uk: Усі інструменти}
site.on_this_page: {en: On this page, bg: На тази страница, es: En esta página, uk: На цій сторінці}
site.theme: {en: Dark theme, bg: Тъмна тема, es: Tema oscuro, uk: Темна тема}
site.markdown: {en: View as Markdown, bg: Преглед като Markdown, es: Ver como Markdown, uk: Переглянути як Markdown}
site.version: {en: Version, bg: Версия, es: Versión, uk: Версія}
site.required: {en: required, bg: задължително, es: obligatorio, uk: обов’язкове}
site.optional: {en: optional, bg: незадължително, es: opcional, uk: необов’язкове}
site.nested: {en: Nested fields, bg: Вложени полета, es: Campos anidados, uk: Вкладені поля}
site.search: {en: Search, bg: Търсене, es: Buscar, uk: Пошук}
site.search.prompt:
  en: Search tools, fields and errors
  bg: Търсене на инструменти, полета и грешки
  es: Buscar herramientas, campos y errores
  uk: Пошук інструментів, полів і помилок
site.search.results:
  en: "Results: {count}"
  bg: "Резултати: {count}"
  es: "Resultados: {count}"
  uk: "Результатів: {count}"
site.search.none:
  en: Nothing found.
  bg: Няма намерени резултати.
  es: No se ha encontrado nada.
  uk: Нічого не знайдено.
site.close: {en: Close, bg: Затваряне, es: Cerrar, uk: Закрити}
site.copy: {en: Copy, bg: Копиране, es: Copiar, uk: Копіювати}
site.copied: {en: Copied, bg: Копирано, es: Copiado, uk: Скопійовано}
site.filter: {en: Filter, bg: Филтър, es: Filtrar, uk: Фільтр}
site.filter.prompt: {en: Name or description, bg: Име или описание, es: Nombre o descripción, uk: Назва або опис}
site.filter.all: {en: All, bg: Всички, es: Todo, uk: Усі}
site.filter.shown:
  en: "Shown: {count} of {total}"
  bg: "Показани: {count} от {total}"
  es: "Se muestran: {count} de {total}"
  uk: "Показано: {count} із {total}"
site.filter.priced:
  en: Priced
  bg: Платени
  es: De pago
  uk: Платні
site.filter.menu:
  en: Filter tools
  bg: Филтриране на инструментите
  es: Filtrar herramientas
  uk: Фільтрувати інструменти
site.search.loading:
  en: Loading the index…
  bg: Индексът се зарежда…
  es: Cargando el índice…
  uk: Завантаження покажчика…
site.search.failed:
  en: The search index could not be loaded. Type to try again.
  bg: Индексът за търсене не можа да се зареди. Въведете текст за нов опит.
  es: No se ha podido cargar el índice de búsqueda. Escriba para volver a intentarlo.
  uk: Не вдалося завантажити пошуковий покажчик. Введіть текст, щоб спробувати знову.
site.choices:
  en: Choices
  bg: Варианти
  es: Opciones
  uk: Варіанти
site.changes:
  en: Changes
  bg: Промени
  es: Cambios
  uk: Зміни
site.breadcrumbs:
  en: You are here
  bg: Намирате се тук
  es: Está aquí
  uk: Ви тут
site.previous:
  en: Previous
  bg: Предишна
  es: Anterior
  uk: Попередня
site.next:
  en: Next
  bg: Следваща
  es: Siguiente
  uk: Наступна
site.pages:
  en: Previous and next page
  bg: Предишна и следваща страница
  es: Página anterior y siguiente
  uk: Попередня й наступна сторінки
site.not_found:
  en: There is no such page.
  bg: Няма такава страница.
  es: Esta página no existe.
  uk: Такої сторінки немає.
site.go_home:
  en: Go to the front page
  bg: Към началната страница
  es: Ir a la página de inicio
  uk: На головну сторінку
site.broken:
  en: The catalog has an error. This page shows the last good version.
  bg: В каталога има грешка. Страницата показва последната работеща версия.
  es: El catálogo tiene un error. Esta página muestra la última versión correcta.
  uk: У каталозі є помилка. На сторінці показано останню справну версію.
site.alert.note:
  en: Note
  bg: Бележка
  es: Nota
  uk: Примітка
site.alert.tip:
  en: Tip
  bg: Съвет
  es: Consejo
  uk: Порада
site.alert.important:
  en: Important
  bg: Важно
  es: Importante
  uk: Важливо
site.alert.warning:
  en: Warning
  bg: Предупреждение
  es: Advertencia
  uk: Попередження
site.alert.caution:
  en: Caution
  bg: Внимание
  es: Precaución
  uk: Обережно
site.try:
  en: Try it
  bg: Изпробване
  es: Probar
  uk: Спробувати
site.try.form:
  en: Form
  bg: Формуляр
  es: Formulario
  uk: Форма
site.try.endpoint:
  en: Endpoint
  bg: Крайна точка
  es: Punto de conexión
  uk: Кінцева точка
site.try.token:
  en: Access token
  bg: Токен за достъп
  es: Token de acceso
  uk: Токен доступу
site.try.kept:
  en: It stays in this tab, and is sent only to the endpoint.
  bg: Остава в този раздел и се изпраща само до крайната точка.
  es: Se queda en esta pestaña y solo se envía al punto de conexión.
  uk: Залишається в цій вкладці й надсилається лише до кінцевої точки.
site.try.more:
  en: More arguments
  bg: Още аргументи
  es: Más argumentos
  uk: Інші аргументи
site.try.arguments:
  en: Arguments as JSON
  bg: Аргументи като JSON
  es: Argumentos en JSON
  uk: Аргументи у форматі JSON
site.try.send:
  en: Send
  bg: Изпращане
  es: Enviar
  uk: Надіслати
site.try.cancel:
  en: Cancel
  bg: Отказ
  es: Cancelar
  uk: Скасувати
site.try.accept:
  en: Continue
  bg: Продължаване
  es: Continuar
  uk: Продовжити
site.try.invalid:
  en: This is not valid JSON.
  bg: Това не е валиден JSON.
  es: No es un JSON válido.
  uk: Це некоректний JSON.
site.try.not_object:
  en: The arguments must be a JSON object.
  bg: Аргументите трябва да са JSON обект.
  es: Los argumentos deben ser un objeto JSON.
  uk: Аргументи мають бути об’єктом JSON.
site.try.waiting:
  en: Waiting for the answer…
  bg: Изчакване на отговора…
  es: Esperando la respuesta…
  uk: Очікування відповіді…
site.try.success:
  en: Success
  bg: Успех
  es: Éxito
  uk: Успіх
site.try.failure:
  en: Error
  bg: Грешка
  es: Error
  uk: Помилка
site.try.time:
  en: "{time} ms"
  bg: "{time} ms"
  es: "{time} ms"
  uk: "{time} мс"
site.try.cost:
  en: "Credits charged: {cost}"
  bg: "Таксувани кредити: {cost}"
  es: "Créditos cobrados: {cost}"
  uk: "Списано кредитів: {cost}"
site.try.free:
  en: No charge
  bg: Без таксуване
  es: Sin coste
  uk: Без оплати
site.try.balance:
  en: "Left: {balance}"
  bg: "Остават: {balance}"
  es: "Quedan: {balance}"
  uk: "Залишок: {balance}"
site.try.unreachable:
  en: No answer came from the endpoint. It may be down, or may not take calls from this page.
  bg: Няма отговор от крайната точка. Може да не работи или да не приема извиквания от тази страница.
  es: El punto de conexión no ha respondido. Puede estar caído o no admitir llamadas desde esta página.
  uk: Кінцева точка не відповіла. Можливо, вона не працює або не приймає викликів із цієї сторінки.
