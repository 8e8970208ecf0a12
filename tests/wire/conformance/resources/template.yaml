name: template
description: A record.
uri: test://template/{id}/data
input: {required: [id], properties: {id: {type: string}}}
text: The record {id}.
