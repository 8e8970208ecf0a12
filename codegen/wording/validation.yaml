# What the server says of an argument that does not fit its schema. Each sentence follows the argument's path.
invalid.missing:
  en: This argument is required.
  bg: Този аргумент е задължителен.
  es: Este argumento es obligatorio.
  uk: Цей аргумент обов’язковий.
invalid.missing.typed:
  en: This argument is required. Expected type {expected}.
  bg: Този аргумент е задължителен. Очаква се тип {expected}.
  es: Este argumento es obligatorio. Se esperaba el tipo {expected}.
  uk: Цей аргумент обов’язковий. Очікується тип {expected}.
invalid.missing.dependent:
  en: This argument is required when {name} is given.
  bg: Този аргумент е задължителен, когато е подаден {name}.
  es: Este argumento es obligatorio cuando se indica {name}.
  uk: Цей аргумент обов’язковий, якщо вказано {name}.
invalid.missing.any:
  en: "Expected one of these arguments: {names}."
  bg: "Очаква се един от тези аргументи: {names}."
  es: "Se esperaba uno de estos argumentos: {names}."
  uk: "Очікується один із цих аргументів: {names}."
invalid.unknown:
  en: There is no such argument.
  bg: Няма такъв аргумент.
  es: Este argumento no existe.
  uk: Такого аргументу немає.
invalid.unknown.similar:
  en: There is no such argument. Did you mean {name}?
  bg: Няма такъв аргумент. Може би имате предвид {name}?
  es: Este argumento no existe. ¿Quiso decir {name}?
  uk: Такого аргументу немає. Можливо, ви мали на увазі {name}?
invalid.unknown.known:
  en: "There is no such argument. These exist: {names}."
  bg: "Няма такъв аргумент. Възможните са: {names}."
  es: "Este argumento no existe. Existen estos: {names}."
  uk: "Такого аргументу немає. Є такі: {names}."
invalid.name:
  en: This name is not allowed. {reason}
  bg: Това име не е позволено. {reason}
  es: Este nombre no está permitido. {reason}
  uk: Ця назва недопустима. {reason}
invalid.type:
  en: Expected type {expected}, but got {actual}.
  bg: Очаква се тип {expected}, а е получен {actual}.
  es: Se esperaba el tipo {expected}, pero se recibió {actual}.
  uk: Очікується тип {expected}, а отримано {actual}.
invalid.value:
  en: Expected the value {value}.
  bg: Очаква се стойността {value}.
  es: Se esperaba el valor {value}.
  uk: Очікується значення {value}.
invalid.choice:
  en: "Expected one of these values: {values}."
  bg: "Очаква се една от тези стойности: {values}."
  es: "Se esperaba uno de estos valores: {values}."
  uk: "Очікується одне з цих значень: {values}."
invalid.number.range:
  en: Expected a number from {min} to {max}.
  bg: Очаква се число от {min} до {max}.
  es: Se esperaba un número de {min} a {max}.
  uk: Очікується число від {min} до {max}.
invalid.number.min:
  en: Expected a number of at least {min}.
  bg: Очаква се число, не по-малко от {min}.
  es: Se esperaba un número mayor o igual que {min}.
  uk: Очікується число, не менше за {min}.
invalid.number.max:
  en: Expected a number of at most {max}.
  bg: Очаква се число, не по-голямо от {max}.
  es: Se esperaba un número menor o igual que {max}.
  uk: Очікується число, не більше за {max}.
invalid.number.interval:
  en: Expected a number x such that {interval}.
  bg: Очаква се число x, за което {interval}.
  es: Se esperaba un número x tal que {interval}.
  uk: Очікується число x, для якого {interval}.
invalid.number.multiple:
  en: Expected a multiple of {factor}.
  bg: Очаква се число, кратно на {factor}.
  es: Se esperaba un múltiplo de {factor}.
  uk: Очікується число, кратне {factor}.
invalid.length.range:
  en: The number of characters must be from {min} to {max}.
  bg: Броят на знаците трябва да е от {min} до {max}.
  es: El número de caracteres debe ser de {min} a {max}.
  uk: Кількість символів має бути від {min} до {max}.
invalid.length.min:
  en: The number of characters must be at least {min}.
  bg: Броят на знаците трябва да е поне {min}.
  es: El número de caracteres debe ser como mínimo {min}.
  uk: Кількість символів має бути не меншою за {min}.
invalid.length.max:
  en: The number of characters must be at most {max}.
  bg: Броят на знаците трябва да е най-много {max}.
  es: El número de caracteres debe ser como máximo {max}.
  uk: Кількість символів має бути не більшою за {max}.
invalid.items.range:
  en: The number of items must be from {min} to {max}.
  bg: Броят на елементите трябва да е от {min} до {max}.
  es: El número de elementos debe ser de {min} a {max}.
  uk: Кількість елементів має бути від {min} до {max}.
invalid.items.min:
  en: The number of items must be at least {min}.
  bg: Броят на елементите трябва да е поне {min}.
  es: El número de elementos debe ser como mínimo {min}.
  uk: Кількість елементів має бути не меншою за {min}.
