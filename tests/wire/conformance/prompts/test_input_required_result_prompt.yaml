name: test_input_required_result_prompt
description: Asks for context.
asks:
  user_context: {message: "What is it about?", required: [context], properties: {context: {type: string}}}
