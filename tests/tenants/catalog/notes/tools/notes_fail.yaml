name: notes_fail
description: {en: Fails in the way that is asked., uk: Завершується помилкою на замовлення.}
effect: read
input:
  required: [how]
  properties:
    how: {type: string}
errors: [NO_NOTE, WORKSPACE_DENIED]
