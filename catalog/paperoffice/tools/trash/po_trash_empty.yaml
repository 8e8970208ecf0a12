name: po_trash_empty
title:
  en: Empty the trash
  bg: Изпразване на кошчето
  es: Vaciar la papelera
  uk: Очищення кошика
description:
  en: Erases every document in the trash for good, which frees storage.
  bg: Изтрива окончателно всички документи в кошчето и така освобождава място.
  es: Borra definitivamente todos los documentos de la papelera y libera espacio.
  uk: Остаточно видаляє всі документи з кошика і звільняє місце.
effect: destructive
output:
  required: [erased]
  properties:
    erased:
      type: integer
      minimum: 0
      description:
        en: How many documents were erased.
        bg: Колко документа са изтрити окончателно.
        es: Cuántos documentos se borraron.
        uk: Скільки документів видалено остаточно.
examples:
  - title:
      en: Erase all deleted documents
      bg: Окончателно изтриване на всичко в кошчето
      es: Borrar todos los documentos eliminados
      uk: Остаточне видалення всього з кошика
    input: {}
    output: {erased: 1}
