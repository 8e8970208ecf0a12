name: test_simple_prompt
description: Has no arguments.
text: Some text.
