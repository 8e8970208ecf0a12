//! Which operations are imported, and how.

use std::collections::BTreeSet;

use toolcat_codegen::internal::json::Json;

use super::document::{Operation, is_set, items, text};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "OpenAPI")]
#[group(id = "openapi")]
pub struct Options {
    /// Import only the operations with this tag. It can be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Import only the operations at or under this path, where `*` is any segment. It can be repeated
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// Import only the operation with this id or tool name. It can be repeated
    #[arg(long = "operation", value_name = "ID")]
    operations: Vec<String>,
    /// Import only the operations with this method. It can be repeated
    #[arg(long = "method", value_name = "METHOD")]
    methods: Vec<String>,
    /// Write no output schemas, so that responses pass as they are
    #[arg(long)]
    pub(super) no_output: bool,
    /// Forget the options of earlier imports, and import every operation
    #[arg(long, conflicts_with_all = ["tags", "paths", "operations", "methods"])]
    pub(super) all: bool,
}

impl Options {
    pub fn are_given(&self) -> bool {
        self.no_output || self.all || self.is_selective()
    }

    pub(super) fn is_selective(&self) -> bool {
        self.filters().iter().any(|(_, values)| !values.is_empty())
    }

    fn filters(&self) -> [(&'static str, &[String]); 4] {
        [
            ("tag", &self.tags),
            ("path", &self.paths),
            ("operation", &self.operations),
            ("method", &self.methods),
        ]
    }

    /// The options that this import follows, and what the lock is to remember in place of `earlier`.
    /// An import that selects nothing follows all the earlier ones.
    pub(super) fn recall(&self, earlier: &[Json]) -> (Vec<Self>, Vec<Json>) {
        let mut known = Vec::from_iter(earlier.iter().filter(|_| !self.all).map(Self::read));
        let followed = if self.is_selective() || known.is_empty() {
            known.retain(|other| other.filters() != self.filters());
            known.push(self.clone());
            vec![self.clone()]
        } else {
            known.iter_mut().for_each(|other| other.no_output |= self.no_output);
            known.clone()
        };
        (followed, known.iter().map(Self::to_json).filter(|options| !options.entries().is_empty()).collect())
    }

    fn read(options: &Json) -> Self {
        let list = |key| items(options, key).iter().filter_map(Json::as_str).map(str::to_owned).collect();
        let [tags, paths, operations, methods] = ["tag", "path", "operation", "method"].map(list);
        Self { tags, paths, operations, methods, no_output: is_set(options, "no-output"), all: false }
    }

    fn to_json(&self) -> Json {
        let filters = self.filters().into_iter().filter(|(_, values)| !values.is_empty());
        let filters = filters.map(|(key, values)| (key, Json::array(values.iter().map(String::as_str))));
        Json::object(filters.chain(self.no_output.then(|| ("no-output", true.into()))))
    }

    /// As they are typed.
    pub(super) fn flags(&self) -> String {
        let flags = self
            .filters()
            .into_iter()
            .flat_map(|(key, values)| values.iter().map(move |it| format!("--{key} {it}")));
        Vec::from_iter(flags.chain(self.no_output.then(|| "--no-output".to_owned()))).join(" ")
    }

    /// Whether an operation, whose tool has this name, matches one value of each filter.
    pub(super) fn selects(&self, operation: &Operation<'_>, name: &str) -> bool {
        let passes = |(key, values): &(&str, &[String])| {
            values.is_empty() || values.iter().any(|value| matches(operation, name, key, value))
        };
        self.filters().iter().all(passes)
    }

    /// What is wrong with a value that no operation matches.
    pub(super) fn unmatched(&self, operations: &[Operation<'_>], names: &[String]) -> Option<String> {
        let mut values =
            self.filters().into_iter().flat_map(|(key, values)| values.iter().map(move |it| (key, it)));
        let (key, value) = values.find(|(key, value)| {
            !operations.iter().zip(names).any(|(it, name)| matches(it, name, key, value))
        })?;
        Some(match key {
            "tag" => {
                let known: BTreeSet<_> = operations.iter().flat_map(Operation::tags).collect();
                format!("no operation has the tag `{value}`; the tags are {known:?}")
            }
            "path" => {
                format!("no operation is under `{value}`; the paths are like {:?}", operations.first()?.path)
            }
            "operation" => {
                format!("no operation has the id `{value}`; the ids are like {:?}", names.first()?)
            }
            _ => format!("no operation has the method `{value}`"),
        })
    }
}

fn matches(operation: &Operation<'_>, name: &str, filter: &str, value: &str) -> bool {
    match filter {
        "tag" => has_tag(operation, value),
        "path" => is_under(operation, value),
        "operation" => text(operation.source, "operationId")
            .into_iter()
            .chain([name])
            .any(|id| id.eq_ignore_ascii_case(value)),
        _ => operation.method.eq_ignore_ascii_case(value),
    }
}

fn has_tag(operation: &Operation<'_>, wanted: &str) -> bool {
    operation.tags().any(|tag| tag.to_lowercase() == wanted.to_lowercase())
}

fn is_under(operation: &Operation<'_>, pattern: &str) -> bool {
    let mut segments = operation.path.split('/').filter(|segment| !segment.is_empty());
    pattern.split('/').filter(|wanted| !["", "**"].contains(wanted)).all(|wanted| {
        segments
            .next()
            .is_some_and(|own| wanted.strip_suffix('*').map_or(own == wanted, |start| own.starts_with(start)))
    })
}
