//! The keys of a manifest.

use super::Inheritance::{Add, Merge, Replace};
use super::{Key, key};

root_keys! {
    /// A key of a manifest.
    ToolKey {
        Name = key(
            "name",
            "string",
            "The name on the wire: 1 to 128 of `A-Z a-z 0-9 _ - .`. Some hosts refuse dots, or more than \
             64.",
        ).required(),
        Aliases = key(
            "aliases",
            "strings",
            "Its [former names](teams.md#renaming-a-tool), the oldest first. They can be called, and are \
             not listed.",
        ),
        Description = key(
            "description",
            "text",
            "What the tool does, and when to use it. Sentences on cost and limits are added; do not type \
             them.",
        ).required(),
        Title = key("title", "text", "The tool's name for people."),
        Deprecated = key(
            "deprecated",
            "{$ref: text, examples: [true]}",
            "`true`, or text that says what to do instead: `Use {tool:books_find}.` The tool is still \
             served; its description, docs and [release notes](diff.md) say so.",
        ).default("`false`").shared(Replace),
        Effect = key(
            "effect",
            "effect",
            "`read`, `write` or `destructive`. It sets MCP's `readOnlyHint` and `destructiveHint`.",
        ).default("`destructive`").shared(Replace),
        Input = key("input", "schema", "The [schema](#schemas) of the arguments, an object.")
            .default("No arguments"),
        Output = key("output", "schema", "The schema of the result, an object.").default("Content blocks"),
        Errors = key("errors", "codes", "The codes that its handler may return.").shared(Add),
        Http = key(
            "http",
            "{anyOf: [request_line, HTTP]}",
            "Binds it to a REST back end, as `GET /books/{id}` or a map. See [HTTP-bound \
             tools](http-tools.md).",
        ).default("A Rust handler"),
        Examples = key(
            "examples",
            "{oneOrMany: EXAMPLE}",
            "A list of `{title, input, output}`, checked against the schemas. For content blocks, \
             `output` is the text.",
        ),
        Status = key(
            "status",
            "{enum: [available, planned]}",
            "`planned` documents the tool as not yet available. It is not served and needs no handler.",
        ).default("`available`").shared(Replace),
        Lint = key("lint", "TOOL_LINT", "`{allow}`: [exceptions](lint.md#exceptions) for this tool.")
            .shared(Merge),
        Visibility = key(
            "visibility",
            "{enum: [public, internal]}",
            "`internal` keeps it out of exported docs and lists, and off every endpoint that does not \
             name it.",
        ).default("`public`").shared(Replace),
        Endpoints = key("endpoints", "strings", "The only endpoints that serve it.")
            .default("All that select it").shared(Replace),
        Tags = key("tags", "strings", "Labels that endpoints and `limits` select by.").shared(Add),
        Scopes = key("scopes", "strings", "What a token needs to see and call it.").shared(Replace),
        Plans = key(
            "plans",
            "strings",
            "The only plans that may call it. Others still see it, and get `PLAN_REQUIRED`.",
        ).default("All").shared(Replace),
        Guards = key(
            "guards",
            "strings",
            "The [guards](guards.md) that run before it. It gets their arguments and errors.",
        ).shared(Add),
        Concurrency = key(
            "concurrency",
            "{anyOf: [concurrency, {byName: concurrency}]}",
            "Calls at once per MCP session; `unlimited`; or `{max, per, lane, error}`. Tools that name \
             one `lane` share a count. It can [differ by plan](#limits-by-plan).",
        ).default("`unlimited`").shared(Replace),
        Queue = key(
            "queue",
            "duration",
            "How long a call waits for a slot. `0s` refuses at once. Needs `concurrency`, here or in \
             `defaults`.",
        ).default("`15s`").shared(Replace),
        Backoff = key("backoff", "duration", "The wait that a busy tool suggests. Needs `concurrency` too.")
            .default("`300ms`").shared(Replace),
        Timeout = key("timeout", "duration", "When the handler is stopped.")
            .default("`60s`, or `1h` for a job").shared(Replace),
        TimeoutError = key("timeout_error", "code", "The error of a call that is stopped.")
            .default("`TIMEOUT` for a read, else `WRITE_OUTCOME_UNKNOWN`").shared(Replace),
        Rate = key(
            "rate",
            "{anyOf: [rates, {byName: rates}]}",
            "Rates for this tool alone, such as `30/minute`. They can [differ by plan](#limits-by-plan).",
        ).default("`unlimited`").shared(Replace),
        RatePer = key("rate_per", "scope", "Whose calls `rate` counts together. Needs `rate`.")
            .default("`account`").shared(Replace),
        Credits = key(
            "credits",
            "{anyOf: [price, {byName: price}]}",
            "A price, or `{base, each, per, max, reserve}` for one that depends on the work. It can [differ \
             by plan](#limits-by-plan).",
        ).default("`0`").shared(Replace),
        Idempotency = key(
            "idempotency",
            "{anyOf: [{type: boolean}, IDEMPOTENCY]}",
            "`true` adds the optional argument `idempotency_key`, which [makes a call safe to \
             repeat](retries.md); or `{key, keep}`.",
        ).default("`false`").shared(Replace),
        Job = key(
            "job",
            "{anyOf: [{type: boolean}, JOB]}",
            "`true` lets a call [outlast its request](jobs.md); or `{wait, keep}`.",
        ).default("`false`").shared(Replace),
        Confirm = key(
            "confirm",
            "{anyOf: [CONFIRM, {anyOf: [text], not: {type: object, required: [message]}}]}",
            "A question that [the person must accept](questions.md) before each call; or `{message, otherwise}`.",
        ),
        Asks = key("asks", "{byName: ASK}", "[Forms and pages](questions.md#forms) that its handler may put to the person."),
        Ui = key("ui", "{anyOf: [UI, file]}", "The HTML file of an [app](resources.md#apps) that shows its result, or a map."),
        Spends = key(
            "spends",
            "{oneOrMany: {anyOf: [string, SPEND]}}",
            "Quotas that a call spends: a name, or `{quota, when}` with a condition.",
        ).shared(Add),
        Paging = key("paging", "PAGING", "Adds the arguments and the output field for [paging](#paging).")
            .shared(Replace),
        MaxResult = key(
            "max_result",
            "string",
            "The [largest result](#the-size-of-a-result), such as `20KB`. At least `2KB`.",
        ).default("`unlimited`").shared(Replace),
        Requires = key(
            "requires",
            "{oneOrMany: REQUIREMENT}",
            "Gives a missing argument [an answer of its own](#required-arguments-and-notices).",
        ).shared(Add),
        Constants = key(
            "constants",
            "{byName: CONSTANT}",
            "[Figures](#constants) that the handler gets as constants, and that the description states.",
        ).shared(Merge),
        Annotations = key(
            "annotations",
            "ANNOTATIONS",
            "MCP's annotations. `idempotentHint: true` makes a failed write `retry_safe`.",
        ).shared(Merge),
        Icons = key("icons", "{oneOrMany: ICON}", "Icons that a client may show, as MCP defines them.")
            .shared(Replace),
        Meta = key("_meta", "{type: [object, 'null']}", "Published as it is in the tool's `_meta`.")
            .shared(Merge),
        Schemas = key(
            "schemas",
            "{enum: [implied, exact]}",
            "`exact` turns off the two [implied rules](#schemas).",
        ).default("`implied`").shared(Replace),
        Publish = key(
            "publish",
            "{enum: [portable, as_written]}",
            "`as_written` publishes the input schema with its `$schema`, `$defs` and root unions, and \
             none of the [portable forms](#what-clients-get).",
        ).default("`portable`").shared(Replace),
        // A crate's build script watches only its own folders, so it would miss a manifest that joins it by name.
        Crate = key(
            "crate",
            "string",
            "The Cargo package that [holds its handler](teams.md#handlers-in-several-crates) and runs its \
             guards. Only `defaults` can set it.",
        ).default("One state serves all tools").shared(Replace).only_inherited(),
        Without = key(
            "without",
            "{oneOrMany: {anyOf: [string, {byName: strings}]}}",
            "What it does [not inherit](teams.md#defaults): keys, or items of a list, as in `[paging, \
             {guards: [member]}]`.",
        ),
    }
}

