name: scan
description: Keeps a scan.
http:
  request: POST /shelves/{number}/scans
  backend: scans
  path: {number: {argument: shelf}}
  query: {tags: {explode: false, allow_reserved: true}}
  headers: {X-Version: {value: 2}, X-Key: {env: SCAN_KEY}}
  body:
    format: multipart
    type: multipart/form-data
    defaults: false
    fields: {file: {style: file, type: image/png, filename: name}}
  result: id
  errors: {403: {error: CLOSED, when: closed, details: {shelf: /shelf}}}
max_result: 20KB
input:
  required: [shelf]
  properties: {shelf: {type: integer}, tags: {type: array}, file: {type: string}, name: {type: string}}
output: {properties: {id: {type: integer}}}
