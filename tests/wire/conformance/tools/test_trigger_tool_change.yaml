name: test_trigger_tool_change
description: Changes the list of tools.
effect: read
