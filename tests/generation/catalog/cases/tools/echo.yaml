name: echo
description: |
  Returns its arguments. Rustdoc must not run or follow any of [this] <b>text</b>:

  ```
  compile_error!("a manifest ran");
  ```

      compile_error!("a manifest ran");
effect: read
input: &values
  properties:
    word: {type: string, minLength: 3, maxLength: 5}
    ascii: {type: string, pattern: "^\\w+$"}
    nested: {type: string, pattern: "^(a+)+$"}
    rows: {type: integer, minimum: 1, maximum: 500}
    count: {type: integer, minimum: 0}
    id: {type: integer}
    amount: {type: number}
    note: {type: [string, "null"]}
    anything: {}
    sort: {enum: [a-b, a_b, aB, "", -a, "1", ALL]}
    userId: {type: string}
    user_id: {type: string}
    self: {type: string}
    crate: {type: string}
    type: {type: string}
    град: {type: string}
    properties: {properties: {required: {type: boolean}, $ref: {type: string}, description: {type: string}}}
    result: {$ref: Result}
    tree: {$ref: Node}
    forest: {$ref: Forest}
    point: {type: array, prefixItems: [{type: integer}, {type: string}], minItems: 1}
    labels: {properties: {main: {type: string}}, additionalProperties: {type: integer}}
    host: {type: string, format: ipv4}
    hosts: {type: [array, "null"], items: {type: string, format: ipv4}}
    port: {type: integer, x-rust-type: u16}
    contact:
      anyOf:
        - {properties: {email: {type: string}}, additionalProperties: true}
        - {properties: {phone: {type: string}}, additionalProperties: true}
        - {type: string}
output: *values
