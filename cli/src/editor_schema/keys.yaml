# Every key of catalog.yaml and of a manifest, as editors complete and explain it. A test holds this
# file to the loader.
#
# Each entry is a JSON Schema (draft 7), with three short forms:
#   `$ref: name`     is another entry of this file, or `schema`, `rule` or `builtin`, which the code supplies.
#   `oneOrMany: S`   is an S, or a list of them.
#   `properties`     implies a map that takes no other keys but `x-…`. With no `required`, it may be left empty.

manifest:
  required: [name, description]
  properties:
    name:
      $ref: string
      description: The name on the wire. 1 to 128 of `A-Z a-z 0-9 _ - .`. Some hosts refuse dots, or more than 64.
    title: {$ref: text, description: The tool's name for people.}
    description:
      $ref: text
      description: What the tool does, and when to use it. Sentences on cost and limits are added; do not type them.
    effect:
      $ref: effect
      description: What a call does to the world. It sets `readOnlyHint` and `destructiveHint`. The default is `destructive`.
    input:
      $ref: schema
      description: The JSON Schema of the arguments, an object. An argument that it does not list is refused.
    output:
      $ref: schema
      description: The JSON Schema of the result, an object. Without it, the tool returns content blocks.
    errors: {$ref: codes, description: The error codes that the handler may return.}
    guards: {$ref: strings, description: "The catalog's `guards` that a call must pass, in their order. The tool gets their arguments and errors."}
    http:
      description: Binds the tool to a REST back end, so that it needs no handler.
      anyOf:
        - {$ref: request_line}
        - required: [request]
          properties:
            request: {$ref: request_line, description: "The method and the path, with a `{placeholder}` for each argument in it."}
            backend: {$ref: string, description: One of the catalog's `backends`. The default is its `backend`.}
            path: {$ref: parameters, description: "The placeholders that need another argument than that of their name, or a style."}
            query: {$ref: parameters, description: "The query's parameters: a list of arguments, or a map from the back end's names."}
            headers: {$ref: parameters, description: A map from a header's name to its argument.}
            body:
              description: The body. The default is JSON for POST, PUT and PATCH, and else none.
              anyOf:
                - {enum: [json, form, multipart, none]}
                - properties:
                    format: {enum: [json, form, multipart, text, binary], description: How the body is written. The default is `json`.}
                    type: {$ref: string, description: "Its `Content-Type`, where that is not the format's usual one."}
                    argument: {$ref: string, description: The argument that is the whole body.}
                    fields: {$ref: parameters, description: "The fields that need another name, a fixed value or a style."}
                    defaults: {type: boolean, description: "Whether the schema's defaults are sent. They are, but for PATCH."}
            result: {$ref: string, description: The field of the output that holds the whole response body.}
            errors: {$ref: statuses, description: "The error that each status stands for: `404: NOT_FOUND`. `4XX` and `5XX` are ranges."}
    examples:
      description: Calls for the docs and the mock server. They are checked against the schemas.
      oneOrMany:
        properties:
          title: {$ref: text, description: What the example shows.}
          input: {type: [object, "null"], description: The arguments.}
          output: {description: "The result. For a tool without `output`, its text."}
    status:
      enum: [available, planned]
      description: "`planned` documents the tool as not yet available. It is not served, and needs no handler."
    deprecated:
      $ref: text
      examples: [true]
      description: "`true`, or text that says what to do instead, such as `Use {tool:books_find}.` The tool is still served."
    visibility:
      enum: [public, internal]
      description: "`internal` keeps the tool out of exported docs and lists, and off every endpoint that does not name it."
    endpoints: {$ref: strings, description: The only endpoints that serve this tool.}
    tags: {$ref: strings, description: Labels that endpoints select by.}
    <<: &settings
      scopes: {$ref: strings, description: The scopes that a token needs to see and call the tool.}
      max_result: {$ref: string, description: "The largest result, such as `20KB`. A larger one is cut, and says so. The default is `unlimited`."}
      concurrency:
        description: Calls at once per MCP session, `unlimited`, or `{max, per, lane, error}`. The default is `unlimited`.
        anyOf:
          - {$ref: positive}
          - {const: unlimited}
          - required: [max]
            properties:
              max: {$ref: positive, description: The most calls at once.}
              per: {$ref: scope, description: Whose calls count together. The default is `session`.}
              lane: {$ref: string, description: Tools that name one lane share one count.}
              error: {$ref: code, description: The error of a call that gets no slot.}
      queue: {$ref: duration, description: How long a call waits for a slot. `0s` refuses at once. The default is `15s`.}
      backoff: {$ref: duration, description: The wait that a busy tool suggests. The default is `300ms`.}
      timeout: {$ref: duration, description: When the handler is stopped. The default is `60s`.}
      credits:
        description: The price of a call, or `{base, each, per, max}` for one that depends on the work. The default is 0.
        anyOf:
          - {$ref: count}
          - required: [each, per, max]
            properties:
              base: {$ref: count, description: The credits that any call costs. The default is 0.}
              each: {$ref: positive, description: The credits for each unit of work that the handler reports.}
              per: {$ref: text, description: 'The unit of work, as it follows "per" in a sentence: `page`.'}
              max: {$ref: positive, description: The most credits that a call costs.}
    timeout_error:
      $ref: code
      description: The error of a call that is stopped. The default is `TIMEOUT` for a read, else `WRITE_OUTCOME_UNKNOWN`.
    rate: {$ref: rates, description: "Rates for this tool alone, such as `30/minute`."}
    rate_per: {$ref: scope, description: Whose calls `rate` counts together. The default is `account`.}
    spends:
      description: The quotas that a call spends. Each is a name, or `{quota, when}`.
      oneOrMany:
        anyOf:
          - {$ref: string}
          - required: [quota]
            properties:
              quota: {$ref: string, description: A name under `quotas` in catalog.yaml.}
              when: {$ref: condition, description: Only calls with these arguments spend it.}
    paging:
      description: Adds the arguments `page` and `page_size`, and `has_more` to the output.
      required: [max]
      properties:
        max: {$ref: per_plan, description: "The largest page size: one number, or one for each plan."}
        min: {$ref: positive, description: The smallest page size. The default is 1.}
        default: {$ref: positive, description: "The page size of a call that names none. The default is the lowest `max`, up to 50."}
        by: {enum: [page, cursor], description: "`cursor` adds `cursor` and `page_size`, and `next_cursor` to the output."}
        rename:
          description: Other names for the fields that paging adds.
          properties:
            page: {$ref: string, description: The name of the argument that holds the page number.}
            page_size: {$ref: string, description: The name of the argument that holds the page size.}
            has_more: {$ref: string, description: The name of the field that says whether there is another page.}
            cursor: {$ref: string, description: The name of the argument that holds the cursor.}
            next_cursor: {$ref: string, description: The name of the field that holds the next page's cursor.}
        depth:
          description: The most that page × size may be, per plan; or a list of `{when, max}`, of which the first match applies.
          anyOf:
            - {$ref: per_plan}
            - type: array
              items:
                required: [max]
                properties:
                  when: {$ref: condition, description: The calls that this cap applies to. The default is all.}
                  max: {$ref: per_plan, description: "The most that page × size may be: one number, or one for each plan."}
    requires:
      description: Gives a missing argument an answer of its own, before the schema is tested and at no cost.
      oneOrMany:
        required: [any]
        properties:
          any: {$ref: strings, description: "A call must give one of these arguments a value that is not null, blank or an empty list."}
          error: {$ref: code, description: The error of a call that gives none.}
          notice: {$ref: string, description: "The notice of a call that gives none. It is a normal result, not an error."}
    constants:
      description: Figures that the handler gets as constants, and that the description states.
      type: [object, "null"]
      additionalProperties:
        required: [value, text]
        properties:
          value: {type: [integer, string], description: "A whole number, which gives a `u64`, or a duration."}
          text: {$ref: text, description: "The sentence that states it. `{value}` stands for the figure."}
    annotations:
      description: MCP's annotations. `effect` sets the two hints on reading and destroying.
      additionalProperties: true
      properties:
        title: {$ref: string, description: "A name for people, for clients that do not read the tool's `title`."}
        readOnlyHint: {type: boolean, description: Whether a call changes nothing. Set `effect` instead.}
        destructiveHint: {type: boolean, description: Whether a call may delete or overwrite. Set `effect` instead.}
        idempotentHint: {type: boolean, description: Whether a repeated call has no further effect. It makes a failed write `retry_safe`.}
        openWorldHint: {type: boolean, description: "Whether the tool reaches beyond the service's own data, as a web search does."}
    icons:
      description: Icons that a client may show, as MCP defines them.
      oneOrMany:
        required: [src]
        additionalProperties: true
        properties:
          src: {type: string, description: "The address of the image, or a `data:` URI."}
          mimeType: {type: string, description: "Its media type, such as `image/png`."}
          sizes: {type: array, items: {type: string}, description: "The sizes that it suits, such as `48x48` or `any`."}
          theme: {enum: [light, dark], description: The background that it is drawn for.}
    _meta: {type: [object, "null"], description: Published as it is in the tool's `_meta`.}
    schemas:
      enum: [implied, exact]
      description: "`exact` turns off two rules: that `properties` implies `type: object`, and that unlisted arguments are refused."
    publish:
      enum: [portable, as_written]
      description: "`as_written` publishes the input schema with its `$schema`, `$defs` and root unions, which some hosts refuse."
    lint:
      description: Settings of `toolcat lint` for this tool.
      properties:
        allow: {$ref: exceptions, description: The rules whose findings are accepted for this tool.}

catalog:
  required: [format, name]
  properties:
    format: {const: 1, description: The version of the manifest format.}
    name: {$ref: string, description: "A letter, then letters, digits, `_` and `-`. It names the server and the Rust module."}
    title: {$ref: text, description: The service's name for people.}
    description: {$ref: text, description: "What the service is, for the front page of the docs."}
    instructions: {$ref: text, description: What the server tells a model about using it.}
    version: {$ref: string, description: The version that the server reports. The default is `0.1.0`.}
    url: {$ref: url, description: "The public address that endpoint paths are added to, for the docs."}
    languages:
      description: BCP 47 tags. The first is the source language. The default is `[en]`.
      oneOrMany: {$ref: language}
    translations: {enum: [fallback, strict], description: "`strict` makes a missing or stale translation an error."}
    arguments:
      enum: [lenient, strict]
      description: "`strict` takes arguments exactly as sent, with no repair of what hosts get wrong."
    defaults:
      description: What holds for a tool that does not set it.
      properties: *settings
    limits:
      description: Limits over all tools.
      oneOrMany:
        required: [per]
        properties:
          per: {$ref: scope, description: Whose calls count together.}
          concurrent: {$ref: positive, description: The most calls at once. A further one is refused without a wait.}
          rate: {$ref: rates, description: "Rates, such as `30/minute`."}
          backoff: {$ref: duration, description: The wait that a refusal of `concurrent` suggests. The default is `300ms`.}
          error: {$ref: code, description: The error of a call that is refused.}
    quotas:
      description: Allowances of calls, by name. Plans size them, and tools spend them.
      type: [object, "null"]
      additionalProperties:
        required: [resets]
        properties:
          resets: {enum: [hourly, daily, monthly], description: "When it starts again, in UTC."}
          title: {$ref: text, description: The quota's name for people.}
          error: {$ref: code, description: The error of a call once it is used up.}
    plans:
      description: What accounts are entitled to, by name. The first is the default plan.
      type: [object, "null"]
      additionalProperties:
        properties:
          title: {$ref: text, description: The plan's name for people.}
          aliases: {$ref: strings, description: "Its former names. Accounts and tokens that still have one are on this plan."}
          rate: {$ref: rates, description: "Rates over all tools, such as `[5/second, 30/minute]`."}
          rate_per: {enum: [account, token], description: Whose calls its rates count together. The default is `account`.}
          rate_without_credits:
            $ref: rates
            description: The rates that apply instead at a zero balance, or the plan whose rates those are.
          quotas:
            description: A number or `unlimited` for each quota.
            type: [object, "null"]
            additionalProperties: {anyOf: [{$ref: count}, {const: unlimited}]}
          credits:
            description: The credits that the plan grants.
            properties:
              starting: {$ref: count, description: Granted once. They do not lapse.}
              monthly: {$ref: count, description: Granted each month. They lapse at its end.}
    unpaid_rate:
      $ref: rates
      description: How often an account may run a priced call that ends unpaid. The default is `60/minute`.
    account_tool: {$ref: string, description: A name for the built-in tool that shows a caller its limits and use.}
    errors:
      description: Errors, by code. An entry under a built-in code changes that error.
      type: [object, "null"]
      additionalProperties:
        properties:
          message: {$ref: text, description: "For people. It can name a detail as `{shelf_id}`, and a tool as `{tool:name}`."}
          hint: {$ref: text, description: "The next step, for the model. It takes the same placeholders as `message`."}
          description: {$ref: text, description: "When it happens, for the docs."}
          http_status: {type: integer, minimum: 400, maximum: 599, description: The status that a REST API would answer with. The default is 400.}
          retryable: {type: boolean, description: Whether a repeat may succeed. The default is `false`.}
          retry_safe: {type: boolean, description: Whether a repeat cannot apply an effect twice.}
          details: {$ref: schemas, description: A schema for each field that the handler supplies.}
          replaces: {$ref: builtin, description: The built-in code that this one stands in for everywhere.}
          extends: {$ref: builtin, description: "The built-in code that this one is a kind of, for one limit, quota or time limit to name."}
    code_case: {enum: [upper, lower], description: "`lower` writes the built-in codes in lower case."}
    host_arguments: {$ref: strings, description: "Further keys that a host adds to every call. They are dropped, unless a tool declares them."}
    scopes:
      description: The scopes that include others, by name. A token with one also has all below it.
      type: [object, "null"]
      additionalProperties:
        required: [includes]
        properties:
          includes: {$ref: strings, description: The narrower scopes.}
    guards:
      description: Checks in Rust that run before each tool that names them, and may refuse the call at no cost.
      type: [object, "null"]
      additionalProperties:
        properties:
          description: {$ref: string, description: What the guard checks. It goes into the Rust's docs only.}
          input:
            description: The arguments that the guard takes, and adds to each of its tools.
            properties:
              type: {const: object, description: It may be left out.}
              required: {type: array, items: {type: string}, description: The arguments that a call must have.}
              properties: {$ref: schemas, description: The schema of each argument.}
          errors: {$ref: codes, description: The error codes that the guard may refuse with.}
    notices:
      description: Normal results that ask for a missing argument, by code.
      type: [object, "null"]
      additionalProperties:
        required: [message]
        properties:
          message: {$ref: text, description: "The text of the result. It may use `{inputs}` and `{url}`."}
          url: {$ref: url, description: A page where a person can supply what is missing.}
    types: {$ref: schemas, description: "Shared schemas, by name. `$ref: Book` reaches one."}
    groups:
      description: The folders under `tools/`, in the order for the docs.
      type: [object, "null"]
      additionalProperties:
        properties:
          title: {$ref: text, description: The group's name for people.}
          description: {$ref: text, description: What its tools are for.}
    endpoints:
      description: Paths that each serve some of the tools, by name. The default is all tools at `/mcp`.
      type: [object, "null"]
      additionalProperties:
        properties:
          path: {$ref: string, description: Its URL path. The default is `/` and its name.}
          language: {$ref: language, description: The language of its descriptions and messages.}
          tools: {$ref: strings, description: 'It serves these tools. `"*"` is every public tool.'}
          groups: {$ref: strings, description: It serves the public tools in these groups.}
          tags: {$ref: strings, description: It serves the public tools with any of these tags.}
          effects: {oneOrMany: {$ref: effect}, description: It keeps only the tools with these effects.}
          exclude: {$ref: strings, description: It leaves out these tools.}
          output_schemas: {type: boolean, description: Whether its list has the tools' output schemas. Results stay structured without them.}
          discovery:
            type: boolean
            description: It lists only built-in tools, with which a model searches its tools, reads them and calls them.
    backend: {$ref: backend, description: The REST back end of the tools that have `http`. Its address and credentials come from the environment.}
    backends: {type: [object, "null"], additionalProperties: {$ref: backend}, description: "Further back ends, by name."}
    rust:
      description: Settings of the generated Rust.
      properties:
        formats:
          description: "Your own Rust type for each format: `{uuid: uuid::Uuid}`."
          type: [object, "null"]
          additionalProperties: {type: string}
        integer: {enum: [exact, i64], description: "`i64` gives every integer that type. The default is `exact`."}
        number: {enum: [exact, f64], description: "`f64` gives every number that type. The default is `exact`."}
    site:
      description: Settings of the generated docs and site.
      properties:
        url: {$ref: url, description: Where the site is published.}
        logo: {$ref: string, description: An image under `site/assets/`.}
        accent: {$ref: string, description: 'The colour of links in the light theme, in quotes: `"#4f46e5"`.'}
        accent_dark: {$ref: string, description: The colour of links in the dark theme.}
        access:
          description: The ways to sign in that the docs explain. It does not configure the server.
          oneOrMany: {enum: [token, oauth, open]}
        token_url: {$ref: url, description: The page where a person creates a token.}
        shared_limits: {type: boolean, description: Whether to say that the service's other interfaces share the limits and the balance.}
        guides: {$ref: strings, description: The guides that come first in the menu.}
    lint:
      description: Settings of `toolcat lint`.
      properties:
        allow: {$ref: exceptions, description: The rules whose findings are accepted anywhere in the catalog.}
        max_tools: {$ref: positive, description: The most tools on an endpoint. The default is 128.}
        max_list_bytes: {$ref: positive, description: The most bytes in an endpoint's tool list. The default is 100000.}

string: {type: [string, number]}
strings: {oneOrMany: {$ref: string}}
text:
  type: [string, number, boolean, object]
  additionalProperties: {type: [string, number, boolean, "null"]}
  properties:
    en: {description: The text in English.}
    bg: {description: The text in Bulgarian.}
    es: {description: The text in Spanish.}
    uk: {description: The text in Ukrainian.}
language: {type: string, examples: [en, bg, es, uk]}
url: {type: string, pattern: "^https?://"}
count: {anyOf: [{type: integer, minimum: 0}, {$ref: grouped_digits}]}
positive: {anyOf: [{type: integer, minimum: 1}, {$ref: grouped_digits}]}
grouped_digits: {type: string, pattern: "^[0-9][0-9_]*$"}
per_plan: {anyOf: [{$ref: positive}, {type: object, additionalProperties: {$ref: positive}}]}
duration: {anyOf: [{type: string, examples: [300ms, 15s, 2m]}, {const: 0}]}
rates: {oneOrMany: {type: string, examples: [5/second, 30/minute, 100/hour, 500/day]}}
scope: {enum: [session, token, account, server]}
effect: {enum: [read, write, destructive]}
code: {anyOf: [{$ref: builtin}, {type: string}]}
codes: {oneOrMany: {$ref: code}}
condition: {type: [object, "null"], additionalProperties: {type: [string, number, boolean]}}
schemas: {type: [object, "null"], additionalProperties: {$ref: schema}}
request_line: {type: string, examples: ["GET /books/{id}", POST /books]}
parameters:
  anyOf:
    - {$ref: strings}
    - type: object
      additionalProperties:
        anyOf:
          - {$ref: string}
          - properties:
              argument: {$ref: string, description: The argument that holds the value. The default is the one of the same name.}
              value: {description: "A fixed value, in place of an argument."}
              env: {$ref: string, description: "A variable of the environment that holds the value, in place of an argument."}
              allow_reserved: {type: boolean, description: "In a query or a form, whether `/`, `:` and the like are sent as they are."}
              style:
                enum: [simple, label, matrix, form, space_delimited, pipe_delimited, deep_object, json, encoded_path, file, text_file]
                description: How the value is written.
              explode: {type: boolean, description: Whether each item of a list stands by itself. It does in the style `form`.}
              type: {$ref: string, description: The media type of a part of a multipart body.}
              filename: {$ref: string, description: "In a multipart body, the argument that holds a file's name."}
statuses:
  type: [object, "null"]
  additionalProperties:
    oneOrMany:
      anyOf:
        - {$ref: code}
        - required: [error]
          properties:
            error: {$ref: code, description: The error that the status stands for.}
            when:
              type: [string, object]
              description: "What the response must also hold: `{ok: false}`, or the name of a field that only an error has."
            details:
              type: [object, "null"]
              additionalProperties: {$ref: string}
              description: "Where each detail comes from: an argument, or a JSON Pointer into the response such as `/error/message`."
fixed_values:
  type: [object, "null"]
  additionalProperties:
    anyOf:
      - {type: [string, number, boolean]}
      - required: [env]
        properties:
          env: {$ref: string, description: The variable of the environment that holds the value.}
backend:
  properties:
    env: {$ref: string, description: "The start of its variables' names, before `_URL` and `_TOKEN`. The default is like `LIBRARY_BACKEND`."}
    auth:
      description: Where the token comes from, and where a request carries it. The default is `bearer`.
      anyOf:
        - {enum: [bearer, basic]}
        - properties:
            header: {$ref: string, description: The header that holds the token.}
            query: {$ref: string, description: The query parameter that holds the token.}
            scheme: {enum: [bearer, basic], description: How `Authorization` holds the token.}
            prefix: {$ref: string, description: "The word that `header` has before the token, such as `token`."}
            from_header: {$ref: string, description: The header in which each caller sends a token of its own.}
            oauth:
              enum: [client_credentials, token_exchange]
              description: "An OAuth issuer gives the token: one for the server, or one in exchange for each caller's."
            scope: {$ref: strings, description: The scopes to ask the issuer for.}
            audience: {$ref: string, description: The audience to ask the issuer for.}
            resource: {$ref: string, description: The resource to ask the issuer for.}
            client_auth: {enum: [basic, body], description: How the issuer takes the client's secret. The default is `basic`.}
    headers: {$ref: fixed_values, description: "The headers of every request. `${NAME}` is a variable of the environment."}
    query: {$ref: fixed_values, description: "The query parameters of every request. `${NAME}` is a variable of the environment."}
    reasons: {type: boolean, description: Whether the API's own words for a refusal reach the model.}
    responses: {enum: [tolerant, strict], description: "`strict` refuses a response that departs from its schema. The default is `tolerant`."}
    identity: {type: boolean, description: "Whether requests name the caller's account, plan and token id."}
    reservations: {type: boolean, description: "Whether the back end bills through toolcat's layer, and must not charge for a call again."}
    max_response: {$ref: string, description: The largest response. The default is `8MiB`.}
    errors: {$ref: statuses, description: "The error that each status stands for, for all its tools."}
exceptions:
  oneOrMany:
    anyOf:
      - {$ref: rule}
      - required: [rule]
        properties:
          rule: {$ref: rule, description: The id of a rule.}
          for: {$ref: strings, description: "The tools, fields, types, errors, quotas, endpoints or languages that it is accepted for."}
