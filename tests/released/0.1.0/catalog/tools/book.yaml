name: book
description: Books a seat.
effect: write
http: POST /bookings
input:
  required: [crossing_id]
  properties:
    crossing_id: {type: integer, description: The crossing.}
output: {$ref: Crossing}
credits: 7
spends: [bookings]
scopes: [book]
