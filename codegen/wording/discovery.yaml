# The built-in tools of an endpoint with `discovery`. Model-written.
discovery.search_tools:
  en: >-
    Finds the tools of {name} for a task, best first. They are not in this list, so start here. Then read
    a tool's arguments with `describe_tool`, and call it with the tool that its `call_with` names.
  bg: >-
    Намира инструментите на {name} за дадена задача, подредени по съответствие. Те не са в този списък, затова
    започнете оттук. След това вижте аргументите на инструмента с `describe_tool` и го извикайте с
    инструмента, посочен в `call_with`.
  es: >-
    Busca las herramientas de {name} para una tarea, por orden de relevancia. No figuran en esta lista, así que
    empiece aquí. Después consulte los argumentos de una herramienta con `describe_tool` y llámela con la
    herramienta que indique su `call_with`.
  uk: >-
    Знаходить інструменти {name} для завдання, починаючи з найвідповідніших. Їх немає в цьому списку, тому
    почніть звідси. Потім перегляньте аргументи інструмента через `describe_tool` і викличте його інструментом,
    указаним у `call_with`.
discovery.describe_tool:
  en: Gives a tool's whole description, with its price and limits, and the schema of its arguments.
  bg: Връща пълното описание на инструмент с цената и ограниченията му, както и схемата на аргументите.
  es: Devuelve la descripción completa de una herramienta, con su precio y sus límites, y el esquema de sus argumentos.
  uk: Повертає повний опис інструмента з ціною й обмеженнями, а також схему його аргументів.
discovery.call_read_tool:
  en: Calls a tool that only reads data. That tool's own price and limits apply.
  bg: Извиква инструмент, който само чете данни. Важат цената и ограниченията на този инструмент.
  es: Llama a una herramienta que solo lee datos. Se aplican el precio y los límites de esa herramienta.
  uk: Викликає інструмент, який лише читає дані. Діють ціна й обмеження цього інструмента.
discovery.call_write_tool:
  en: Calls a tool that changes data. That tool's own price and limits apply.
  bg: Извиква инструмент, който променя данни. Важат цената и ограниченията на този инструмент.
  es: Llama a una herramienta que modifica datos. Se aplican el precio y los límites de esa herramienta.
  uk: Викликає інструмент, який змінює дані. Діють ціна й обмеження цього інструмента.

discovery.argument.query:
  en: The task in a few words, or a tool's name. An empty query gives tools in the order of their names.
  bg: Задачата с няколко думи или името на инструмент. Празна заявка връща инструментите, подредени по име.
  es: La tarea en pocas palabras o el nombre de una herramienta. Una consulta vacía las devuelve por orden de nombre.
  uk: Завдання кількома словами або назва інструмента. Порожній запит повертає інструменти за абеткою.
discovery.argument.limit:
  en: The most tools to return.
  bg: Максималният брой върнати инструменти.
  es: El número máximo de herramientas que se devuelven.
  uk: Найбільша кількість інструментів у відповіді.
discovery.argument.name:
  en: The tool's name, as `search_tools` gave it.
  bg: Името на инструмента, както го е върнал `search_tools`.
  es: El nombre de la herramienta, tal como lo devolvió `search_tools`.
  uk: Назва інструмента, яку повернув `search_tools`.
discovery.argument.output_schema:
  en: Also give the schema of its result, which can be long.
  bg: Да се върне и схемата на резултата, която може да е дълга.
  es: Devuelve también el esquema de su resultado, que puede ser largo.
  uk: Повернути також схему результату, яка може бути довгою.
discovery.argument.arguments:
  en: The tool's arguments, by the `inputSchema` that `describe_tool` gives.
  bg: Аргументите на инструмента според `inputSchema` от `describe_tool`.
  es: Los argumentos de la herramienta, según el `inputSchema` que devuelve `describe_tool`.
  uk: Аргументи інструмента згідно з `inputSchema` від `describe_tool`.

discovery.unknown:
  en: There is no tool of this name. Find one with `search_tools`.
  bg: Няма инструмент с това име. Намерете такъв със `search_tools`.
  es: No hay ninguna herramienta con este nombre. Busque una con `search_tools`.
  uk: Інструмента з такою назвою немає. Знайдіть потрібний через `search_tools`.
discovery.call_with:
  en: Call this tool with `{name}`.
  bg: Извикайте този инструмент с `{name}`.
  es: Llame a esta herramienta con `{name}`.
  uk: Викличте цей інструмент через `{name}`.

# Not a translation: the words of each language that say nothing of a task.
discovery.ignored_words:
  en: >-
    a an and any are as at be by can could do does for from had has have how i if in into is it its me my of on or
    our please should some that the their them there these this those to us want was we were what when where which
    who why will with would you your
  bg: >-
    а аз бих в във да дали е за и или искам как каква какви какво какъв като кога кой коя кое кои който която
    което които къде ли ме ми мога моля моите моя моят моята на от по с са се си със тази тези това този ще
  es: >-
    a al como con cual cuales cuando de del donde el en es esta estas este esto estos favor hay la las le lo los me
    mi mis o para por puedo que quien quiero se son su sus un una unas unos y
  uk: >-
    а або би будь в від де для до є з за зі і із й коли ласка мене мені мій можна моя мої моє на по про та у хочу
    хто це цей ці ця чи що щоб я як яка яке який які
# Not a translation either: sets of verbs that tools use for the same deed.
discovery.synonyms:
  en: >-
    find search look lookup query; show get list view fetch retrieve read display;
    create add make new generate insert open; delete remove erase drop destroy;
    update change edit modify set patch; run execute start trigger launch; stop cancel abort pause
  bg: >-
    намери намира търси; покажи показва връща извлича изброява чете; създай създава добави добавя генерира;
    изтрий изтрива премахни премахва; промени променя обнови обновява редактира; изпълни изпълнява стартира;
    спри спира отмени отменя прекрати
  es: >-
    buscar encontrar encuentra consultar; mostrar muestra obtener obtiene listar devuelve leer ver;
    crear añadir agregar generar insertar; eliminar borrar quitar; actualizar cambiar editar modificar;
    ejecutar iniciar lanzar; detener detiene cancelar parar
  uk: >-
    знайти знаходить шукати шукає пошук; показати показує отримати повертає читає; створити створює додати додає;
    видалити видаляє вилучити вилучає; змінити змінює оновити оновлює редагувати; запустити запускає виконати виконує;
    зупинити зупиняє скасувати скасовує

docs.connect.discovery:
  en: >-
    {address} lists only a few built-in tools. With them the model searches for a tool, reads its arguments and
    calls it, at the same price and under the same limits.
  bg: >-
    {address} показва само няколко вградени инструмента. С тях моделът търси инструмент, прочита аргументите му и
    го извиква на същата цена и при същите ограничения.
  es: >-
    {address} solo muestra unas pocas herramientas integradas. Con ellas, el modelo busca una herramienta, lee sus
    argumentos y la llama, con el mismo precio y los mismos límites.
  uk: >-
    {address} показує лише кілька вбудованих інструментів. З їхньою допомогою модель шукає інструмент, читає його
    аргументи й викликає його за тією самою ціною та з тими самими обмеженнями.
