name: later
description: Is not available yet.
status: planned
paging: {min: 10, max: 200, default: 20}
input:
  properties:
    order: {enum: [new, old], default: old}
    fields: {type: array, items: {type: string}, default: [title]}
    limit: {type: [integer, "null"], default: 25}
    id: {type: integer, default: 1}
    slug: {type: string}
  dependentRequired: {slug: [id]}
errors: [STALE]
