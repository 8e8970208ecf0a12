name: stars
description: Pages, as far as the plan allows.
effect: read
scopes: [atlas]
paging:
  min: 2
  default: 5
  max: {amateur: 10, club: 40, institute: 40, campus: 10}
  depth:
    - {when: {faint: true}, max: 15}
    - {max: {amateur: 30, club: 120, institute: 120, campus: 30}}
input:
  properties: {faint: {type: boolean, default: false}}
output:
  properties: {names: {type: array, items: {type: string}}}
