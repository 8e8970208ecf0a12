name: page
uri: desk://pages/{path}
description: A stored page.
input: {required: [path], properties: {path: {type: string}}}
