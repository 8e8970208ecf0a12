name: test_input_required_result_elicitation
description: Asks for a name.
effect: read
asks:
  user_name: {message: "What is your name?", required: [name], properties: {name: {type: string}}}
