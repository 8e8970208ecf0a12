# Each title and description is the id of a phrase in toolcat's wording.
title: job_get.title
description: job_get.description
effect: read
rate: 20/second
timeout: 60s
input:
  required: [job_id]
  properties:
    job_id: {type: string, maxLength: 64, description: job_get.job_id}
    wait_seconds: {type: integer, minimum: 0, maximum: 50, default: 20, description: job_get.wait_seconds}
