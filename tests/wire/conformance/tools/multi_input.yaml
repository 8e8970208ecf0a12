name: multi_input
description: Has two questions open once it is a job.
effect: read
job: {wait: 0s}
asks:
  user_name: {message: "What is your name?", required: [name], properties: {name: {type: string}}}
  sure: {message: "Go on?", required: [confirm], properties: {confirm: {type: boolean}}}
