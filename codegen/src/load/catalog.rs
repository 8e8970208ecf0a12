//! `catalog.yaml`, and the order in which a catalog is put together.

use std::collections::BTreeSet;

use super::errors::Errors;
use super::groups::Groups;
use super::http::{self, read_backends};
use super::loader::{Loader, NamedLanes};
use super::manifest::Manifest;
use super::notices::read_notices;
use super::policy::TitledPolicy;
use super::reader::{Fields, Reader, one_or_many};
use super::schema::{Expansion, Types};
use super::scopes::read_hierarchy;
use super::tool_limits::Settings;
use super::{check, endpoints, shared_limits};
use crate::keys;
use crate::model::{Catalog, Derive, Registry, RustOptions, Schema, Tool};
use crate::yaml::Node;

/// The version of the manifest format that this release reads and writes.
pub const FORMAT: u64 = 1;

impl Reader {
    /// Whether the catalog is in a format that this release can read.
    pub fn check_format(&mut self, root: &Node) -> bool {
        let Some(node) = root.get("format") else { return true };
        let newer = self.positive(node).is_some_and(|format| u64::from(format) > FORMAT);
        if newer {
            self.error("unknown-format", node.span, format!("this release of toolcat reads format {FORMAT}"))
                .help("upgrade toolcat, or correct the number");
        }
        !newer
    }
}

impl Loader {
    /// Reads what manifests refer to.
    pub fn new(mut reader: Reader, fields: &Fields<'_>) -> Self {
        reader.required(fields, "format", "1");
        let mut types = Types::read(&mut reader, fields.get("types"));
        let case = reader.optional(fields, "code_case", |reader, node| {
            reader.choice(node, &[("upper", false), ("lower", true)])
        });
        let mut errors = Errors::read(&mut reader, &mut types, fields.get("errors"), case == Some(true));
        let defaults = reader.defaults(&Node::map(fields.span, []), fields.get("defaults"));
        let notices = read_notices(&mut reader, fields.get("notices"));
        let backends = read_backends(&mut reader, &mut errors, fields);
        let limits = TitledPolicy::read(&mut reader, &mut errors, fields);
        let common = super::by_plan::same_on_every_plan(&defaults, &limits.policy.plans);
        let settings = reader.fields(&common, "`defaults`", keys::TOOL).unwrap_or_default();
        let mut loader = Self {
            notices,
            backends,
            limits,
            defaults: Settings::read(&mut reader, &settings).as_defaults(),
            groups: Groups::read(&mut reader, fields.get("groups"), defaults.clone()),
            usual_job: reader.usual_job(fields.get("jobs")),
            guards: Vec::new(),
            named_lanes: NamedLanes::new(),
            matched_values: Vec::new(),
            expansion: Expansion::default(),
            reader,
            types,
            errors,
        };
        loader.expansion.check(&mut loader.reader, &mut loader.types, 0, &mut Schema::default());
        loader.read_guards(fields.get("guards"));
        loader
    }

