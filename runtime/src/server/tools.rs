//! The schemas and listings of a bundle, each prepared when it is first used.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use bytes::Bytes;
use toolcat_spec::{Bundle, Contract, Tool};

use crate::schema::Schema;
use crate::{Caller, lock};

/// The most lists that are kept for callers whose scopes hide some tools.
const MAX_NARROWED_LISTS: usize = 64;

pub(crate) struct Tools {
    inputs: Schemas,
    outputs: Schemas,
    /// For each language.
    listings: Vec<Lines>,
    /// For each endpoint.
    lists: Vec<List>,
}

struct Lines {
    text: Cow<'static, str>,
    spans: OnceLock<Vec<Range<usize>>>,
}

struct Schemas {
    lines: Lines,
    compiled: Vec<OnceLock<Result<Option<Box<Schema>>, String>>>,
}

struct List {
    /// Every scope that one of the endpoint's tools needs.
    scopes: Vec<String>,
    whole: OnceLock<Bytes>,
    /// By which of `scopes` the caller has.
    narrowed: Mutex<HashMap<Vec<bool>, Bytes>>,
}

impl Tools {
    pub fn new(bundle: Bundle, contract: &Contract) -> Self {
        let schemas = |text| Schemas {
            lines: Lines::new(text),
            compiled: contract.tools.iter().map(|_| OnceLock::new()).collect(),
        };
        let lists = contract.endpoints.iter().map(|endpoint| {
            let mut scopes: Vec<_> =
                endpoint.tools.iter().flat_map(|&tool| &contract.tools[tool].scopes).collect();
            scopes.sort_unstable();
            scopes.dedup();
            List {
                scopes: scopes.into_iter().cloned().collect(),
                whole: OnceLock::new(),
                narrowed: Mutex::default(),
            }
        });
        Self {
            inputs: schemas(bundle.inputs),
            outputs: schemas(bundle.outputs),
            listings: bundle.listings.into_iter().map(Lines::new).collect(),
            lists: lists.collect(),
        }
    }

    pub fn input(&self, tool: usize) -> Result<&Schema, String> {
        self.inputs.get(tool)?.ok_or_else(|| "the bundle has no input schema for the tool".into())
    }

    /// `None` for a tool that returns content blocks.
    pub fn output(&self, tool: usize) -> Result<Option<&Schema>, String> {
        self.outputs.get(tool)
    }

    /// A tool's entry in `tools/list`.
    pub fn listing(&self, tool: usize, language: usize) -> &str {
        self.listings[language].get(tool)
    }

    /// Whether callers may see different lists on an endpoint.
    pub fn list_varies(&self, endpoint: usize) -> bool {
        !self.lists[endpoint].scopes.is_empty()
    }

    /// Every scope that one of an endpoint's tools needs.
    #[cfg(feature = "http")]
    pub fn scopes(&self, endpoint: usize) -> &[String] {
        &self.lists[endpoint].scopes
    }

    /// The JSON array of these tools.
    pub fn list_of(&self, tools: impl Iterator<Item = usize>, language: usize) -> Bytes {
        let entries: Vec<_> = tools.map(|tool| self.listing(tool, language)).collect();
        ["[", &entries.join(","), "]"].concat().into()
    }

    /// The JSON array of the tools that a caller sees on an endpoint.
    pub fn list(&self, contract: &Contract, endpoint: usize, caller: &Caller) -> Bytes {
        let list = &self.lists[endpoint];
        let prepare = || {
            let endpoint = &contract.endpoints[endpoint];
            let visible = endpoint.tools.iter().filter(|&&tool| may_use(caller, &contract.tools[tool]));
            self.list_of(visible.copied(), endpoint.language)
        };
        let held: Vec<_> = list.scopes.iter().map(|scope| has_scope(caller, scope)).collect();
        if !held.contains(&false) {
            return list.whole.get_or_init(prepare).clone();
        }
        let mut narrowed = lock(&list.narrowed);
        if narrowed.len() >= MAX_NARROWED_LISTS && !narrowed.contains_key(&held) {
            narrowed.clear();
        }
        narrowed.entry(held).or_insert_with(prepare).clone()
    }
}

/// Whether a caller has all the scopes of a tool.
pub(crate) fn may_use(caller: &Caller, tool: &Tool) -> bool {
    tool.scopes.iter().all(|scope| has_scope(caller, scope))
}

fn has_scope(caller: &Caller, scope: &String) -> bool {
    caller.scopes.as_ref().is_none_or(|scopes| scopes.contains(scope))
}

impl Lines {
    fn new(text: Cow<'static, str>) -> Self {
        Self { text, spans: OnceLock::new() }
    }

    /// A line that the bundle lacks reads as `null`.
    fn get(&self, line: usize) -> &str {
        let spans = self.spans.get_or_init(|| {
            let span = |line: &str| {
                let start = line.as_ptr().addr() - self.text.as_ptr().addr();
                start..start + line.len()
            };
            self.text.lines().map(span).collect()
        });
        spans.get(line).map_or("null", |span| &self.text[span.clone()])
    }
}

impl Schemas {
    fn get(&self, tool: usize) -> Result<Option<&Schema>, String> {
        let compile = || match self.lines.get(tool) {
            "null" => Ok(None),
            line => Schema::compile(line).map(|schema| Some(Box::new(schema))),
        };
        match self.compiled[tool].get_or_init(compile) {
            Ok(schema) => Ok(schema.as_deref()),
            Err(cause) => Err(format!("the tool's schema does not compile: {cause}")),
        }
    }
}
