name: switched
description: Comes and goes.
effect: read
