name: test_error_handling
description: Fails.
effect: read
errors: [ALWAYS_FAILS]
