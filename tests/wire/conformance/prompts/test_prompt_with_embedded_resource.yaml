name: test_prompt_with_embedded_resource
description: Embeds a resource.
input: {required: [resourceUri], properties: {resourceUri: {type: string}}}
