# The wording of the site's menus and controls. Model-written.
# The language's own name, for the language switch.
site.language_name: {en: English, bg: Български, es: Español, uk: Українська}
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
