name: test_embedded_resource
description: Returns a resource.
effect: read
