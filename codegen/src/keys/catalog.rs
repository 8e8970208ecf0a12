//! The keys of `catalog.yaml`, but for those of a back end.

use super::{Key, key};

root_keys! {
    /// A key of `catalog.yaml`.
    CatalogKey {
        Format = key("format", "{const: 1}", "The version of the manifest format: `1`.").required(),
        Name = key(
            "name",
            "string",
            "A letter, then letters, digits, `_` and `-`. It names the server and the Rust module.",
        ).required(),
        Include = key(
            "include",
            "strings",
            "Files that [hold more of these keys](teams.md#splitting-catalogyaml), such as `[plans.yaml, \
             types/*.yaml]`.",
        ),
        Title = key("title", "text", "The service's name for people."),
        Description = key("description", "text", "What the service is, for the front page of the docs."),
        Instructions = key("instructions", "text", "Text that the server gives to the model."),
        Version = key("version", "string", "The version that the server reports.").default("`0.1.0`"),
        Url = key("url", "url", "The public address that endpoint paths are added to, for the docs."),
        Languages = key(
            "languages",
            "{oneOrMany: language}",
            "BCP 47 tags. The first is the source language.",
        ).default("`[en]`"),
        Translations = key(
            "translations",
            "{enum: [fallback, strict]}",
            "`strict` makes a missing or stale [translation](translations.md) an error.",
        ).default("`fallback`"),
        Arguments = key(
            "arguments",
            "{enum: [lenient, strict]}",
            "`strict` takes arguments exactly as sent, with no [repair](protocol.md#repairs) of what \
             hosts get wrong.",
        ).default("`lenient`"),
        HostArguments = key(
            "host_arguments",
            "strings",
            "Further [keys that a host adds](protocol.md#repairs) to every call. They are dropped, unless \
             the tool declares them.",
        ),
        Defaults = key(
            "defaults",
            "DEFAULTS",
            "Keys of a tool, which [every tool inherits](teams.md#defaults).",
        ),
        Limits = key(
            "limits",
            "{oneOrMany: LIMIT}",
            "[Limits](#limits-over-several-tools) that count several tools together.",
        ),
        Quotas = key(
            "quotas",
            "{byName: QUOTA}",
            "By name: `{resets, title, error}`. `resets` is `hourly`, `daily` or `monthly`, in UTC.",
        ),
        Plans = key("plans", "{byName: PLAN}", "The [plans](#plans) that accounts can be on, by name."),
        UnpaidRate = key(
            "unpaid_rate",
            "rates",
            "How often an account may run a priced call that ends unpaid. Needs `plans`.",
        ).default("`60/minute`"),
        AccountTool = key(
            "account_tool",
            "string",
            "A name for the built-in tool that shows a caller its limits and use.",
        ).default("Off"),
        Jobs = key("jobs", "JOBS", "`{running, kept}`: the most [jobs](jobs.md#limits) of one account.")
            .default("16 and 1,000"),
        Scopes = key(
            "scopes",
            "{byName: SCOPE}",
            "By name: `{includes}`, the [narrower scopes](oauth.md#scopes) that a token with this one \
             also has. At most 1,000.",
        ),
        Guards = key(
            "guards",
            "{byName: GUARD}",
            "By name: `{description, input, errors}`. `input` has only `required` and `properties`. See \
             [Guards](guards.md).",
        ),
        Errors = key("errors", "{byName: ERROR}", "[Errors](#errors), by code."),
        CodeCase = key(
            "code_case",
            "{enum: [upper, lower]}",
            "`lower` writes the built-in codes in lower case.",
        ),
        Notices = key("notices", "{byName: NOTICE}", "By code: `{message, url}`."),
        Types = key("types", "schemas", "Shared schemas, by name."),
        Groups = key(
            "groups",
            "{byName: GROUP}",
            "By folder: `{title, description, defaults}`, in the order for docs.",
        ),
        Site = key("site", "SITE", "Settings of [the docs and the site](site.md)."),
        Registry = key("registry", "REGISTRY", "`{name, description}` for [the MCP registry](site.md#the-mcp-registry)."),
        Endpoints = key(
            "endpoints",
            "{byName: ENDPOINT}",
            "[Paths](#endpoints) that each serve some of the tools, by name.",
        ).default("All tools at `/mcp`"),
        Lint = key(
            "lint",
            "CATALOG_LINT",
            "`{allow, max_tools, max_list_bytes}`: see [Lint](lint.md#exceptions).",
        ),
        Backend = key(
            "backend",
            "BACKEND",
            "The [back end](http-tools.md#the-back-end) of the tools that have `http`.",
        ),
        Backends = key("backends", "{byName: BACKEND}", "Further back ends, by name."),
        Rust = key(
            "rust",
            "RUST",
            "`{formats, integer, number, derive}`: [your own types](types.md#your-own-types) for formats, \
             the types of [numbers](types.md#numbers), and [further traits](types.md#further-traits).",
        ),
    }
}

