name: test_logging_tool
description: Returns text, and logs nothing.
effect: read
