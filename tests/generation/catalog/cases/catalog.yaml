format: 1
name: cases
rust:
  formats: {ipv4: std::net::Ipv4Addr}
plans:
  free: {credits: {starting: 1000}}
errors:
  CLOSED:
    http_status: 403
    message: Shelf {shelf} is closed.
    details: {shelf: {type: integer, minimum: 0}, reason: {enum: [repairs, holiday]}}
  MISSING: {http_status: 404, message: There is no such book.}
  STALE: {http_status: 409, message: The book has changed.}
types:
  Node:
    required: [name]
    properties:
      name: {type: string}
      next: {$ref: Node}
      children: {type: array, items: {$ref: Node}}
  Forest: {type: array, items: {$ref: Forest}}
  Result: {properties: {ok: {type: boolean}, some: {$ref: Option}}}
  Option: {enum: [None, Some, self]}
