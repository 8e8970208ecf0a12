# Each title and description is the id of a phrase in toolcat's wording.
title: job_cancel.title
description: job_cancel.description
effect: write
annotations: {idempotentHint: true}
rate: 20/second
timeout: 60s
input:
  required: [job_id]
  properties:
    job_id: {type: string, maxLength: 64, description: job_get.job_id}
