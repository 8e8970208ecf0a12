format: 1
name: ferry
backend: {auth: bearer, errors: {"403": FORBIDDEN, "404": NOT_FOUND, "409": CONFLICT}}
errors:
  FORBIDDEN: {http_status: 403, message: The service does not allow this call.}
  NOT_FOUND: {http_status: 404, message: What the arguments name was not found.}
  CONFLICT: {http_status: 409, message: The call conflicts with the current state.}
types:
  Crossing:
    type: object
    required: [id]
    properties:
      id: {type: integer}
      port: {type: string, description: The port of departure.}
languages: [en, es]
account_tool: allowance
quotas: {bookings: {resets: monthly}}
plans:
  deck: {rate: 10/day, quotas: {bookings: 5}, credits: {starting: 20}}
  cabin: {rate: 10/day, quotas: {bookings: 50}, credits: {monthly: 100}}
