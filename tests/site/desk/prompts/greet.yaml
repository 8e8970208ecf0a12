name: greet
description: Asks for a greeting.
input: {required: [name], properties: {name: {type: string}}}
text: Greet {name}.
