name: test_simple_text
description: Returns text.
effect: read
