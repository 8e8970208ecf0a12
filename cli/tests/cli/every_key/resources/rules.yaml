name: rules
description: A rule.
uri: library://rules/{id}
mime_type: text/plain
input: {properties: {id: {type: string}}}
text: Rule {id}.
complete: id
