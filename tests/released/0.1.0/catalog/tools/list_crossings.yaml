name: list_crossings
description: Lists the crossings of a day.
effect: read
http: GET /crossings
input:
  properties:
    day: {type: string, format: date, description: The day of travel.}
output:
  type: object
  properties:
    crossings: {type: array, items: {$ref: Crossing}}
