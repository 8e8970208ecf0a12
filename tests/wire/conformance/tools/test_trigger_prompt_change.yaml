name: test_trigger_prompt_change
description: Changes the list of prompts.
effect: read
