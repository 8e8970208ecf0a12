name: test_elicitation
description: Asks for two texts.
effect: read
input: {required: [message], properties: {message: {type: string}}}
asks:
  user:
    message: "{message}"
    required: [username, email]
    properties: {username: {type: string}, email: {type: string}}
