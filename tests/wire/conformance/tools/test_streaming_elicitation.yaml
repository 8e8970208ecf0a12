name: test_streaming_elicitation
description: Returns text, and asks the client nothing.
effect: read
