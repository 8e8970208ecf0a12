name: greet
description: Is never a job.
effect: read
input: {properties: {name: {type: string}}}
