openapi: 3.0.3
info: {title: Ferry, version: 1.0.0}
paths:
  /crossings:
    get:
      operationId: list_crossings
      summary: Lists the crossings of a day.
      parameters:
        - {name: day, in: query, description: The day of travel., schema: {type: string, format: date}}
      responses:
        "200":
          description: The crossings.
          content:
            application/json:
              schema:
                type: object
                properties:
                  crossings: {type: array, items: {$ref: "#/components/schemas/Crossing"}}
  /bookings:
    post:
      operationId: book
      summary: Books a seat.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [crossing_id]
              properties:
                crossing_id: {type: integer, description: The crossing.}
      responses:
        "201":
          description: The booked crossing.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Crossing"}
components:
  schemas:
    Crossing:
      type: object
      required: [id]
      properties:
        id: {type: integer}
        port: {type: string, description: The port of departure.}
