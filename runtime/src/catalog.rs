//! The schemas and listings of a bundle, each prepared when it is first used.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;
use foldhash::HashMap;
use serde_json::value::RawValue;
use toolcat_spec::{Binding, Bundle, Contract, Endpoint, UriTemplate};

use crate::content::Block;
use crate::schema::{Schema, SharedRules};
use crate::{Caller, lock};

/// The most lists that are kept for callers whose scopes hide some tools.
const MAX_NARROWED_LISTS: usize = 64;

pub(crate) struct Catalog {
    positions: OnceLock<HashMap<Box<str>, usize>>,
    inputs: Schemas,
    outputs: Schemas,
    /// The bundle's lines of static content, and the parsed ones of each position that has any.
    contents: (Cow<'static, str>, OnceLock<HashMap<usize, Vec<Content>>>),
    resources: OnceLock<Resources>,
    /// For each language.
    listings: Vec<Listing>,
    /// For each endpoint.
    lists: Vec<List>,
}

/// A line of static content, its block, and the block's text or file as a JSON string.
type Content = (Range<usize>, OnceLock<Option<Block>>, OnceLock<Bytes>);

/// The positions of the resources.
#[derive(Default)]
struct Resources {
    fixed: HashMap<String, usize>,
    /// The most particular first.
    templates: Vec<(UriTemplate, usize)>,
}

/// The JSON array of all tools in one language.
struct Listing {
    json: Bytes,
    entries: OnceLock<Vec<Range<usize>>>,
}

/// A line of JSON for each tool. Tools with the same line share a validator.
struct Schemas {
    text: Cow<'static, str>,
    index: OnceLock<SchemaIndex>,
}

#[derive(Default)]
struct SchemaIndex {
    /// For each tool, a position in `distinct`.
    of_tool: Vec<u32>,
    distinct: Vec<(Range<usize>, OnceLock<Compiled>)>,
    rules: SharedRules,
}

/// A schema, none, or why it does not compile.
type Compiled = Result<Option<Arc<Schema>>, String>;

struct List {
    /// Every scope that one of the endpoint's tools needs.
    scopes: Vec<String>,
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    first_scopes: OnceLock<Vec<String>>,
    whole: OnceLock<Bytes>,
    /// By which of `scopes` the caller sees.
    narrowed: Mutex<HashMap<Vec<bool>, Bytes>>,
}

impl Catalog {
    pub fn new(bundle: Bundle, contract: &Contract) -> Self {
        let lists = contract.endpoints.iter().map(|endpoint| {
            let mut scopes: Vec<_> =
                endpoint.served().flat_map(|tool| &contract.tools[tool].scopes).collect();
            scopes.sort_unstable();
            scopes.dedup();
            List {
                scopes: scopes.into_iter().cloned().collect(),
                first_scopes: OnceLock::new(),
                whole: OnceLock::new(),
                narrowed: Mutex::default(),
            }
        });
        Self {
            positions: OnceLock::new(),
            contents: (bundle.contents, OnceLock::new()),
            resources: OnceLock::new(),
            inputs: Schemas { text: bundle.inputs, index: OnceLock::new() },
            outputs: Schemas { text: bundle.outputs, index: OnceLock::new() },
            listings: bundle.listings.into_iter().map(Listing::new).collect(),
            lists: lists.collect(),
        }
    }

    /// Like [`Contract::tool_index`], in a time that does not grow with the catalog.
    pub fn position(&self, contract: &Contract, name: &str) -> Option<usize> {
        let names = || {
            let tools = contract.tools.iter().enumerate();
            tools.flat_map(|(at, tool)| tool.names().map(move |name| (name.as_str().into(), at))).collect()
        };
        self.positions.get_or_init(names).get(name).copied()
    }

    /// The position of the named tool, if this endpoint serves it.
    pub fn served_tool(&self, contract: &Contract, endpoint: usize, name: &str) -> Option<usize> {
        let served = &contract.endpoints[endpoint].tools;
        let serves_all = served.len() == contract.tools.len();
        self.position(contract, name).filter(|tool| serves_all || served.binary_search(tool).is_ok())
    }

