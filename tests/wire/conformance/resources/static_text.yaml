name: static_text
description: A text.
uri: test://static-text
text: Some text.
