use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::http::{BackendSpec, HttpBinding};
use crate::{
    Builtin, ContentSpec, Cost, ErrorId, ErrorSpec, Kind, Locale, NoticeSpec, Policy, Question,
    ScopeHierarchy, ToolLimits,
};

/// One text in each language, in the order of [`Contract::locales`].
pub type Localized = Vec<String>;

/// All that a server needs to know of a catalog, but for its schemas.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contract {
    /// The catalog's name, which is also the server's.
    pub name: String,
    /// The version that the server reports.
    pub version: String,
    /// What the server tells a model about using it.
    pub instructions: Option<Localized>,
    /// The catalog's languages. The first is the source language.
    pub locales: Vec<Locale>,
    /// Whether arguments are taken exactly as sent, with no repair of what hosts get wrong.
    pub strict_arguments: bool,
    /// Further keys that a host adds to the arguments of every call.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub host_arguments: Vec<String>,
    /// The limits that span tools.
    pub policy: Policy,
    /// Which scopes include others.
    #[serde(default, skip_serializing_if = "ScopeHierarchy::is_flat")]
    pub scopes: ScopeHierarchy,
    /// Every error. The first ones stand for [`Builtin::ALL`](crate::Builtin::ALL), in that order.
    pub errors: Vec<ErrorSpec>,
    /// Every notice.
    pub notices: Vec<NoticeSpec>,
    /// At least one. The first is what stdio serves by default.
    pub endpoints: Vec<Endpoint>,
    /// The REST back ends that tools can be bound to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub backends: Vec<BackendSpec>,
    /// The names of the arguments that each guard takes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub guard_arguments: BTreeMap<String, Vec<String>>,
    /// The origins at which the catalog says that its site is, if the site's pages can make calls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub site_origins: Vec<String>,
    /// The tools, resources and prompts that are served, sorted by name.
    pub tools: Vec<Tool>,
}

impl Contract {
    /// The error with this id.
    pub fn error(&self, id: ErrorId) -> &ErrorSpec {
        &self.errors[id.0]
    }

    /// Whether any tool costs credits.
    pub fn has_prices(&self) -> bool {
        self.tools.iter().any(|tool| tool.limits.cost.max > 0)
    }

    /// The position of the named tool in [`Self::tools`].
    pub fn tool_index(&self, name: &str) -> Option<usize> {
        let by_name = self.tools.binary_search_by(|tool| tool.name.as_str().cmp(name)).ok();
        by_name.or_else(|| self.tools.iter().position(|tool| tool.aliases.iter().any(|alias| alias == name)))
    }
}

/// A path that serves some of the tools in one language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Endpoint {
    /// Its name in `catalog.yaml`.
    pub name: String,
    /// Its URL path, such as `/mcp`.
    pub path: String,
    /// A position in [`Contract::locales`].
    pub language: usize,
    /// Positions in the list of tools, rising.
    pub tools: Vec<usize>,
    /// The same for its resources and prompts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<usize>,
    /// Whether it lists the [built-in tools](crate::discovery) in place of these.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub discovery: bool,
    /// Whether its list leaves out the tools' output schemas.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hides_outputs: bool,
}

impl Endpoint {
    /// The positions of all that it serves.
    pub fn served(&self) -> impl Iterator<Item = usize> + Clone {
        self.tools.iter().chain(&self.others).copied()
    }

    /// Whether it serves the tool, resource or prompt at this position.
    pub fn serves(&self, position: usize) -> bool {
        self.tools.binary_search(&position).or_else(|_| self.others.binary_search(&position)).is_ok()
    }
}

/// A tool, a resource or a prompt as the server sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    /// The name on the wire, [qualified](Kind::qualify) unless it is a tool's.
    pub name: String,
    /// Which method calls it.
    #[serde(default, skip_serializing_if = "Kind::is_tool")]
    pub kind: Kind,
    /// What only a resource or a prompt has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<Box<ContentSpec>>,
    /// Its confirmation, and the questions that its handler may ask.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// The arguments that its questions or its static text show, each with its default or null.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<(String, serde_json::Value)>,
    /// Its former names, the oldest first. No other tool has one as its name or its alias.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// The folder under `tools/` that holds its manifest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Labels that callers select it by.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// What answers a call.
    pub binding: Binding,
    /// What a call does to the world.
    pub effect: Effect,
    /// Whether a repeated call cannot apply its effect twice. True of every read.
    pub idempotent: bool,
    /// The scopes that a token needs, all of them, to see and call it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<String>,
    /// The guards that a call must pass, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<String>,
    /// The errors that its handler or its guards may return.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<ErrorId>,
    /// The arguments that are ids, which an error repeats in its details.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub id_arguments: Vec<String>,
    /// Its own limits and price.
    pub limits: ToolLimits,
}

impl Tool {
    /// Its aliases, the oldest first, and then its name.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.aliases.iter().chain([&self.name])
    }

    /// Whether its calls only accompany others, and so are not counted by the limits over all tools.
    pub fn is_auxiliary(&self) -> bool {
        self.binding.is_job_tool() || self.kind == Kind::Completion
    }

    /// One that no manifest declares, and that has no limits of its own.
    pub fn unlimited(name: &str, effect: Effect) -> Self {
        let limits = ToolLimits {
            concurrency: None,
            timeout: Duration::MAX,
            timeout_error: Builtin::Timeout.id(),
            cost: Cost::default(),
            rates: Vec::new(),
            shared: Vec::new(),
            spends: Vec::new(),
            paging: None,
            max_result: None,
            requires: Vec::new(),
            plans: Vec::new(),
            by_plan: Vec::new(),
            idempotency: None,
            job: None,
        };
        let (aliases, group, tags, scopes, guards, errors, id_arguments) = Default::default();
        let (name, binding, idempotent) = (name.into(), Binding::Handler, effect == Effect::Read);
        let (kind, content, questions, shown) = Default::default();
        Self {
            name,
            kind,
            content,
            questions,
            shown,
            aliases,
            group,
            tags,
            binding,
            effect,
            idempotent,
            scopes,
            guards,
            errors,
            id_arguments,
            limits,
        }
    }
}

/// What answers the calls of a tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Binding {
    /// A `#[toolcat::handler]` function.
    Handler,
    /// The built-in report on the caller's limits and use.
    Account,
    /// A request to a REST back end.
    Http(Box<HttpBinding>),
    /// A text or a file of the catalog.
    Static,
    /// The built-in tool that gives a job's result.
    JobGet,
    /// The built-in tool that cancels a job.
    JobCancel,
}

impl Binding {
    /// Whether it is that of `job_get` or `job_cancel`.
    pub fn is_job_tool(&self) -> bool {
        matches!(self, Self::JobGet | Self::JobCancel)
    }
}

/// What a call does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Changes nothing. A client's cancellation stops it.
    Read,
    /// Adds or updates. It runs on after a cancellation.
    Write,
    /// May delete or overwrite. It runs on after a cancellation.
    Destructive,
}