    /// The content of the static resource or prompt at this position.
    pub fn content(&self, contract: &Contract, position: usize, language: usize) -> Option<&Block> {
        let (span, block, _) = self.content_line(contract, position, language)?;
        block.get_or_init(|| serde_json::from_str(&self.contents.0[span.clone()]).ok()).as_ref()
    }

    /// Where the JSON of its text or its file is kept, so that it is escaped only once.
    pub fn content_json(
        &self,
        contract: &Contract,
        position: usize,
        language: usize,
    ) -> Option<&OnceLock<Bytes>> {
        Some(&self.content_line(contract, position, language)?.2)
    }

    fn content_line(&self, contract: &Contract, position: usize, language: usize) -> Option<&Content> {
        let (text, index) = &self.contents;
        let index = index.get_or_init(|| {
            let mut lines = text
                .split('\n')
                .map(|line| (span_in(text.as_bytes(), line), OnceLock::new(), OnceLock::new()));
            let statics =
                (0..contract.tools.len()).filter(|at| contract.tools[*at].binding == Binding::Static);
            statics.map(|at| (at, lines.by_ref().take(contract.locales.len()).collect())).collect()
        });
        let lines = index.get(&position)?;
        lines.get(language).filter(|line| !line.0.is_empty()).or(lines.first())
    }

