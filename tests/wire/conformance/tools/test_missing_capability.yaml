name: test_missing_capability
description: Needs a client that can sample.
effect: read
