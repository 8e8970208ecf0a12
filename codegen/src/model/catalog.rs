use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use toolcat_spec::http::BackendSpec;
use toolcat_spec::{Builtin, Endpoint, ErrorId, Locale, Policy, Scope};

use super::{Lint, Schema, Site, Text, Tool, TypeDef, TypeId};
use crate::source::Span;
use crate::yaml::Node;

/// A checked catalog.
#[derive(Clone, Debug)]
pub struct Catalog {
    /// Its name: an ASCII letter, then letters, digits, `_` and `-`.
    pub name: String,
    /// Where `catalog.yaml` has its first key.
    pub span: Span,
    /// The keys of `catalog.yaml` and of its included files, each with the place where it is written.
    pub written: Node,
    /// Its name for people.
    pub title: Option<Text>,
    /// What the service is, for the front page of the docs.
    pub description: Option<Text>,
    /// What the server tells a model about using it.
    pub instructions: Option<Text>,
    /// The version that the server reports.
    pub version: String,
    /// The public address that endpoint paths are added to, without a closing slash.
    pub url: Option<String>,
    /// Its languages, each with all of toolcat's own wording. The first is the source language.
    pub locales: Vec<Locale>,
    /// The positions of the languages in which English stands in for some of that wording.
    pub languages_lacking_wording: Vec<usize>,
    /// Whether arguments are taken exactly as sent.
    pub strict_arguments: bool,
    /// Further keys that a host adds to the arguments of every call.
    pub host_arguments: Vec<String>,
    /// Which scopes include others.
    pub scopes: toolcat_spec::ScopeHierarchy,
    /// What holds for a tool that says nothing else.
    pub defaults: Defaults,
    /// The limits that span tools.
    pub policy: Policy,
    /// The title of each of the policy's plans.
    pub plan_titles: Vec<Option<Text>>,
    /// The title of each of the policy's quotas.
    pub quota_titles: Vec<Option<Text>>,
    /// Every error. The first ones stand for [`Builtin::ALL`], in that order.
    pub errors: Vec<ErrorDef>,
    /// Every notice.
    pub notices: Vec<Notice>,
    /// Every guard.
    pub guards: Vec<Guard>,
    /// Everything that a `$ref` can reach.
    pub types: Vec<TypeDef>,
    /// Its choices of Rust types.
    pub rust: RustOptions,
    /// The folders under `tools/` that hold manifests, in the order for docs.
    pub groups: Vec<Group>,
    /// The `crate` that each declared group sets or inherits. The catalog's own is under the empty name.
    pub crates_by_group: BTreeMap<String, String>,
    /// At least one. Their tools are positions in [`Self::tools`], and none is planned.
    pub endpoints: Vec<Endpoint>,
    /// The REST back ends, the default one first. Empty if no tool is bound to any.
    pub backends: Vec<BackendSpec>,
    /// How its docs look, and what its author adds to them.
    pub site: Site,
    /// What it tells `toolcat lint`.
    pub lint: Lint,
    /// Its own words for the MCP registry.
    pub registry: Registry,
    /// The paths of the files that its resources, prompts and apps name.
    pub content_files: Vec<String>,
    /// Every tool, resource and prompt, planned and internal ones too, sorted by name.
    pub tools: Vec<Tool>,
}

/// What a catalog says of itself in the MCP registry, where that is not derived.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registry {
    /// Such as `com.example/library`.
    pub name: Option<String>,
    /// At most 100 characters.
    pub description: Option<String>,
}

impl Registry {
    /// The most characters of a description or a title there.
    pub const MAX_CHARS: usize = 100;
}

impl Catalog {
    /// Whether a tool costs credits, or a plan speaks of any.
    pub(crate) fn has_credits(&self) -> bool {
        self.tools.iter().any(|tool| tool.limits.cost.max > 0)
            || self.policy.plans.iter().any(toolcat_spec::Plan::has_credits)
    }

    /// The error with this id.
    pub fn error(&self, id: ErrorId) -> &ErrorDef {
        &self.errors[id.0]
    }

    /// The position of the tool with this name.
    pub fn tool_position(&self, name: &str) -> Option<usize> {
        self.tools.binary_search_by(|tool| tool.name.as_str().cmp(name)).ok()
    }

    /// Where the key at this path is written, in `catalog.yaml` or an included file.
    pub fn key_span(&self, path: &[&str]) -> Option<Span> {
        let (last, outer) = path.split_last()?;
        Some(outer.iter().try_fold(&self.written, |map, key| map.get(key))?.entry(last)?.key_span)
    }

