name: test_elicitation_sep1330_enums
description: Asks with each kind of choice.
effect: read
asks:
  choices:
    message: Choose.
    properties:
      untitledSingle: {enum: [option1, option2, option3]}
      titledSingle: {oneOf: [{const: value1, title: One}, {const: value2, title: Two}]}
      legacyEnum: {enum: [opt1, opt2, opt3], x-enumNames: [One, Two, Three]}
      untitledMulti: {type: array, items: {enum: [option1, option2, option3]}}
      titledMulti: {type: array, items: {anyOf: [{const: value1, title: One}, {const: value2, title: Two}]}}
