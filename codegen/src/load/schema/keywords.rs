//! The keywords of JSON Schema 2020-12, and what each holds.

/// What a keyword holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// One schema.
    Schema,
    /// A list of at least one schema.
    Schemas,
    /// Schemas by name.
    NamedSchemas,
    /// A text for people, which can be translated.
    Text,
    /// A string.
    String,
    /// A regular expression.
    Pattern,
    /// Any number.
    Number,
    /// A whole number from 0.
    Count,
    /// `true` or `false`.
    Boolean,
    /// A list of distinct property names.
    Names,
    /// Such lists, by property name.
    NamedNames,
    /// One type name, or several.
    Types,
    /// A list of any values.
    Values,
    /// Any value.
    Value,
}

/// Every keyword that a manifest's schema may use, beside those that start with `x-`.
pub const KEYWORDS: [(&str, Holds); 54] = [
    ("type", Holds::Types),
    ("description", Holds::Text),
    ("properties", Holds::NamedSchemas),
    ("required", Holds::Names),
    ("title", Holds::Text),
    ("additionalProperties", Holds::Schema),
    ("default", Holds::Value),
    ("items", Holds::Schema),
    ("enum", Holds::Values),
    ("const", Holds::Value),
    ("$ref", Holds::String),
    ("format", Holds::String),
    ("pattern", Holds::Pattern),
    ("minimum", Holds::Number),
    ("maximum", Holds::Number),
    ("exclusiveMinimum", Holds::Number),
    ("exclusiveMaximum", Holds::Number),
    ("multipleOf", Holds::Number),
    ("minLength", Holds::Count),
    ("maxLength", Holds::Count),
    ("minItems", Holds::Count),
    ("maxItems", Holds::Count),
    ("uniqueItems", Holds::Boolean),
    ("prefixItems", Holds::Schemas),
    ("contains", Holds::Schema),
    ("minContains", Holds::Count),
    ("maxContains", Holds::Count),
    ("unevaluatedItems", Holds::Schema),
    ("minProperties", Holds::Count),
    ("maxProperties", Holds::Count),
    ("patternProperties", Holds::NamedSchemas),
    ("propertyNames", Holds::Schema),
    ("unevaluatedProperties", Holds::Schema),
    ("dependentRequired", Holds::NamedNames),
    ("dependentSchemas", Holds::NamedSchemas),
    ("allOf", Holds::Schemas),
    ("anyOf", Holds::Schemas),
    ("oneOf", Holds::Schemas),
    ("not", Holds::Schema),
    ("if", Holds::Schema),
    ("then", Holds::Schema),
    ("else", Holds::Schema),
    ("examples", Holds::Values),
    ("deprecated", Holds::Boolean),
    ("readOnly", Holds::Boolean),
    ("writeOnly", Holds::Boolean),
    ("contentEncoding", Holds::String),
    ("contentMediaType", Holds::String),
    ("contentSchema", Holds::Schema),
    ("$defs", Holds::NamedSchemas),
    ("$anchor", Holds::String),
    ("$id", Holds::String),
    ("$schema", Holds::String),
    ("$comment", Holds::String),
];

impl Holds {
    /// What this keyword holds, if it is one.
    pub fn of(keyword: &str) -> Option<Self> {
        KEYWORDS.iter().find(|(name, _)| *name == keyword).map(|(_, holds)| *holds)
    }
}

/// Why a keyword that exists is not supported.
pub(super) fn refusal(keyword: &str) -> Option<(&'static str, &'static str)> {
    match keyword {
        "$dynamicRef" | "$dynamicAnchor" | "$recursiveRef" | "$recursiveAnchor" => {
            Some(("dynamic references are not supported", "use `$ref`, whose target has one Rust type"))
        }
        "$vocabulary" => {
            Some(("custom vocabularies are not supported", "use the keywords of JSON Schema 2020-12"))
        }
        _ => None,
    }
}

/// What to write instead of a keyword of an older draft or another dialect.
pub(super) fn replacement(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "definitions" => "write `$defs`, or move them to `types` in catalog.yaml",
        "nullable" => "add \"null\" to the type: `type: [string, \"null\"]`",
        "example" => "write `examples`, with a list",
        "additionalItems" => "write `items`, beside `prefixItems`",
        "dependencies" => "write `dependentRequired` or `dependentSchemas`",
        "optional" => "a property is optional unless `required` lists it",
        "min" | "max" => {
            "write `minimum` and `maximum`, `minLength` and `maxLength`, or `minItems` and `maxItems`"
        }
        "discriminator" => "give the property a `const` in each branch of `oneOf`",
        _ => return None,
    })
}
