name: po_trash_empty
title: Empty the trash
description: Erases every document in the trash for good, which frees storage.
effect: destructive
confirm: Erase every document in the trash? This cannot be undone.
output:
  required: [erased]
  properties:
    erased:
      type: integer
      minimum: 0
      description: How many documents were erased.
examples:
  - title: Erase all deleted documents
    input: {}
    output: {erased: 1}