const PAGE_SIZE_NAME: Key = key("page_size", "string", "The name of the argument that holds the page size.");

tables! {
    /// A manifest.
    TOOL = ToolKey::KEYS;

    /// An entry of `examples`.
    EXAMPLE = &[
        key("title", "text", "What the example shows."),
        key("input", "{type: [object, 'null']}", "The arguments."),
        key("output", "{}", "The result. For a tool without `output`, its text."),
    ];

    /// `concurrency` as a map.
    CONCURRENCY = &[
        key("max", "per_plan", "The most calls at once.").required(),
        key("per", "scope", "Whose calls count together.").default("`session`"),
        key("lane", "string", "Tools that name one lane share one count."),
        key("error", "code", "The error of a call that gets no slot."),
    ];

    /// `credits` that depend on the work.
    PRICE = &[
        key("base", "{anyOf: [count, {byName: count}]}", "The credits that any call costs.").default("0"),
        key("each", "per_plan", "The credits for each unit of work that the handler reports.").required(),
        key("per", "text", r#"The unit of work, as it follows "per" in a sentence: `page`."#).required(),
        key("max", "per_plan", "The most credits that a call costs.").required(),
        key("reserve", "per_plan", "The units that a call needs credits for to start. Its handler reserves more.")
            .default("All, up to `max`"),
    ];

    /// `idempotency` as a map.
    IDEMPOTENCY = &[
        key("key", "string", "The argument that holds the key. It is added unless the input has it.")
            .default("`idempotency_key`"),
        key("keep", "duration", "How long a result is kept, at most 30 days.").default("`24h`"),
    ];

    /// `job` as a map.
    JOB = &[
        key("wait", "duration", "How long a call runs before its caller gets a handle.").default("`20s`"),
        key("keep", "duration", "How long a result is kept after the job's end, at most 30 days.").default("`24h`"),
    ];

    /// `confirm` as a map.
    CONFIRM = &[
        key("message", "text", "The question. `{name}` stands for an argument.").required(),
        key("otherwise", "{enum: [refuse, run]}", "What becomes of a call whose client cannot ask.").default("`refuse`"),
    ];

    /// One of the `asks`.
    ASK = &[
        key("message", "text", "The question. `{name}` stands for an argument, or for a text that the handler gives.").required(),
        key("properties", "schemas", "The fields of its form: texts, numbers, booleans, and choices among texts."),
        key("required", "strings", "The fields that an answer must have."),
        key("url", "string", "A page to open in place of a form. It can have placeholders too."),
    ];

    /// `ui` as a map.
    UI = &[
        key("file", "file", "One HTML document, or one for each language.").required(),
        key("connect", "strings", "The origins that its scripts may call, such as `https://api.example.com`.").default("None"),
        key("load", "strings", "The origins of its scripts, styles, images and fonts.").default("None"),
        key("frames", "strings", "The origins that it may show in frames.").default("None"),
        key(
            "permissions",
            "{oneOrMany: {enum: [camera, microphone, geolocation, clipboard_write]}}",
            "What it asks the browser for: `camera`, `microphone`, `geolocation` or `clipboard_write`.",
        ),
        key("border", "{type: boolean}", "Whether the host should draw a border around it.").default("The host's choice"),
        key("callers", "{oneOrMany: {enum: [model, app]}}", "Whom the host lets call the tool: `model` or `app`. The server cannot check that.")
            .default("Both"),
    ];

    /// An entry of `spends`.
    SPEND = &[
        key("quota", "string", "A name under `quotas` in catalog.yaml.").required(),
        key("when", "condition", "Only calls with these arguments spend it."),
    ];

    /// `paging`.
    PAGING = &[
        key("max", "per_plan", "The largest page size, per plan.").required(),
        key("min", "positive", "The smallest page size.").default("1"),
        key("default", "positive", "The page size of a call that names none.")
            .default("The lowest `max`, up to 50"),
        key(
            "by",
            "{enum: [page, cursor]}",
            "`cursor` adds `cursor` and `page_size`, and `next_cursor` to the output.",
        ).default("`page`"),
        key(
            "rename",
            "{anyOf: [PAGE_NAMES, CURSOR_NAMES]}",
            "Other names for the added fields: `{page_size: rows}`.",
        ),
        key(
            "depth",
            "{anyOf: [per_plan, {type: array, items: DEPTH}]}",
            "The most that page × size may be, per plan; or a list of `{when, max}`, of which the first \
             match applies.",
        ).default("No limit"),
    ];

    /// `rename`, in paging by page.
    PAGE_NAMES = &[
        key("page", "string", "The name of the argument that holds the page number."),
        PAGE_SIZE_NAME,
        key("has_more", "string", "The name of the field that says whether there is another page."),
    ];

    /// `rename`, in paging by cursor.
    CURSOR_NAMES = &[
        key("cursor", "string", "The name of the argument that holds the cursor."),
        PAGE_SIZE_NAME,
        key("next_cursor", "string", "The name of the field that holds the next page's cursor."),
    ];

    /// An entry of paging's `depth`.
    DEPTH = &[
        key("when", "condition", "The calls that this cap applies to.").default("All"),
        key("max", "per_plan", "The most that page × size may be: one number, or one for each plan.")
            .required(),
    ];

    /// An entry of `requires`.
    REQUIREMENT = &[
        key(
            "any",
            "strings",
            "A call must give one of these arguments a value that is not null, blank or an empty list.",
        ).required(),
        key("error", "code", "The error of a call that gives none."),
        key("notice", "string", "The notice of a call that gives none. It is a normal result, not an error.")
            ,
    ];

    /// One of the `constants`.
    CONSTANT = &[
        key("value", "{type: [integer, string]}", "A whole number, which gives a `u64`, or a duration.")
            .required(),
        key("text", "text", "The sentence that states it. `{value}` stands for the figure.").required(),
    ];

    /// The `annotations` that MCP defines. There may be others.
    ANNOTATIONS = &[
        key("title", "string", "A name for people, for clients that do not read the tool's `title`."),
        key("readOnlyHint", "{type: boolean}", "Whether a call changes nothing. Set `effect` instead."),
        key(
            "destructiveHint",
            "{type: boolean}",
            "Whether a call may delete or overwrite. Set `effect` instead.",
        ),
        key(
            "idempotentHint",
            "{type: boolean}",
            "Whether a repeated call has no further effect. It makes a failed write `retry_safe`.",
        ),
        key(
            "openWorldHint",
            "{type: boolean}",
            "Whether the tool reaches beyond the service's own data, as a web search does.",
        ),
    ];

    /// One of the `icons`. It may have other keys.
    ICON = &[
        key("src", "{type: string}", "The address of the image, or a `data:` URI.").required(),
        key("mimeType", "{type: string}", "Its media type, such as `image/png`."),
        key(
            "sizes",
            "{type: array, items: {type: string}}",
            "The sizes that it suits, such as `48x48` or `any`.",
        ),
        key("theme", "{enum: [light, dark]}", "The background that it is drawn for."),
    ];

    /// A manifest's `lint`.
    TOOL_LINT = &[
        key("allow", "exceptions", "The rules whose findings are accepted for this tool."),
    ];

    /// An entry of lint's `allow`.
    EXCEPTION = &[
        key("rule", "rule", "The id of a rule.").required(),
        key(
            "for",
            "strings",
            "The tools, fields, types, errors, quotas, endpoints or languages that it is accepted for.",
        ),
    ];
}
