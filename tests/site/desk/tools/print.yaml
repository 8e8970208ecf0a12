name: print
description: Prints a page.
effect: write
credits: 2
input:
  required: [title]
  properties:
    title: {type: string, x-mcp-header: Title}
    copies: {type: integer}
    paper: {properties: {colour: {type: boolean}, size: {enum: [A4, A5]}}}
examples:
  - input: {title: 'it''s "quoted" $HOME `date` \n', paper: {colour: false}}
