//! How a tool's arguments become a request to a REST back end, and its response an answer.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ErrorId;

/// The name of the back end that a binding uses unless it names another.
pub const DEFAULT_BACKEND: &str = "backend";

/// A REST back end. Its address and its credentials are no part of a catalog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackendSpec {
    /// Its name in `catalog.yaml`.
    pub name: String,
    /// The start of its environment variables' names, before `_URL` and `_TOKEN`.
    pub env: String,
    /// Where a request carries the credentials.
    pub auth: Auth,
    /// The word that a header has before the token, such as `token`.
    pub prefix: Option<String>,
    /// Where the token comes from.
    pub token: TokenSource,
    /// The headers of every request, each with a [template](crate::variables) of its value.
    pub headers: Vec<(String, String)>,
    /// The query parameters of every request, likewise.
    pub query: Vec<(String, String)>,
    /// Whether its own words for a refusal reach the caller.
    pub reasons: bool,
    /// Whether a response must fit the output schema.
    pub strict: bool,
    /// Whether requests say who is calling.
    pub identity: bool,
    /// Whether requests carry a reservation for the back end's limit layer.
    pub reservations: bool,
    /// The most bytes of a response.
    pub max_response: u64,
}

impl BackendSpec {
    /// The names of the query parameters that the server fills.
    pub fn own_query(&self) -> impl Iterator<Item = &str> {
        let auth = if let Auth::Query(name) = &self.auth { Some(name) } else { None };
        self.query.iter().map(|(name, _)| name).chain(auth).map(String::as_str)
    }
}

/// Where the token for a back end comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TokenSource {
    /// The environment. Every caller acts as one account.
    Environment,
    /// Each caller sends its own in the header of this name.
    Header(String),
    /// An OAuth issuer gives the server one for itself.
    ClientCredentials(TokenRequest),
    /// An OAuth issuer gives one in exchange for each caller's, as in RFC 8693.
    TokenExchange(TokenRequest),
}

/// What a server asks an OAuth issuer for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TokenRequest {
    /// Those of `scope`, `audience` and `resource` that are set.
    pub parameters: Vec<(String, String)>,
    /// Whether the client's id and secret go in the form, and not in `Authorization`.
    pub secret_in_body: bool,
}

/// Where a request carries the back end's credentials.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Auth {
    /// `Authorization: Bearer <token>`.
    Bearer,
    /// HTTP Basic. The token is `user:password`.
    Basic,
    /// The header of this name.
    Header(String),
    /// The query parameter of this name.
    Query(String),
}

/// The request that a call makes, and what becomes of the response.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HttpBinding {
    /// A position in [`Contract::backends`](crate::Contract::backends).
    pub backend: usize,
    /// One of [`METHODS`].
    pub method: String,
    /// What follows the back end's address. It starts with `/`.
    pub path: Vec<PathPiece>,
    /// The query parameters that are named.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub query: Vec<Parameter>,
    /// The headers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<Parameter>,
    /// The body. One that is made of fields takes the arguments that have no other place; else the
    /// query does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
    /// The values of the arguments that a call leaves out, outer ones first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<ArgumentDefault>,
    /// The field of the output that holds the whole response body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// The field of the output that says whether `result` has another page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_field: Option<String>,
    /// Whether the output loses the fields that its schema does not list.
    pub trims: bool,
    /// The statuses that stand for errors of the catalog. The first match applies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<StatusRule>,
}

/// The methods that a binding can use.
pub const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

impl HttpBinding {
    /// Whether the binding itself gives this argument a place.
    pub fn places(&self, argument: &str) -> bool {
        self.parameters().any(|parameter| parameter.takes(argument))
            || self.body.as_ref().is_some_and(|body| body.argument.as_deref() == Some(argument))
    }

    /// The parameters of its path, query, headers and body.
    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        let in_path = self.path.iter().filter_map(|piece| match piece {
            PathPiece::Text(_) => None,
            PathPiece::Placeholder(parameter) => Some(parameter),
        });
        let in_body = self.body.iter().flat_map(|body| &body.fields);
        in_path.chain(&self.query).chain(&self.headers).chain(in_body)
    }

    /// All its parameters, to change.
    pub fn parameters_mut(&mut self) -> impl Iterator<Item = &mut Parameter> {
        let in_path = self.path.iter_mut().filter_map(|piece| match piece {
            PathPiece::Text(_) => None,
            PathPiece::Placeholder(parameter) => Some(parameter),
        });
        let in_body = self.body.iter_mut().flat_map(|body| &mut body.fields);
        in_path.chain(&mut self.query).chain(&mut self.headers).chain(in_body)
    }

    /// The body, if it takes the arguments that have no other place.
    pub fn body_of_fields(&self) -> Option<&Body> {
        self.body.as_ref().filter(|body| body.argument.is_none())
    }
}

/// A part of a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum PathPiece {
    /// Sent as it is.
    Text(String),
    /// Filled in for each call.
    Placeholder(Parameter),
}

