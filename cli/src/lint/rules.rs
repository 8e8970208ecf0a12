//! The rules. Their ids are stable: manifests name them in exceptions.

/// A kind of finding.
#[derive(Clone, Copy)]
pub struct Rule {
    pub id: &'static str,
    /// What it finds, as the manual and the editor say it.
    pub finds: &'static str,
}

macro_rules! rules {
    ($($name:ident = $id:literal: $finds:literal,)*) => {
        $(pub const $name: Rule = Rule { id: $id, finds: $finds };)*
        pub const RULES: &[Rule] = &[$($name),*];
    };
}

rules! {
    TOOL_NAME = "tool-name": "A tool name with a dot, or of more than 64 characters",
    ARGUMENT_NAME = "argument-name": "An argument name that is not 1 to 64 of `A-Z a-z 0-9 _ - .`",
    ROOT_COMBINATOR = "root-combinator": "`oneOf`, `anyOf`, `allOf`, `not` or `enum` at the root of a published input schema",
    SCHEMA_REFERENCE = "schema-reference": "A `$ref` that is left in a published input schema",
    TYPE_LIST = "type-list": "A list of types that is left in a published argument",
    UNTYPED_ITEMS = "untyped-items": "A list without `items` that is left in a published argument",
    HOST_KEYWORD = "host-keyword": "An argument whose schema some host refuses, and that has no other form of the same meaning",
    TOO_MANY_TOOLS = "too-many-tools": "An endpoint with more tools than `max_tools`",
    LARGE_TOOL_LIST = "large-tool-list": "An endpoint whose tool list is larger than `max_list_bytes`",
    MISSING_DESCRIPTION = "missing-description": "A tool whose description is blank, or only repeats its name or title",
    UNDESCRIBED_ARGUMENT = "undescribed-argument": "An argument without a description",
    UNSTATED_EFFECT = "unstated-effect": "A tool without `effect`, which counts as destructive",
    GUESSED_EFFECT = "guessed-effect": "A destructive tool whose name says that it reads",
    HIDDEN_REASONS = "hidden-reasons": "A back end that does not say whether its `reasons` reach the model",
    UNBOUNDED_ARGUMENT = "unbounded-argument": "An argument that is a list without `maxItems`",
    UNBOUNDED_RESULT = "unbounded-result": "A list at the top of a result, with no `maxItems`, paging or argument that limits it",
    UNPRICED_TOOL = "unpriced-tool": "A tool that states no price in a catalog that bills credits",
    UNAFFORDABLE_PRICE = "unaffordable-price": "A price that is more than any plan grants",
    UNREACHABLE_RATE = "unreachable-rate": "A rate that no caller can reach, as another allows fewer calls",
    NEEDLESS_JOB = "needless-job": "A job whose `timeout` ends it before its `wait` has passed",
    SHADOWED_ALIAS = "shadowed-alias": "An alias that is the name of a tool",
    UNGUARDED_ARGUMENT = "unguarded-argument": "A tool that takes an argument of a guard, and does not name the guard",
    UNUSED_TYPE = "unused-type": "A shared type that no tool or error reaches",
    UNUSED_ERROR = "unused-error": "An error or a notice that no tool or limit gives",
    UNUSED_GUARD = "unused-guard": "A guard that no tool names",
    UNUSED_QUOTA = "unused-quota": "A quota that no tool spends",
    UNSERVED_TOOL = "unserved-tool": "A tool that is not planned, and that no endpoint serves",
    MISSING_TRANSLATION = "missing-translation": "Texts that one of the catalog's languages lacks",
    STALE_TRANSLATION = "stale-translation": "Translations that are fuzzy, or were written for another source text",
    UNUSED_EXCEPTION = "unused-exception": "An exception that allows no finding",
}