tables! {
    /// `catalog.yaml`.
    CATALOG = CatalogKey::KEYS;

    /// `jobs`.
    JOBS = &[
        key("running", "positive", "The most calls of tools with `job` that an account runs at once.").default("16"),
        key("kept", "positive", "The most jobs that the store keeps for an account.").default("1000"),
    ];

    /// `registry`.
    REGISTRY = &[
        key("name", "string", "The server's name there, such as `com.example/library`.").default("From `url` and `name`"),
        key("description", "string", "At most 100 characters.").default("The first sentence of `description`"),
    ];

    /// An entry of `limits`.
    LIMIT = &[
        key("per", "scope", "Whose calls count together: a scope.").required(),
        key("concurrent", "positive", "The most calls at once. A further one is refused without a wait."),
        key("rate", "rates", "Rates, such as `30/minute`."),
        key("backoff", "duration", "The wait that a refusal of `concurrent` suggests.").default("`300ms`"),
        key("error", "code", "The error of a call that is refused.").default("The built-in one"),
        key(
            "groups",
            "strings",
            "It counts only the tools in these groups, and those with any of its `tags`.",
        ).default("All tools"),
        key("tags", "strings", "It counts only the tools with any of these tags, and those in its `groups`.")
            .default("All tools"),
    ];

    /// A quota.
    QUOTA = &[
        key("resets", "{enum: [hourly, daily, monthly]}", "When it starts again, in UTC.").required(),
        key("title", "text", "The quota's name for people."),
        key("error", "code", "The error of a call once it is used up."),
    ];

    /// A plan.
    PLAN = &[
        key("title", "text", "The plan's name for people.").default("Its name"),
        key(
            "aliases",
            "strings",
            "Other names that accounts and tokens may have for it, such as its name before a \
             [renaming](accounts.md#editing-a-live-catalog).",
        ),
        key("rate", "rates", "Rates over all tools, such as `[5/second, 30/minute]`."),
        key(
            "rate_per",
            "{enum: [account, token]}",
            "Whether its rates count per `account` or `token`. Needs rates, here or in \
             `rate_without_credits`.",
        ).default("`account`"),
        key(
            "rate_without_credits",
            "rates",
            "The rates that apply instead at a zero balance, or the plan whose rates those are.",
        ),
        key(
            "quotas",
            "{byName: {anyOf: [count, {const: unlimited}]}}",
            "A number or `unlimited` for each quota.",
        ),
        key(
            "credits",
            "GRANTS",
            "`{starting, monthly}`. Monthly credits lapse at the month's end; starting ones and top-ups \
             do not.",
        ).default("None"),
    ];

    /// A plan's `credits`.
    GRANTS = &[
        key("starting", "count", "Granted once. They do not lapse."),
        key("monthly", "count", "Granted each month. They lapse at its end."),
    ];

    /// An error.
    ERROR = &[
        key("message", "text", "Text for people."),
        key("hint", "text", "Text for the model: the next step.").default("Whether to try again"),
        key("description", "text", "Text for the docs: when it happens.").default("The message"),
        key(
            "http_status",
            "{type: integer, minimum: 400, maximum: 599}",
            "The status that a REST API would answer with.",
        ).default("400"),
        key(
            "retryable",
            "{type: boolean}",
            "Whether a repeat may succeed. After a write has run, that also needs `retry_safe`.",
        ).default("`false`"),
        key("retry_safe", "{type: boolean}", "Whether a repeat cannot apply an effect twice.")
            .default("True of a refused call, a read and an idempotent tool"),
        key("details", "schemas", "A schema per field that the handler supplies."),
        key("replaces", "builtin", "The built-in code that this one stands in for everywhere."),
        key(
            "extends",
            "builtin",
            "The built-in code that this one is a kind of, for one limit, quota or time limit to name.",
        ),
    ];

    /// A scope that includes others.
    SCOPE = &[
        key("includes", "strings", "The narrower scopes.").required(),
    ];

    /// A guard.
    GUARD = &[
        key("description", "string", "What the guard checks. It goes into the Rust's docs only."),
        key("input", "GUARD_INPUT", "The arguments that the guard takes, and adds to each of its tools."),
        key("errors", "codes", "The error codes that the guard may refuse with."),
    ];

    /// A guard's `input`.
    GUARD_INPUT = &[
        key("type", "{const: object}", "It may be left out."),
        key("required", "{type: array, items: {type: string}}", "The arguments that a call must have."),
        key("properties", "schemas", "The schema of each argument."),
    ];

    /// A notice.
    NOTICE = &[
        key("message", "text", "The text of the result. It may use `{inputs}` and `{url}`.").required(),
        key("url", "url", "A page where a person can supply what is missing."),
    ];

    /// A group.
    GROUP = &[
        key("title", "text", "The group's name for people."),
        key("description", "text", "What its tools are for."),
        key("defaults", "DEFAULTS", "Keys of a tool, which its tools and the groups inside it inherit."),
    ];

    /// An endpoint.
    ENDPOINT = &[
        key("path", "string", "Its URL path.").default("`/` and its name"),
        key("language", "language", "The language of its descriptions and messages.")
            .default("The source language"),
        key(
            "tools",
            "strings",
            r#"It serves these tools, beside those of `groups` and `tags`. `"*"` is every public tool."#,
        ).default("Every public tool, if none of the three is set"),
        key("groups", "strings", "It serves the public tools in these groups."),
        key("tags", "strings", "It serves the public tools with any of these tags."),
        key("effects", "{oneOrMany: effect}", "It keeps only the tools with these effects."),
        key("exclude", "strings", "It leaves out these tools."),
        key(
            "discovery",
            "{type: boolean}",
            "It lists only [built-in tools](discovery.md) that search, describe and call the others.",
        ).default("`false`"),
        key(
            "output_schemas",
            "{type: boolean}",
            "`false` leaves output schemas out of its list, of which they are often the largest part. \
             Results stay structured.",
        ).default("`true`"),
    ];

    /// `rust`.
    RUST = &[
        key(
            "formats",
            "{byName: {type: string}}",
            "Your own Rust type for each format: `{uuid: uuid::Uuid}`.",
        ),
        key("integer", "{enum: [exact, i64]}", "`i64` gives every integer that type.").default("`exact`"),
        key("number", "{enum: [exact, f64]}", "`f64` gives every number that type.").default("`exact`"),
        key(
            "derive",
            "{oneOrMany: {enum: [Copy, Default, Eq, Hash, PartialOrd, Ord, JsonSchema]}}",
            "Further traits, for each type that can have them.",
        ),
    ];

    /// `site`.
    SITE = &[
        key(
            "url",
            "url",
            "Where the site is published. Search engines need it in the sitemap and in `hreflang` links.",
        )
        .default("The catalog's `url` and `/docs`; without one, paths alone"),
        key("logo", "string", "A file in `site/assets/`, for the header and the tab."),
        key("logo_dark", "string", "The same, for the dark theme.").default("`logo`"),
        key("accent", "string", "The colour of links in the light theme, in quotes.")
            .default("Indigo"),
        key(
            "accent_dark",
            "string",
            "The colour of links in the dark theme. Pick one that reads well there.",
        ).default("`accent`, lightened"),
        key(
            "access",
            "{oneOrMany: {enum: [token, oauth, open]}}",
            "The ways to sign in that the docs explain: `token`, `oauth`, or `open` for none. It does not \
             configure the server.",
        ).default("`token` with a `token_url`; otherwise the docs name none"),
        key("try_it", "{type: boolean}", "Whether pages have [a form that makes a call](#try-it).").default("`true`"),
        key("token_url", "url", "The page where a person creates a token."),
        key(
            "shared_limits",
            "{type: boolean}",
            "Whether to say that the service's other interfaces share the limits and the balance.",
        ).default("`false`"),
        key("guides", "strings", "The guides that come first in the menu.").default("By name"),
    ];

    /// The catalog's `lint`.
    CATALOG_LINT = &[
        key("allow", "exceptions", "The rules whose findings are accepted anywhere in the catalog."),
        key("max_tools", "positive", "The most tools on an endpoint.").default("128"),
        key("max_list_bytes", "positive", "The most bytes in an endpoint's tool list.").default("100000"),
    ];
}
