name: failing_job
description: Fails after a while, and only as a task.
effect: read
job: {wait: 200ms}
errors: [ALWAYS_FAILS]
