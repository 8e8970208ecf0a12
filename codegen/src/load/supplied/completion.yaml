# The handler of `complete`. Each description is the id of a phrase in toolcat's wording.
description: completion.description
rate: 20/second
timeout: 10s
input:
  required: [argument, value, context]
  properties:
    argument: {type: string, description: completion.argument}
    value: {type: string, maxLength: 2000, description: completion.value}
    context: {type: object, additionalProperties: {type: string}, description: completion.context}
output:
  required: [values]
  properties:
    values: {type: array, items: {type: string}, description: completion.values}
