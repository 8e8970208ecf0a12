name: static_binary
description: An image.
uri: test://static-binary
file: pixel.png
