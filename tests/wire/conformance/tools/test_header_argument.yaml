name: test_header_argument
description: Has its argument repeated in a header.
effect: read
input:
  properties:
    region: {type: string, x-mcp-header: Region}
