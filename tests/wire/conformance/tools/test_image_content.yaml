name: test_image_content
description: Returns an image.
effect: read
