name: slow_compute
description: Sleeps.
effect: read
job: {wait: 200ms}
input: {properties: {seconds: {type: number}, label: {type: string}}}