/// A named value in a path, a query, the headers or a body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name for the back end.
    pub name: String,
    /// Where its value comes from.
    pub source: Source,
    /// How the value is written.
    pub style: Style,
    /// Whether each item of a list, or each member of an object, stands by itself.
    pub explode: bool,
    /// Whether a query keeps characters such as `/` and `:` as they are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_reserved: bool,
    /// The media type of a part of a multipart body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub media_type: Option<String>,
    /// The argument that holds a file's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filename: Option<String>,
}

impl Parameter {
    /// The parameter that an argument gives under its own name.
    pub fn of(argument: &str, style: Style) -> Self {
        let (name, source) = (argument.to_owned(), Source::Argument(argument.to_owned()));
        Self {
            name,
            source,
            style,
            explode: style == Style::Form,
            allow_reserved: false,
            media_type: None,
            filename: None,
        }
    }

    /// The argument that holds its value.
    pub fn argument(&self) -> Option<&str> {
        match &self.source {
            Source::Argument(name) => Some(name),
            Source::Value(_) | Source::Template(_) => None,
        }
    }

    fn takes(&self, argument: &str) -> bool {
        [self.argument(), self.filename.as_deref()].contains(&Some(argument))
    }
}

/// Where a [`Parameter`] gets its value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The argument of this name.
    Argument(String),
    /// The same for every call.
    Value(Value),
    /// A text with [variables](crate::variables) of the environment in it.
    Template(String),
}

/// How a value is written. The first seven are OpenAPI's styles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// `a,b`
    Simple,
    /// `.a,b`
    Label,
    /// `;name=a,b`
    Matrix,
    /// `name=a,b`, or exploded, `name=a&name=b`
    Form,
    /// `name=a%20b`
    SpaceDelimited,
    /// `name=a%7Cb`
    PipeDelimited,
    /// `name[key]=a`
    DeepObject,
    /// As JSON text.
    Json,
    /// In a path: like `Simple`, but the value may hold `/`, which is sent as `%2F`.
    EncodedPath,
    /// In a multipart body: a file whose bytes the argument holds in base64.
    File,
    /// In a multipart body: a file whose text the argument holds.
    TextFile,
}

/// The body of a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// How it is written.
    pub format: BodyFormat,
    /// Its `Content-Type`.
    pub media_type: String,
    /// The argument that is the whole body. A call without it sends none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    /// The fields that are named.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Parameter>,
}

/// How a [`Body`] is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyFormat {
    /// As JSON.
    Json,
    /// Like a query.
    Form,
    /// With a part for each field.
    Multipart,
    /// The text of a string.
    Text,
    /// The bytes that a string holds in base64.
    Binary,
}

impl BodyFormat {
    /// Its usual `Content-Type`.
    pub const fn media_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Form => "application/x-www-form-urlencoded",
            Self::Multipart => "multipart/form-data",
            Self::Text => "text/plain; charset=utf-8",
            Self::Binary => "application/octet-stream",
        }
    }
}

/// The default of an argument, or of a field inside one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArgumentDefault {
    /// The keys that lead to it. `None` is each item of a list.
    pub path: Vec<Option<String>>,
    /// The default.
    pub value: Value,
}

/// The error that some statuses stand for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatusRule {
    /// The lowest and the highest of them.
    pub statuses: (u16, u16),
    /// What the response must also hold: at each JSON Pointer this value, or with none, anything but null,
    /// false or an empty value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<(String, Option<Value>)>,
    /// The error.
    pub error: ErrorId,
    /// Each of the error's details, and where it comes from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<(String, DetailSource)>,
}

/// Where a detail of an error comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DetailSource {
    /// The argument of this name.
    Argument(String),
    /// What this JSON Pointer reaches in the response body.
    Response(String),
}

/// Whether this can be the name of a header.
pub fn is_header_name(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

/// Whether a header frames, routes or vouches for a request, so that no argument may fill it.
pub fn is_reserved_header(name: &str) -> bool {
    const NAMES: [&str; 20] = [
        "accept-encoding",
        "authorization",
        "connection",
        "content-encoding",
        "content-length",
        "content-type",
        "cookie",
        "expect",
        "forwarded",
        "host",
        "keep-alive",
        "te",
        "trailer",
        "transfer-encoding",
        "upgrade",
        "x-http-method",
        "x-http-method-override",
        "x-method-override",
        "x-original-url",
        "x-rewrite-url",
    ];
    // Gateways of the CGI kind take `_` for `-`.
    let name = name.to_ascii_lowercase().replace('_', "-");
    NAMES.contains(&&*name)
        || ["proxy-", "toolcat-", "x-forwarded-"].iter().any(|start| name.starts_with(start))
}

/// Whether a media type, with or without parameters, is JSON.
pub fn is_json(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    essence.ends_with("/json") || essence.ends_with("+json")
}
