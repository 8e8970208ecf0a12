# An unaffiliated model of PaperOffice's published MCP contract. The translations are model-written.
format: 1
name: paperoffice
languages: [en, bg, es, uk]
title: PaperOffice
description:
  en: Stores, finds and processes documents, and keeps a team's tasks and knowledge base. This example is not affiliated with PaperOffice.
  bg: Съхранява, намира и обработва документи и поддържа задачите и базата знания на екипа. Този пример не е свързан с PaperOffice.
  es: Guarda, busca y procesa documentos, y mantiene las tareas y la base de conocimiento de un equipo. Este ejemplo no está vinculado a PaperOffice.
  uk: Зберігає, шукає й обробляє документи, веде завдання та базу знань команди. Цей приклад не пов’язаний із PaperOffice.
instructions:
  en: Start with `po_workspaces_list` to learn the workspace ids. When a call fails, follow its `hint`.
  bg: Започнете с `po_workspaces_list`, за да научите идентификаторите на работните пространства. При неуспешно извикване следвайте указанието в `hint`.
  es: Empieza por `po_workspaces_list` para conocer los identificadores de los espacios de trabajo. Si una llamada falla, sigue su `hint`.
  uk: Почніть із `po_workspaces_list`, щоб дізнатися ідентифікатори робочих просторів. Якщо виклик не вдався, виконайте вказівку з `hint`.

endpoints:
  mcp: {}
  chatgpt: {}

defaults: {concurrency: 4, queue: 15s, backoff: 300ms, timeout: 90s, credits: 1}

limits:
  - {per: session, concurrent: 8, error: SESSION_BUSY}
  - {per: token, concurrent: 24, error: ACCOUNT_BUSY}

plans:
  free:
    title:
      en: Free
      bg: Безплатен
      es: Gratuito
      uk: Безкоштовний
    rate: [5/second, 30/minute, 100/hour, 500/day]
    credits: {monthly: 1000}
  visitor:
    title:
      en: Visitor
      bg: Гост
      es: Visitante
      uk: Гостьовий
    # Visitors share an account, so each token has rates of its own.
    rate: [5/second, 30/minute, 100/hour, 500/day]
    rate_per: token
    credits: {starting: 100}
  paid:
    title:
      en: Paid
      bg: Платен
      es: De pago
      uk: Платний
    # Its credits are top-ups, and they are its only limit while they last.
    rate_without_credits: free

groups:
  workspaces:
    title:
      en: Workspaces
      bg: Работни пространства
      es: Espacios de trabajo
      uk: Робочі простори
    description:
      en: Every document belongs to one workspace.
      bg: Всеки документ принадлежи към едно работно пространство.
      es: Cada documento pertenece a un espacio de trabajo.
      uk: Кожен документ належить до одного робочого простору.
  documents:
    title:
      en: Documents
      bg: Документи
      es: Documentos
      uk: Документи
    description:
      en: Find, upload and download PDF and text files.
      bg: Търсене, качване и изтегляне на PDF и текстови файлове.
      es: Busca, sube y descarga archivos PDF y de texto.
      uk: Пошук, завантаження та отримання PDF-файлів і текстових файлів.
  processing:
    title:
      en: Processing
      bg: Обработка
      es: Procesamiento
      uk: Обробка
    description:
      en: Read the text of a file, or join files into one.
      bg: Извличане на текста от файл и обединяване на файлове.
      es: Lee el texto de un archivo o une varios en uno.
      uk: Видобування тексту з файлу та об’єднання файлів.
  trash:
    title:
      en: Trash
      bg: Кошче
      es: Papelera
      uk: Кошик
    description:
      en: A deleted document can be restored until the trash is emptied.
      bg: Изтрит документ може да се възстанови, докато кошчето не бъде изпразнено.
      es: Un documento eliminado se puede restaurar hasta que se vacía la papelera.
      uk: Видалений документ можна відновити, доки кошик не очищено.
  tasks:
    title:
      en: Tasks
      bg: Задачи
      es: Tareas
      uk: Завдання
    description:
      en: Work on documents that people and agents share out among themselves.
      bg: Работа по документи, която хора и агенти си разпределят.
      es: Trabajo sobre documentos que se reparten personas y agentes.
      uk: Робота з документами, яку люди й агенти розподіляють між собою.
  knowledge:
    title:
      en: Knowledge base
      bg: База знания
      es: Base de conocimiento
      uk: База знань
    description:
      en: Write, translate and query the team's articles.
      bg: Писане и превод на статиите на екипа и въпроси към тях.
      es: Escribe, traduce y consulta los artículos del equipo.
      uk: Написання й переклад статей команди та запитання до них.

