name: test_tool_with_progress
description: Reports its progress three times.
effect: read