    /// The aliases that lead to a tool. One that is some tool's name leads to that tool instead.
    pub fn aliases_of<'a>(&self, tool: &'a Tool) -> impl Iterator<Item = &'a String> {
        tool.aliases.iter().map(|(alias, _)| alias).filter(|alias| self.tool_position(alias).is_none())
    }

    /// Whether its Rust is spread over several crates.
    pub fn is_split(&self) -> bool {
        !self.crates_by_group.is_empty()
    }

    /// The crates that hold handlers or guards. That of a group with no such tool is not among them.
    pub fn crates(&self) -> BTreeSet<&str> {
        self.tools
            .iter()
            .filter(|tool| tool.needs_rust() && !tool.planned)
            .filter_map(|tool| tool.crate_name.as_deref())
            .collect()
    }

    /// The guards of a tool, in the order that they run.
    pub fn guards_of(&self, tool: &Tool) -> impl Iterator<Item = &Guard> {
        tool.guards.iter().map(|id| &self.guards[id.0])
    }

    /// What a `$ref` reaches.
    pub fn type_def(&self, id: TypeId) -> &TypeDef {
        &self.types[id.0]
    }
}

/// A catalog's choices of Rust types.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RustOptions {
    /// The Rust paths that formats are mapped to.
    pub formats: BTreeMap<String, String>,
    /// Whether integers are `i64`, whatever their bounds allow.
    pub integers_are_i64: bool,
    /// Whether numbers are `f64`, whatever their bounds allow.
    pub numbers_are_f64: bool,
    /// The further traits for each type that can have them.
    pub derives: BTreeSet<Derive>,
}

/// A trait that a catalog can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each is the trait of its name")]
pub enum Derive {
    Copy,
    Default,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    JsonSchema,
}

impl Derive {
    /// Each of them.
    pub const ALL: [Self; 7] =
        [Self::Copy, Self::Default, Self::Eq, Self::Hash, Self::PartialOrd, Self::Ord, Self::JsonSchema];

    /// The trait's name.
    pub fn name(self) -> &'static str {
        ["Copy", "Default", "Eq", "Hash", "PartialOrd", "Ord", "JsonSchema"][self as usize]
    }
}

/// What holds for a tool that says nothing else.
#[derive(Clone, Debug, PartialEq)]
pub struct Defaults {
    /// The most calls of a tool at once, and whose count together. `None` is unlimited.
    pub concurrency: Option<(u32, Scope)>,
    /// How long a call waits for a slot.
    pub queue: Duration,
    /// The wait that a busy tool suggests.
    pub backoff: Duration,
    /// When a call is stopped.
    pub timeout: Duration,
    /// The base cost. Only a tool that costs more says so in its description.
    pub credits: u64,
}

/// An error that a call can end with.
#[derive(Clone, Debug)]
pub struct ErrorDef {
    /// The code on the wire: ASCII letters, digits, `_`, `-` and `.`.
    pub code: String,
    /// The built-in refusal that it is, replaces or extends, whose details the server supplies.
    pub builtin: Option<Builtin>,
    /// The status that a REST API would answer with.
    pub http_status: u16,
    /// Whether a repeat may succeed.
    pub retryable: bool,
    /// Whether a repeat cannot apply an effect twice, where that is the same for every call.
    pub retry_safe: Option<bool>,
    /// When it happens, for docs. Unlike the message, it has no placeholders.
    pub description: Option<Text>,
    /// For people. A template.
    pub message: Text,
    /// The next step, for the model. A template.
    pub hint: Text,
    /// The details that a handler supplies with it, all of them required.
    pub details: Vec<(String, Schema)>,
}

/// A normal result that asks for something before the tool can run.
#[derive(Clone, Debug)]
pub struct Notice {
    /// The word that starts the result's text.
    pub code: String,
    /// A template that may use `{inputs}` and `{url}`.
    pub message: Text,
    /// A page where a person can supply what is missing.
    pub url: Option<String>,
}

/// A check in Rust that runs before each tool that names it.
#[derive(Clone, Debug)]
pub struct Guard {
    /// An ASCII letter, then letters, digits, `_` and `-`.
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    /// What it checks, for its Rust module. It is not published.
    pub description: Option<String>,
    /// An object with only `properties` and `required`.
    pub input: Schema,
    /// The errors that it may refuse with.
    pub errors: Vec<ErrorId>,
}

impl Guard {
    /// The arguments that it adds to a tool.
    pub fn arguments(&self) -> &[(String, Schema)] {
        self.input.map("properties")
    }
}

/// A folder of manifests.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its path under `tools/`, with `/` between folders.
    pub name: String,
    /// Its name for people.
    pub title: Option<Text>,
    /// What its tools are for.
    pub description: Option<Text>,
}