invalid.items.max:
  en: The number of items must be at most {max}.
  bg: Броят на елементите трябва да е най-много {max}.
  es: El número de elementos debe ser como máximo {max}.
  uk: Кількість елементів має бути не більшою за {max}.
invalid.items.unique:
  en: No two items may be the same.
  bg: Елементите не трябва да се повтарят.
  es: Los elementos no pueden repetirse.
  uk: Елементи не повинні повторюватися.
invalid.fields.range:
  en: The number of fields must be from {min} to {max}.
  bg: Броят на полетата трябва да е от {min} до {max}.
  es: El número de campos debe ser de {min} a {max}.
  uk: Кількість полів має бути від {min} до {max}.
invalid.fields.min:
  en: The number of fields must be at least {min}.
  bg: Броят на полетата трябва да е поне {min}.
  es: El número de campos debe ser como mínimo {min}.
  uk: Кількість полів має бути не меншою за {min}.
invalid.fields.max:
  en: The number of fields must be at most {max}.
  bg: Броят на полетата трябва да е най-много {max}.
  es: El número de campos debe ser como máximo {max}.
  uk: Кількість полів має бути не більшою за {max}.
invalid.unfinished:
  en: A text takes too long to check against the pattern {pattern}. Send a shorter one.
  bg: Проверката на текст по шаблона {pattern} отнема твърде много време. Изпратете по-кратък текст.
  es: Un texto tarda demasiado en comprobarse con el patrón {pattern}. Envíe uno más corto.
  uk: Перевірка тексту за шаблоном {pattern} триває надто довго. Надішліть коротший текст.
invalid.pattern:
  en: Expected text that matches the pattern {pattern}.
  bg: Очаква се текст, който отговаря на шаблона {pattern}.
  es: Se esperaba un texto que coincida con el patrón {pattern}.
  uk: Очікується текст, що відповідає шаблону {pattern}.
invalid.format:
  en: Expected text in the format {format}.
  bg: Очаква се текст във формат {format}.
  es: Se esperaba un texto con el formato {format}.
  uk: Очікується текст у форматі {format}.
invalid.together:
  en: "These arguments cannot be given together: {names}."
  bg: "Тези аргументи не могат да се подават заедно: {names}."
  es: "Estos argumentos no pueden indicarse juntos: {names}."
  uk: "Ці аргументи не можна вказувати разом: {names}."
invalid.ambiguous:
  en: The value fits several of the allowed forms, and must fit exactly one.
  bg: Стойността отговаря на няколко от позволените форми, а трябва да отговаря точно на една.
  es: El valor cumple varias de las formas permitidas y debe cumplir solo una.
  uk: Значення відповідає кільком дозволеним формам, а має відповідати лише одній.
invalid.forbidden:
  en: No value is allowed here.
  bg: Тук не е позволена никаква стойност.
  es: Aquí no se permite ningún valor.
  uk: Тут не дозволено жодного значення.
invalid.rule:
  en: "The value breaks this rule of the schema: {rule}."
  bg: "Стойността нарушава това правило на схемата: {rule}."
  es: "El valor incumple esta regla del esquema: {rule}."
  uk: "Значення порушує таке правило схеми: {rule}."
invalid.unreadable:
  en: The value fits the schema, but the server cannot read it. Check its format and its size.
  bg: Стойността отговаря на схемата, но сървърът не може да я прочете. Проверете нейния формат и размер.
  es: El valor cumple el esquema, pero el servidor no puede leerlo. Revise su formato y su tamaño.
  uk: Значення відповідає схемі, але сервер не може його прочитати. Перевірте його формат і розмір.
invalid.other:
  en: The value does not fit the schema.
  bg: Стойността не отговаря на схемата.
  es: El valor no cumple el esquema.
  uk: Значення не відповідає схемі.

