# What editors show for each keyword that a manifest's schemas may use.
type: The JSON type of the value, or a list of types. `properties` implies `object`.
description: What the value means, for models and the docs. It can be translated.
properties: The schema of each field of an object. In arguments, any other field is refused.
required: The fields that must be present.
title: The value's name for people. It can be translated.
additionalProperties: The schema of the fields that `properties` does not list, or `true` for any.
default: The value that stands for a field that is left out.
items: The schema of each item of a list.
enum: The only values that are allowed.
const: The only value that is allowed.
$ref: A name under `types` in catalog.yaml; or `#`, a pointer or an anchor within this schema.
format: The kind of string. Arguments are held to `date`, `date-time`, `email`, `uri` and `uuid`.
pattern: A regular expression, as in JavaScript, that the string must match somewhere.
minimum: The lowest number that is allowed.
maximum: The highest number that is allowed.
exclusiveMinimum: The number must be above this.
exclusiveMaximum: The number must be below this.
multipleOf: The number must be a multiple of this.
minLength: The fewest characters in the string.
maxLength: The most characters in the string.
minItems: The fewest items in the list.
maxItems: The most items in the list.
uniqueItems: Whether no two items may be equal.
prefixItems: The schemas of the first items, by position. `items` describes the rest.
contains: A schema that at least one item must fit.
minContains: The fewest items that must fit `contains`.
maxContains: The most items that may fit `contains`.
unevaluatedItems: The schema of the items that no other keyword describes.
minProperties: The fewest fields in the object.
maxProperties: The most fields in the object.
patternProperties: The schema of the fields whose names match each regular expression.
propertyNames: A schema that the name of each field must fit.
unevaluatedProperties: The schema of the fields that neither this schema nor its parts describe.
dependentRequired: For each field, the others that must be present with it.
dependentSchemas: For each field, a schema that the object must fit if it is present.
allOf: The value must fit all of these.
anyOf: The value must fit at least one of these.
oneOf: The value must fit exactly one of these.
not: The value must not fit this.
if: The test that chooses between `then` and `else`.
then: A schema that the value must fit if it fits `if`.
else: A schema that the value must fit if it does not fit `if`.
examples: Values that show its use.
deprecated: Whether callers should stop using this field.
readOnly: Whether only the service sets this value. It is not enforced.
writeOnly: Whether the service never returns this value. It is not enforced.
contentEncoding: How the string encodes bytes, such as `base64`.
contentMediaType: The media type of the string's content, such as `application/pdf`.
contentSchema: The schema of the string's content, once it is decoded. It is not enforced.
$defs: "Schemas for use within this one, by name. `$ref: '#/$defs/Node'` reaches one."
$anchor: "A name by which `$ref: '#name'` reaches this schema."
$id: The schema's own address. Only the root may have one.
$schema: The dialect. It is not needed, as schemas are JSON Schema 2020-12.
$comment: A note for the catalog's authors.
x-rust-type: The path of your own Rust type for this value, such as `uuid::Uuid`.
x-mcp-header: Makes clients copy this argument into the HTTP header `Mcp-Param-` and this name. Never use it on a secret.
