name: watched
description: Can be subscribed to.
uri: test://watched-resource
text: Some text.