invalid.segment:
  en: It must not be empty, `.` or `..`, or hold `/`, `\` or a control character.
  bg: Не може да е празна, `.` или `..`, нито да съдържа `/`, `\` или управляващ знак.
  es: No puede estar vacío, ser `.` o `..`, ni contener `/`, `\` o un carácter de control.
  uk: Значення не може бути порожнім, `.` чи `..` або містити `/`, `\` чи керівний символ.

invalid.line:
  en: It must not hold a line break or another control character.
  bg: Не може да съдържа нов ред или друг управляващ знак.
  es: No puede contener un salto de línea ni otro carácter de control.
  uk: Значення не може містити розрив рядка чи інший керівний символ.

invalid.base64:
  en: Expected the bytes of a file in base64.
  bg: Очакват се байтовете на файл в base64.
  es: Se esperaban los bytes de un archivo en base64.
  uk: Очікуються байти файлу в base64.

invalid.reserved:
  en: It uses a name that the service keeps for another value.
  bg: Използва име, което услугата пази за друга стойност.
  es: Usa un nombre que el servicio reserva para otro valor.
  uk: Використано назву, яку сервіс зарезервував для іншого значення.

invalid.refused:
  en: The service did not accept them.
  bg: Услугата не ги прие.
  es: El servicio no los ha aceptado.
  uk: Сервіс їх не прийняв.

invalid.refused.forbidden:
  en: The service does not allow this call.
  bg: Услугата не разрешава това извикване.
  es: El servicio no permite esta llamada.
  uk: Сервіс не дозволяє цей виклик.

invalid.refused.missing:
  en: What they name was not found.
  bg: Посоченото в тях не е намерено.
  es: No se ha encontrado lo que indican.
  uk: Те, що в них зазначено, не знайдено.

invalid.refused.conflict:
  en: They conflict with the current state. Read it first.
  bg: Те противоречат на текущото състояние. Първо го прочетете.
  es: Entran en conflicto con el estado actual. Consúltelo primero.
  uk: Вони суперечать поточному стану. Спершу прочитайте його.

invalid.refused.large:
  en: They are too large.
  bg: Те са твърде големи.
  es: Son demasiado grandes.
  uk: Вони завеликі.

invalid.refused.answer:
  en: The answer to them is too large. Ask for less.
  bg: Отговорът на тях е твърде голям. Поискайте по-малко.
  es: La respuesta es demasiado grande. Pida menos datos.
  uk: Відповідь на них завелика. Запитайте менше.

invalid.refused.payment:
  en: The service refused the call because of a payment.
  bg: Услугата отказа извикването заради проблем с плащането.
  es: El servicio rechazó la llamada por un motivo de pago.
  uk: Сервіс відхилив виклик через проблему з оплатою.
invalid.refused.reason:
  en: "The service says: {reason}"
  bg: "Услугата съобщава: {reason}"
  es: "El servicio dice: {reason}"
  uk: "Сервіс повідомляє: {reason}"
invalid.refused.credential:
  en: The service needs the user's own valid credential in the HTTP header {name}. Only the user can set that.
  bg: Услугата изисква валидни собствени данни за достъп на потребителя в HTTP заглавката {name}. Само потребителят може да ги зададе.
  es: El servicio necesita una credencial válida del propio usuario en la cabecera HTTP {name}. Solo el usuario puede configurarla.
  uk: Сервісу потрібні чинні власні облікові дані користувача в HTTP-заголовку {name}. Задати їх може лише користувач.
invalid.refused.rate:
  en: Too many calls. Try again in {wait}.
  bg: Твърде много извиквания. Опитайте отново след {wait}.
  es: Demasiadas llamadas. Vuelva a intentarlo dentro de {wait}.
  uk: Забагато викликів. Повторіть спробу через {wait:acc}.
result.cut:
  en: "The result is too long, and was cut: {parts}. Ask for less at a time to get the rest."
  bg: "Резултатът е твърде дълъг и беше съкратен: {parts}. За останалото поискайте по-малко наведнъж."
  es: "El resultado es demasiado largo y se ha recortado: {parts}. Pida menos cada vez para obtener el resto."
  uk: "Результат задовгий, тому його скорочено: {parts}. Щоб отримати решту, запитуйте менше за раз."
result.cut.page:
  en: "The page is too long, and was cut: {parts}. The next page would skip the rest, so use a smaller page size."
  bg: "Страницата е твърде дълга и беше съкратена: {parts}. Следващата ще пропусне останалото, затова изберете по-малък размер."
  es: "La página es demasiado larga y se ha recortado: {parts}. La siguiente omitiría el resto, así que use un tamaño menor."
  uk: "Сторінка задовга, тому її скорочено: {parts}. Наступна пропустить решту, тож виберіть менший розмір."
result.cut.write:
  en: "The call succeeded, but its result is too long, and was cut: {parts}. Do not repeat the call."
  bg: "Извикването е успешно, но резултатът е твърде дълъг и беше съкратен: {parts}. Не повтаряйте извикването."
  es: "La llamada se realizó correctamente, pero su resultado es demasiado largo y se ha recortado: {parts}. No repita la llamada."
  uk: "Виклик успішний, але результат задовгий, тому його скорочено: {parts}. Не повторюйте виклик."
result.cut.part:
  en: "{path} has {kept} of {all}"
  bg: "{path} съдържа {kept} от {all}"
  es: "{path} tiene {kept} de {all}"
  uk: "{path} містить {kept} з {all}"
result.unread:
  en: The call succeeded, but the service's answer could not be read. Do not repeat the call.
  bg: Извикването е успешно, но отговорът на услугата не можа да бъде прочетен. Не повтаряйте извикването.
  es: La llamada se realizó correctamente, pero no se pudo leer la respuesta del servicio. No repita la llamada.
  uk: Виклик успішний, але відповідь сервісу не вдалося прочитати. Не повторюйте виклик.

invalid.idempotency_key:
  en: An idempotency key is a text of at most {max} characters.
  bg: Ключът за идемпотентност е текст с най-много {max} знака.
  es: Una clave de idempotencia es un texto de {max} caracteres como máximo.
  uk: Ключ ідемпотентності — це текст завдовжки не більше ніж {max} символів.