notices:
  FILE_UPLOAD_REQUIRED:
    message:
      en: "This tool needs a file. Ask the user for one, and send it in one of these arguments: {inputs}."
      bg: "Този инструмент изисква файл. Поискайте го от потребителя и го изпратете в един от следните аргументи: {inputs}."
      es: "Esta herramienta necesita un archivo. Pídeselo al usuario y envíalo en uno de estos argumentos: {inputs}."
      uk: "Цьому інструменту потрібен файл. Попросіть його в користувача й надішліть в одному з таких аргументів: {inputs}."

errors:
  TRANSIENT_TRANSPORT_ERROR:
    replaces: RATE_LIMITED

  TRANSLATION_IN_PROGRESS:
    extends: WRITE_OUTCOME_UNKNOWN
    retry_safe: false
    description:
      en: A translation reached its time limit, and may still be saved.
      bg: Преводът е достигнал времевия си лимит, но все още може да бъде записан.
      es: Una traducción alcanzó su límite de tiempo y aún puede guardarse.
      uk: Переклад досяг обмеження часу, але ще може бути збережений.
    message:
      en: The translation did not finish within {timeout}. It may still be saved.
      bg: Преводът не завърши за {timeout}. Все още може да бъде записан.
      es: La traducción no terminó en {timeout}. Aún puede guardarse.
      uk: Переклад не завершився за {timeout:acc}. Його ще може бути збережено.
    hint:
      en: Do not repeat the call. Use {tool:po_knowledge_get} to see whether the translation is there.
      bg: Не повтаряйте извикването. Проверете с {tool:po_knowledge_get} дали преводът е записан.
      es: No repitas la llamada. Comprueba con {tool:po_knowledge_get} si la traducción ya está.
      uk: Не повторюйте виклик. Перевірте за допомогою {tool:po_knowledge_get}, чи переклад уже є.

  WORKSPACE_ACCESS_DENIED:
    http_status: 403
    details:
      workspace_id: {$ref: WorkspaceId}
    description:
      en: The workspace does not exist, or belongs to another account.
      bg: Работното пространство не съществува или принадлежи на друг акаунт.
      es: El espacio de trabajo no existe o pertenece a otra cuenta.
      uk: Робочий простір не існує або належить іншому обліковому запису.
    message:
      en: This account has no access to workspace {workspace_id}.
      bg: Този акаунт няма достъп до работно пространство {workspace_id}.
      es: Esta cuenta no tiene acceso al espacio de trabajo {workspace_id}.
      uk: Цей обліковий запис не має доступу до робочого простору {workspace_id}.
    hint:
      en: Call {tool:po_workspaces_list} and choose one of its workspaces. A retry changes nothing.
      bg: Извикайте {tool:po_workspaces_list} и изберете работно пространство от списъка. Повторен опит няма да промени нищо.
      es: Llama a {tool:po_workspaces_list} y elige uno de sus espacios de trabajo. Reintentar no cambia nada.
      uk: Викличте {tool:po_workspaces_list} і виберіть робочий простір зі списку. Повторна спроба нічого не змінить.

  DOCUMENT_NOT_FOUND:
    http_status: 404
    details:
      document_id: {$ref: DocumentId}
    description:
      en: The account has no such document, or it is in the trash.
      bg: Акаунтът няма такъв документ или той е в кошчето.
      es: La cuenta no tiene ese documento, o está en la papelera.
      uk: В обліковому записі немає такого документа, або він у кошику.
    message:
      en: Document {document_id} was not found.
      bg: Документ {document_id} не е намерен.
      es: No se encontró el documento {document_id}.
      uk: Документ {document_id} не знайдено.
    hint:
      en: Look for it with {tool:po_documents_search} or {tool:po_trash_list}.
      bg: Потърсете го с {tool:po_documents_search} или {tool:po_trash_list}.
      es: Búscalo con {tool:po_documents_search} o {tool:po_trash_list}.
      uk: Пошукайте його за допомогою {tool:po_documents_search} або {tool:po_trash_list}.

  FILE_UNREADABLE:
    http_status: 422
    details:
      name: {$ref: FileName}
    description:
      en: A file is damaged, encrypted, or neither a PDF nor UTF-8 text.
      bg: Файлът е повреден, шифрован или не е нито PDF, нито текст в UTF-8.
      es: Un archivo está dañado o cifrado, o no es un PDF ni texto en UTF-8.
      uk: Файл пошкоджений, зашифрований або не є ні PDF, ні текстом у UTF-8.
    message:
      en: The file {name} cannot be read as a PDF or as UTF-8 text.
      bg: Файлът {name} не може да се прочете като PDF или като текст в UTF-8.
      es: El archivo {name} no se puede leer como PDF ni como texto en UTF-8.
      uk: Файл {name} не вдається прочитати як PDF або як текст у UTF-8.
    hint:
      en: Check that the content is the whole file in Base64, or ask the user for another copy.
      bg: Проверете дали съдържанието е целият файл в Base64, или поискайте друго копие от потребителя.
      es: Comprueba que el contenido es el archivo completo en Base64 o pide otra copia al usuario.
      uk: Перевірте, чи вміст є цілим файлом у Base64, або попросіть у користувача іншу копію.

  NOT_A_PDF:
    http_status: 422
    details:
      document_id: {$ref: DocumentId}
    description:
      en: A document that is not a PDF was sent to a PDF tool.
      bg: На инструмент за PDF е подаден документ в друг формат.
      es: Se envió a una herramienta de PDF un documento que no es un PDF.
      uk: Інструменту для PDF передано документ в іншому форматі.
    message:
      en: Document {document_id} is not a PDF.
      bg: Документ {document_id} не е PDF.
      es: El documento {document_id} no es un PDF.
      uk: Документ {document_id} не є PDF-файлом.
    hint:
      en: Call again without this document.
      bg: Повторете извикването без този документ.
      es: Repite la llamada sin este documento.
      uk: Повторіть виклик без цього документа.

  STORAGE_FULL:
    http_status: 507
    retry_safe: true
    description:
      en: The account has no room for more documents or articles.
      bg: В акаунта няма място за още документи или статии.
      es: La cuenta no tiene espacio para más documentos o artículos.
      uk: В обліковому записі немає місця для нових документів чи статей.
    message:
      en: The account's storage is full. Nothing was saved.
      bg: Хранилището на акаунта е пълно. Нищо не е записано.
      es: El almacenamiento de la cuenta está lleno. No se guardó nada.
      uk: Сховище облікового запису заповнене. Нічого не збережено.
    hint:
      en: Ask the user which documents can go, then call {tool:po_documents_delete} and {tool:po_trash_empty}.
      bg: Попитайте потребителя кои документи може да се изтрият, след което извикайте {tool:po_documents_delete} и {tool:po_trash_empty}.
      es: Pregunta al usuario qué documentos sobran y luego llama a {tool:po_documents_delete} y a {tool:po_trash_empty}.
      uk: Запитайте користувача, які документи можна видалити, а тоді викличте {tool:po_documents_delete} і {tool:po_trash_empty}.

  TASK_NOT_FOUND:
    http_status: 404
    details:
      task_id: {$ref: TaskId}
    description:
      en: The task does not exist, or is completed.
      bg: Задачата не съществува или е завършена.
      es: La tarea no existe o ya está completada.
      uk: Завдання не існує або вже виконане.
    message:
      en: There is no open task {task_id}.
      bg: Няма отворена задача {task_id}.
      es: No hay ninguna tarea pendiente con el identificador {task_id}.
      uk: Немає відкритого завдання {task_id}.
    hint:
      en: Choose a task from {tool:po_tasks_list}.
      bg: Изберете задача от {tool:po_tasks_list}.
      es: Elige una tarea de {tool:po_tasks_list}.
      uk: Виберіть завдання зі списку {tool:po_tasks_list}.

  TASK_LOCKED:
    http_status: 409
    retryable: true
    retry_safe: true
    details:
      task_id: {$ref: TaskId}
      locked_until: {$ref: LockedUntil}
    description:
      en: Someone else has claimed the task.
      bg: Задачата е поета от друг.
      es: Otra persona o agente ha asumido la tarea.
      uk: Завдання взяв хтось інший.
    message:
      en: Task {task_id} is locked by someone else until {locked_until}.
      bg: Задача {task_id} е заключена от друг до {locked_until}.
      es: La tarea {task_id} está bloqueada por otra persona o agente hasta {locked_until}.
      uk: Завдання {task_id} заблоковане кимось іншим до {locked_until}.
    hint:
      en: Choose another task from {tool:po_tasks_list}, or try again after {locked_until}.
      bg: Изберете друга задача от {tool:po_tasks_list} или опитайте отново след {locked_until}.
      es: Elige otra tarea de {tool:po_tasks_list} o vuelve a intentarlo después de {locked_until}.
      uk: Виберіть інше завдання зі списку {tool:po_tasks_list} або спробуйте знову після {locked_until}.

  ARTICLE_NOT_FOUND:
    http_status: 404
    details:
      slug: {$ref: Slug}
    description:
      en: The knowledge base has no such article.
      bg: В базата знания няма такава статия.
      es: La base de conocimiento no tiene ese artículo.
      uk: У базі знань немає такої статті.
    message:
      en: The article {slug} was not found.
      bg: Статията {slug} не е намерена.
      es: No se encontró el artículo {slug}.
      uk: Статтю {slug} не знайдено.
    hint:
      en: Find it with {tool:po_knowledge_graph_ask}, or create it with {tool:po_knowledge_write}.
      bg: Намерете я с {tool:po_knowledge_graph_ask} или я създайте с {tool:po_knowledge_write}.
      es: Búscalo con {tool:po_knowledge_graph_ask} o créalo con {tool:po_knowledge_write}.
      uk: Знайдіть її за допомогою {tool:po_knowledge_graph_ask} або створіть за допомогою {tool:po_knowledge_write}.

