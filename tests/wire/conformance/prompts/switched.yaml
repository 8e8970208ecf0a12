name: switched
description: Comes and goes.
text: Some text.
