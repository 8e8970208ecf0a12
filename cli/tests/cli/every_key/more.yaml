types:
  Shelf: {type: integer}