types:
  WorkspaceId:
    type: integer
    minimum: 1
    description:
      en: The id of a workspace.
      bg: Идентификатор на работно пространство.
      es: Identificador de un espacio de trabajo.
      uk: Ідентифікатор робочого простору.

  DocumentId:
    type: integer
    minimum: 1
    description:
      en: The id of a document.
      bg: Идентификатор на документ.
      es: Identificador de un documento.
      uk: Ідентифікатор документа.

  TaskId:
    type: integer
    minimum: 1
    description:
      en: The id of a task.
      bg: Идентификатор на задача.
      es: Identificador de una tarea.
      uk: Ідентифікатор завдання.

  FileName:
    type: string
    minLength: 1
    maxLength: 200
    description:
      en: The name of the file, with its extension.
      bg: Името на файла с разширението му.
      es: Nombre del archivo, con su extensión.
      uk: Назва файлу з розширенням.

  File:
    description:
      en: A PDF or a UTF-8 text file.
      bg: PDF или текстов файл в UTF-8.
      es: Un PDF o un archivo de texto en UTF-8.
      uk: PDF-файл або текстовий файл у UTF-8.
    required: [name, content]
    properties:
      name: {$ref: FileName}
      content:
        type: string
        contentEncoding: base64
        description:
          en: The bytes of the file, in Base64.
          bg: Байтовете на файла в Base64.
          es: Los bytes del archivo, en Base64.
          uk: Байти файлу в Base64.

  Document:
    description:
      en: A stored document.
      bg: Съхранен документ.
      es: Un documento guardado.
      uk: Збережений документ.
    required: [id, workspace_id, name, pages]
    properties:
      id: {$ref: DocumentId}
      workspace_id: {$ref: WorkspaceId}
      name: {$ref: FileName}
      pages:
        type: integer
        minimum: 0
        description:
          en: The number of pages. A text file is one page.
          bg: Брой страници. Текстовият файл е една страница.
          es: Número de páginas. Un archivo de texto es una página.
          uk: Кількість сторінок. Текстовий файл — це одна сторінка.

  Assignee:
    type: string
    minLength: 1
    maxLength: 100
    description:
      en: The name of the person or agent that works on the task.
      bg: Името на човека или агента, който работи по задачата.
      es: Nombre de la persona o del agente que trabaja en la tarea.
      uk: Ім’я людини чи агента, що працює над завданням.

  LockedUntil:
    type: string
    format: date-time
    description:
      en: When the claim lapses.
      bg: Кога изтича заключването.
      es: Cuándo vence el bloqueo.
      uk: Коли спливає блокування.

  Task:
    description:
      en: A task. It has an assignee only while it is claimed.
      bg: Задача. Има изпълнител само докато е поета.
      es: Una tarea. Solo tiene responsable mientras alguien la ha asumido.
      uk: Завдання. Виконавця має лише тоді, коли його взято в роботу.
    required: [id, title, document_id]
    properties:
      id: {$ref: TaskId}
      title:
        type: string
        description:
          en: What is to be done.
          bg: Какво трябва да се направи.
          es: Qué hay que hacer.
          uk: Що потрібно зробити.
      document_id: {$ref: DocumentId}
      assignee: {$ref: Assignee}
      locked_until: {$ref: LockedUntil}

  Slug:
    type: string
    pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
    maxLength: 80
    description:
      en: The name of an article, in lower-case Latin letters, digits and hyphens.
      bg: Име на статия от малки латински букви, цифри и тирета.
      es: Nombre de un artículo, en letras latinas minúsculas, cifras y guiones.
      uk: Назва статті з малих латинських літер, цифр і дефісів.

  Language:
    type: string
    enum: [bg, es, uk]
    description:
      en: The language of the translation.
      bg: Езикът на превода.
      es: Idioma de la traducción.
      uk: Мова перекладу.

  Translation:
    description:
      en: An article in another language.
      bg: Статия на друг език.
      es: Un artículo en otro idioma.
      uk: Стаття іншою мовою.
    required: [language, text]
    properties:
      language: {$ref: Language}
      text:
        type: string
        description:
          en: The translated text.
          bg: Преведеният текст.
          es: El texto traducido.
          uk: Перекладений текст.
