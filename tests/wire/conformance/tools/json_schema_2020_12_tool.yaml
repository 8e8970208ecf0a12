name: json_schema_2020_12_tool
description: Publishes its input schema as it is written.
effect: read
publish: as_written
schemas: exact
input:
  $schema: https://json-schema.org/draft/2020-12/schema
  type: object
  $defs:
    address:
      $anchor: addressDef
      type: object
      properties: {street: {type: string}, city: {type: string}}
  properties:
    name: {type: string}
    address: {$ref: "#/$defs/address"}
    contactMethod: {type: string, enum: [phone, email]}
    phone: {type: string}
    email: {type: string}
  allOf:
    - anyOf: [{required: [phone]}, {required: [email]}]
  if: {required: [contactMethod], properties: {contactMethod: {const: phone}}}
  then: {required: [phone]}
  else: {required: [email]}
  additionalProperties: false
