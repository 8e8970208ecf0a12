name: test_prompt_with_arguments
description: Has two arguments.
input: {required: [arg1, arg2], properties: {arg1: {type: string}, arg2: {type: string}}}
text: Compare {arg1} with {arg2}.