    /// Runs the checks that span files. The catalog is sound only if there are no errors.
    pub fn finish(mut self, fields: &Fields<'_>, mut manifests: Vec<Manifest>) -> (Catalog, Reader) {
        for manifest in &mut manifests {
            http::bind(&mut self.reader, &self.types, &mut self.errors, &self.backends, manifest);
            let Tool { guards, errors, .. } = &mut manifest.tool;
            // The errors are listed in the order in which a call can meet them.
            let own = std::mem::take(errors);
            for error in guards.iter().flat_map(|id| &self.guards[id.0].errors).chain(&own) {
                errors.extend((!errors.contains(error)).then_some(error));
            }
        }
        let Self {
            mut reader,
            types,
            errors,
            notices,
            guards,
            backends,
            mut limits,
            groups,
            defaults,
            matched_values,
            ..
        } = self;
        check::distinct_names(&mut reader, &manifests);
        manifests.sort_by(|a, b| a.tool.name.cmp(&b.tool.name));
        check::distinct_uris(&mut reader, &manifests);
        check::distinct_aliases(&mut reader, &manifests);
        let crates_by_group = check::crates(&mut reader, groups.crates(), &manifests);
        let groups = groups.finish(&mut reader, &mut manifests);
        limits.policy.shared = shared_limits::resolve(&mut reader, limits.selective, &mut manifests);
        let endpoints = endpoints::endpoints(&mut reader, fields.get("endpoints"), &manifests);
        let name = reader.required(fields, "name", "library").and_then(|node| {
            reader.string(node).filter(|name| reader.check_name(name, node.span, "a catalog", "_-"))
        });
        let arguments = [("lenient", false), ("strict", true)];
        let strict = reader.optional(fields, "arguments", |reader, node| reader.choice(node, &arguments));

        let (tools, sources): (Vec<_>, Vec<_>) = manifests
            .into_iter()
            .map(|m| (m.tool, if m.faulty { Vec::new() } else { m.example_nodes }))
            .unzip();
        let is_bound = tools.iter().any(Tool::is_http_bound);
        let catalog = Catalog {
            name: name.unwrap_or_default(),
            span: fields.span,
            written: Node::map(fields.span, fields.entries()),
            title: reader.optional(fields, "title", Reader::text),
            description: reader.optional(fields, "description", Reader::text),
            instructions: reader.optional(fields, "instructions", Reader::text),
            version: reader.optional(fields, "version", Reader::string).unwrap_or_else(|| "0.1.0".into()),
            url: reader.optional(fields, "url", Reader::url).map(|url| url.trim_end_matches('/').to_owned()),
            locales: reader.wording.locales(),
            languages_lacking_wording: Vec::new(),
            strict_arguments: strict == Some(true),
            host_arguments: reader.optional(fields, "host_arguments", Reader::strings).unwrap_or_default(),
            scopes: read_hierarchy(&mut reader, fields.get("scopes"), &tools),
            defaults,
            policy: limits.policy,
            plan_titles: limits.plan_titles,
            quota_titles: limits.quota_titles,
            errors: errors.finish(&mut reader),
            notices,
            guards,
            types: types.defs,
            rust: rust_options(&mut reader, fields.get("rust")),
            lint: reader.optional(fields, "lint", Reader::catalog_lint).unwrap_or_default(),
            groups,
            crates_by_group,
            endpoints,
            backends: backends.into_iter().map(|backend| backend.spec).filter(|_| is_bound).collect(),
            site: Default::default(),
            registry: reader.optional(fields, "registry", registry).unwrap_or_default(),
            content_files: Vec::new(),
            tools,
        };
        check::catalog(&mut reader, &catalog, &types.places, &sources, &matched_values);
        (catalog, reader)
    }
}

fn registry(reader: &mut Reader, node: &Node) -> Option<Registry> {
    let fields = reader.fields(node, "`registry`", keys::REGISTRY)?;
    let name = reader.optional(&fields, "name", |reader, node| {
        let is_made_of = |part: &str, marks: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let parts = node.text().and_then(|name| name.split_once('/'));
        match parts.filter(|(owner, name)| is_made_of(owner, ".-") && is_made_of(name, "._-")) {
            Some(_) => reader.string(node),
            None => reader.expected(
                node,
                "a reversed domain and a name",
                "write one such as `com.example/library`",
            ),
        }
    });
    let description = reader.optional(&fields, "description", |reader, node| match reader.string(node)? {
        text if (1..=Registry::MAX_CHARS).contains(&text.chars().count()) => Some(text),
        _ => reader.expected(node, "1 to 100 characters", "the registry takes no more"),
    });
    Some(Registry { name, description })
}

fn rust_options(reader: &mut Reader, node: Option<&Node>) -> RustOptions {
    let fields = node.and_then(|node| reader.fields(node, "`rust`", keys::RUST));
    let get = |key| fields.as_ref().and_then(|fields| fields.get(key));
    let entries = reader.map(get("formats"), "formats and their Rust types");
    let formats = entries
        .iter()
        .filter_map(|entry| Some((entry.key.to_string(), reader.rust_type(&entry.value)?)))
        .collect();
    let traits = Derive::ALL.map(|derive| (derive.name(), derive));
    let mut derives = BTreeSet::from_iter(
        one_or_many(get("derive")).iter().filter_map(|node| reader.choice(node, &traits)),
    );
    if derives.contains(&Derive::Ord) {
        derives.extend([Derive::Eq, Derive::PartialOrd]);
    }
    let mut is = |key, ty| get(key).and_then(|node| reader.choice(node, &[("exact", false), (ty, true)]));
    RustOptions {
        formats,
        derives,
        integers_are_i64: is("integer", "i64").unwrap_or(false),
        numbers_are_f64: is("number", "f64").unwrap_or(false),
    }
}
