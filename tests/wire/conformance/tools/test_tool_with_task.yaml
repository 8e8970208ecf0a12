name: test_tool_with_task
description: Asks, and then becomes a job.
effect: read
job: {wait: 200ms}
asks:
  user_name: {message: "What is your name?", required: [name], properties: {name: {type: string}}}
