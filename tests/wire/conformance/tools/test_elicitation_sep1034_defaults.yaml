name: test_elicitation_sep1034_defaults
description: Asks with a default for each type.
effect: read
asks:
  profile:
    message: Check these.
    properties:
      name: {type: string, default: John Doe}
      age: {type: integer, default: 30}
      score: {type: number, default: 95.5}
      status: {enum: [active, inactive, pending], default: active}
      verified: {type: boolean, default: true}
