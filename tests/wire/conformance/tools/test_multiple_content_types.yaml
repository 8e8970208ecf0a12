name: test_multiple_content_types
description: Returns text, an image and a resource.
effect: read
