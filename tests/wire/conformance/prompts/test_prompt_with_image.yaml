name: test_prompt_with_image
description: Holds an image.
