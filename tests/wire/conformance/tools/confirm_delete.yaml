name: confirm_delete
description: Asks once it is a job.
effect: read
job: {wait: 0s}
input: {properties: {filename: {type: string}}}
asks:
  sure: {message: "Delete {filename}?", required: [confirm], properties: {confirm: {type: boolean}}}
