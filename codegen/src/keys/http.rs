//! The keys of HTTP-bound tools and their back ends.

use super::{Key, key};

tables! {
    /// A tool's `http`.
    HTTP = &[
        key(
            "request",
            "request_line",
            "The method and the path, which may have a query: `GET /books?beta=true&q={title}`.",
        ).required(),
        key(
            "path",
            "parameters",
            "The placeholders that need another argument than that of their name, or a style.",
        ),
        key(
            "query",
            "parameters",
            "The query's parameters: a list of arguments, or a map from the back end's name to an \
             argument or a parameter.",
        ),
        key(
            "headers",
            "parameters",
            "The headers: a list of arguments, or a map from a header's name to an argument or a \
             parameter.",
        ),
        key(
            "body",
            "{anyOf: [{enum: [json, form, multipart, none]}, BODY]}",
            "`json`, `form`, `multipart`, `none`, or a map.",
        ).default("`json` for POST, PUT and PATCH"),
        key("result", "string", "The field of `output` that holds the whole response, such as a list.")
            .default("The response is the output"),
        key("errors", "statuses", "The [error](#errors) that each status stands for."),
        key("backend", "string", "One of the catalog's `backends`.").default("The catalog's `backend`"),
    ];

    /// The `body` of a request.
    BODY = &[
        key(
            "format",
            "{enum: [json, form, multipart, text, binary]}",
            "`json`, `form`, `multipart`, `text`, or `binary` (from base64).",
        ).default("`json`"),
        key(
            "argument",
            "string",
            "The argument that is the whole body, such as a list. The others then go to the query.",
        ),
        key(
            "fields",
            "parameters",
            "Fields with another name, a fixed value or a style, written like `query`.",
        ),
        key("type", "string", "The `Content-Type`, such as `application/merge-patch+json`.")
            .default("That of the format"),
        key("defaults", "{type: boolean}", "Whether the schema's defaults are sent in the body.")
            .default("`true`, but for PATCH"),
    ];

    /// A parameter of a request.
    PARAMETER = &[
        key("argument", "string", "The argument that holds the value.").default("The one of the same name"),
        key(
            "value",
            "{}",
            "A fixed value, in place of an argument. In a text, `${NAME}` is [a \
             variable](credentials.md#further-keys-and-fixed-values) and `$${` is a plain `${`.",
        ),
        key("env", "string", "A variable of the environment that holds the value, in place of an argument."),
        key(
            "style",
            "{enum: [simple, label, matrix, form, space_delimited, pipe_delimited, deep_object, json, encoded_path, file, text_file]}",
            "Path: `simple`, `label`, `matrix`, `encoded_path`. Query and form: `form`, \
             `space_delimited`, `pipe_delimited`, `deep_object`. Header: `simple`. Multipart: `form`, \
             `file` (base64), `text_file`. Anywhere: `json`.",
        ).default("The first of each"),
        key("explode", "{type: boolean}", "`tags=a&tags=b`, not `tags=a,b`.").default("`true` for `form`"),
        key(
            "allow_reserved",
            "{type: boolean}",
            "Query and form: `:/?@!$'()*,[]` are not escaped. `&`, `=`, `#`, `+` and `;` always are.",
        ).default("`false`"),
        key("type", "string", "The media type of a part of a multipart body."),
        key("filename", "string", "In a multipart body, the argument that holds a file's name."),
    ];

    /// A rule for a status.
    STATUS_RULE = &[
        key("error", "code", "The error that the status stands for.").required(),
        key(
            "when",
            "{type: [string, object]}",
            "What the body must also hold: fields with their values, or the name of one field that is not \
             null, `false` or empty. A JSON Pointer names a nested field. A rule for a 2xx needs it.",
        ),
        key(
            "details",
            "{byName: string}",
            "For each detail of the error, an argument or a JSON Pointer into the body.",
        )
        .default("The argument of its name, or else the body's field of that name"),
    ];

    /// A back end.
    BACKEND = &[
        key(
            "env",
            "string",
            "The start of the names of its variables, before `_URL`, `_TOKEN` and the like.",
        ).default("Like `LIBRARY_BACKEND`"),
        key(
            "auth",
            "{anyOf: [{enum: [bearer, basic]}, AUTH]}",
            "Where the token comes from, and where it goes. See [Credentials](credentials.md).",
        ).default("`bearer`"),
        key(
            "headers",
            "fixed_values",
            "Headers [for every request](credentials.md#further-keys-and-fixed-values), fixed or from the \
             environment.",
        ),
        key(
            "query",
            "fixed_values",
            "Query parameters for every request, likewise fixed or from the environment.",
        ),
        key(
            "responses",
            "{enum: [tolerant, strict]}",
            "`strict` refuses a response that [departs from its schema](#the-result).",
        ).default("`tolerant`"),
        key(
            "reasons",
            "{type: boolean}",
            "Whether the API's [own words for a refusal](#reasons) reach the model.",
        ).default("`false`"),
        key(
            "identity",
            "{type: boolean}",
            "Sends `Toolcat-Account`, `Toolcat-Plan` and `Toolcat-Token-Id`, percent-encoded. The \
             caller's MCP token is never sent.",
        ).default("`false`"),
        key(
            "reservations",
            "{type: boolean}",
            "Whether the back end bills through toolcat's layer, and must not charge for a call again. \
             See [One charge](#one-charge).",
        ).default("`false`"),
        key("max_response", "string", "The largest response.").default("`8MiB`"),
        key("errors", "statuses", "Rules for all its tools. A tool's own go first."),
    ];

    /// A back end's `auth`.
    AUTH = &[
        key("header", "string", "The header that holds the token."),
        key("query", "string", "The query parameter that holds the token."),
        key("scheme", "{enum: [bearer, basic]}", "How `Authorization` holds the token."),
        key("prefix", "string", "The word that `header` has before the token, such as `token`."),
        key("from_header", "string", "The header in which each caller sends a token of its own."),
        key(
            "oauth",
            "{enum: [client_credentials, token_exchange]}",
            "An OAuth issuer gives the token: one for the server, or one in exchange for each caller's.",
        ),
        key("scope", "strings", "The scopes to ask the issuer for."),
        key("audience", "string", "The audience to ask the issuer for."),
        key("resource", "string", "The resource to ask the issuer for."),
        key("client_auth", "{enum: [basic, body]}", "How the issuer takes the client's secret.")
            .default("`basic`"),
    ];

    /// A value from the environment.
    FIXED_VALUE = &[
        key("env", "string", "The variable of the environment that holds the value.").required(),
    ];
}
