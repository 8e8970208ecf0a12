name: test_input_required_result_multi_round
description: Asks twice.
effect: read
asks:
  step1: {message: "What is your name?", required: [name], properties: {name: {type: string}}}
  step2: {message: "Which colour do you like?", required: [color], properties: {color: {type: string}}}