    /// The position of the resource at a URI, and the values that the URI gives its variables.
    pub fn resource<'u>(&self, contract: &Contract, uri: &'u str) -> Option<(usize, Vec<(&str, &'u str)>)> {
        let Resources { fixed, templates } = self.resources.get_or_init(|| Resources::of(contract));
        let in_template = || templates.iter().find_map(|(template, at)| Some((*at, template.values(uri)?)));
        fixed.get(uri).map(|at| (*at, Vec::new())).or_else(in_template)
    }

    pub fn input(&self, tool: usize) -> Result<&Arc<Schema>, String> {
        self.inputs.get(tool)?.ok_or_else(|| "the bundle has no input schema for the tool".into())
    }

    /// `None` for a tool that returns content blocks.
    pub fn output(&self, tool: usize) -> Result<Option<&Arc<Schema>>, String> {
        self.outputs.get(tool)
    }

    /// A tool's entry in `tools/list`.
    pub fn listing(&self, tool: usize, language: usize) -> &str {
        self.listings[language].entry(tool)
    }

    /// Whether callers may see different lists on an endpoint.
    pub fn list_varies(&self, endpoint: usize) -> bool {
        !self.lists[endpoint].scopes.is_empty()
    }

    /// The scopes that a client first asks for: the narrowest that an endpoint's tools need.
    #[cfg(feature = "http")]
    pub fn first_scopes(&self, endpoint: usize, contract: &Contract) -> &[String] {
        let list = &self.lists[endpoint];
        list.first_scopes.get_or_init(|| contract.scopes.narrowest(&list.scopes))
    }

    /// The JSON array of these tools, as an endpoint lists them.
    pub fn list_of(&self, tools: impl Iterator<Item = usize>, endpoint: &Endpoint) -> Bytes {
        let listing = &self.listings[endpoint.language];
        let pieces = |tool| {
            if endpoint.hides_outputs { listing.without_output(tool) } else { [listing.span(tool), 0..0] }
        };
        let entries = Vec::from_iter(tools.map(pieces));
        let mut json =
            Vec::with_capacity(entries.iter().map(|[a, b]| a.len() + b.len() + 1).sum::<usize>() + 2);
        json.push(b'[');
        for (at, pieces) in entries.into_iter().enumerate() {
            json.extend((at > 0).then_some(b','));
            pieces.into_iter().for_each(|piece| json.extend_from_slice(&listing.json[piece]));
        }
        json.push(b']');
        json.into()
    }

    /// The JSON array of the tools that a caller sees on an endpoint.
    pub fn list(&self, contract: &Contract, endpoint: usize, caller: &Caller) -> Bytes {
        let list = &self.lists[endpoint];
        let endpoint = &contract.endpoints[endpoint];
        let prepare = || {
            let visible =
                endpoint.tools.iter().filter(|&&tool| caller.sees(&contract.tools[tool], &contract.scopes));
            self.list_of(visible.copied(), endpoint)
        };
        let held: Vec<_> =
            list.scopes.iter().map(|scope| caller.sees_scope(scope, &contract.scopes)).collect();
        if !held.contains(&false) {
            return match endpoint.tools.len() == contract.tools.len() && !endpoint.hides_outputs {
                true => self.listings[endpoint.language].json.clone(),
                false => list.whole.get_or_init(prepare).clone(),
            };
        }
        let mut narrowed = lock(&list.narrowed);
        if narrowed.len() >= MAX_NARROWED_LISTS && !narrowed.contains_key(&held) {
            narrowed.clear();
        }
        narrowed.entry(held).or_insert_with(prepare).clone()
    }
}

/// Where a part of a text lies in it.
fn span_in(text: &[u8], part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

impl Resources {
    fn of(contract: &Contract) -> Self {
        let mut all = Self::default();
        for (at, tool) in contract.tools.iter().enumerate() {
            match tool.content.as_ref().and_then(|content| content.uri.as_ref()) {
                Some(uri) if uri.contains('{') => {
                    all.templates.extend(UriTemplate::parse(uri).map(|it| (it, at)))
                }
                uri => all.fixed.extend(uri.map(|uri| (uri.clone(), at))),
            }
        }
        all.templates.sort_by_key(|(template, _)| std::cmp::Reverse(template.rank()));
        all
    }
}

impl Listing {
    fn new(json: Cow<'static, str>) -> Self {
        let json = match json {
            Cow::Borrowed(json) => json.into(),
            Cow::Owned(json) => json.into(),
        };
        Self { json, entries: OnceLock::new() }
    }

    /// It is empty for a tool that the listing lacks.
    fn span(&self, tool: usize) -> Range<usize> {
        let entries = self.entries.get_or_init(|| {
            let entries: Vec<&RawValue> = serde_json::from_slice(&self.json).unwrap_or_default();
            entries.iter().map(|entry| span_in(&self.json, entry.get())).collect()
        });
        entries.get(tool).cloned().unwrap_or_default()
    }

    /// What stands before and after a tool's `outputSchema`.
    fn without_output(&self, tool: usize) -> [Range<usize>; 2] {
        let entry = self.span(tool);
        let members: HashMap<&str, &RawValue> = serde_json::from_str(self.entry(tool)).unwrap_or_default();
        let Some(output) = members.get("outputSchema").map(|schema| span_in(&self.json, schema.get())) else {
            return [entry, 0..0];
        };
        [entry.start..output.start - r#","outputSchema":"#.len(), output.end..entry.end]
    }

    fn entry(&self, tool: usize) -> &str {
        str::from_utf8(&self.json[self.span(tool)]).unwrap_or_default()
    }
}

impl Schemas {
    /// `None` for a line that is `null`, or that the bundle lacks.
    fn get(&self, tool: usize) -> Result<Option<&Arc<Schema>>, String> {
        let index = self.index.get_or_init(|| SchemaIndex::of(&self.text));
        let Some(&at) = index.of_tool.get(tool) else { return Ok(None) };
        let (span, compiled) = &index.distinct[at as usize];
        let compile = || match &self.text[span.clone()] {
            "null" => Ok(None),
            line => Schema::compile(line, &index.rules).map(Some),
        };
        match compiled.get_or_init(compile) {
            Ok(schema) => Ok(schema.as_ref()),
            Err(cause) => Err(format!("the tool's schema does not compile: {cause}")),
        }
    }
}

impl SchemaIndex {
    fn of(text: &str) -> Self {
        let (mut index, mut seen) = (Self::default(), HashMap::default());
        for line in text.lines() {
            index.of_tool.push(*seen.entry(line).or_insert_with(|| {
                index.distinct.push((span_in(text.as_bytes(), line), OnceLock::new()));
                index.distinct.len() as u32 - 1
            }));
        }
        index
    }
}
