//! Which of a back end's statuses stand for which errors.

use serde_json::Value;
use toolcat_spec::ErrorId;
use toolcat_spec::http::{DetailSource, StatusRule};
use toolcat_spec::pointer::escape;

use super::Binder;
use crate::keys;
use crate::load::errors::{Errors, Giver};
use crate::load::reader::{Reader, one_or_many, shortened};
use crate::yaml::{Entry, Node};

/// An entry of `errors`, before a tool's arguments are known.
#[derive(Clone)]
pub(super) struct Mapping {
    statuses: (u16, u16),
    when: Vec<(String, Option<Value>)>,
    error: ErrorId,
    details: Vec<Entry>,
}

impl Mapping {
    pub fn read_all(reader: &mut Reader, errors: &mut Errors, node: Option<&Node>) -> Vec<Self> {
        let entries = reader.map(node, "statuses and their errors");
        let mut mappings = Vec::new();
        for entry in entries {
            let nodes = entry.value.items().unwrap_or(std::slice::from_ref(&entry.value));
            mappings.extend(nodes.iter().filter_map(|node| Self::read(reader, errors, entry, node)));
        }
        mappings
    }

    fn read(reader: &mut Reader, errors: &mut Errors, entry: &Entry, node: &Node) -> Option<Self> {
        let statuses = match &*entry.key.to_ascii_lowercase() {
            "2xx" => Some((200, 299)),
            "4xx" => Some((400, 499)),
            "5xx" => Some((500, 599)),
            key => key
                .parse()
                .ok()
                .filter(|status| matches!(status, 200..300 | 400..600))
                .map(|status| (status, status)),
        };
        if statuses.is_none_or(|(lowest, _)| lowest < 400 && node.get("when").is_none_or(Node::is_null)) {
            let message = format!("`{}` is not the status of an error", shortened(&entry.key));
            (reader.error("invalid-value", entry.key_span, message)).help(
                "write 400 to 599, `4XX` or `5XX`; a success needs `{error: REFUSED, when: {ok: false}}`",
            );
            return None;
        }
        let (code, details, when) = match node.entries() {
            None => (node, &[][..], Vec::new()),
            Some(_) => {
                let fields = reader.fields(node, "a status", keys::STATUS_RULE)?;
                let when = reader.optional(&fields, "when", condition).unwrap_or_default();
                (
                    reader.required(&fields, "error", "NOT_FOUND")?,
                    reader.map(fields.get("details"), "details"),
                    when,
                )
            }
        };
        let error = errors.named(reader, code, Giver::Backend)?;
        for detail in details {
            if errors.details(error).all(|name| name != &*detail.key) {
                reader
                    .error(
                        "unknown-reference",
                        detail.key_span,
                        format!("the error has no detail `{}`", detail.key),
                    )
                    .suggest(&detail.key, errors.details(error), "declare it under the error's `details`");
            }
        }
        Some(Self { statuses: statuses?, when, error, details: details.to_vec() })
    }
}

/// `{ok: false}`, or the name of a field that only an error has. A JSON Pointer reaches a nested field.
fn condition(reader: &mut Reader, node: &Node) -> Option<Vec<(String, Option<Value>)>> {
    let pointer =
        |name: &str| if name.starts_with('/') { name.to_owned() } else { format!("/{}", escape(name)) };
    match (node.entries(), node.text()) {
        (Some(entries @ [_, ..]), _) => Some(
            entries
                .iter()
                .map(|entry| (pointer(&entry.key), Some(entry.value.to_json().to_value())))
                .collect(),
        ),
        (_, Some(name)) => Some(vec![(pointer(name), None)]),
        _ => reader.expected(
            node,
            "a condition",
            "write fields with their values, as in `{ok: false}`, or one field's name",
        ),
    }
}

impl Binder<'_> {
    /// The rules of `http.errors`, of the manifest's own `errors`, and of the back end.
    pub(super) fn status_rules(
        &mut self,
        mapped: Option<&Node>,
        declared: Option<&Node>,
        backend: usize,
    ) -> Vec<StatusRule> {
        let mut mappings = Mapping::read_all(self.reader, self.errors, mapped);
        let inherited = &self.backends[backend].errors;
        for node in one_or_many(declared) {
            let Some(error) = self.errors.named(self.reader, node, Giver::Backend) else { continue };
            if mappings.iter().chain(inherited).any(|mapping| mapping.error == error) {
                continue;
            }
            let status = self.errors.http_status(error);
            if mappings.iter().any(|mapping| mapping.statuses == (status, status) && mapping.when.is_empty())
            {
                self.reader
                    .error(
                        "conflict",
                        node.span,
                        format!("the status {status} stands for another error already"),
                    )
                    .help("give this one another status under `errors` in `http`, or remove it");
            }
            mappings.push(Mapping {
                statuses: (status, status),
                when: Vec::new(),
                error,
                details: Vec::new(),
            });
        }
        mappings.extend(inherited.iter().cloned());
        // A condition goes first, a single status before a range, and else the tool's own rule before its back end's.
        mappings.sort_by_key(|Mapping { statuses, when, .. }| {
            (when.is_empty(), statuses.0 != statuses.1, *statuses)
        });
        mappings.dedup_by(|a, b| (a.statuses, &a.when) == (b.statuses, &b.when));
        mappings.iter().map(|mapping| self.status_rule(mapping)).collect()
    }

    fn status_rule(&mut self, mapping: &Mapping) -> StatusRule {
        let names: Vec<_> = self.errors.details(mapping.error).map(str::to_owned).collect();
        let details = names.into_iter().filter_map(|name| {
            let source = match mapping.details.iter().find(|entry| *entry.key == name) {
                Some(entry) => self.detail_source(&entry.value)?,
                None if self.arguments.contains(&name) => DetailSource::Argument(name.clone()),
                None => DetailSource::Response(format!("/{}", escape(&name))),
            };
            Some((name, source))
        });
        StatusRule {
            statuses: mapping.statuses,
            when: mapping.when.clone(),
            error: mapping.error,
            details: details.collect(),
        }
    }

    fn detail_source(&mut self, node: &Node) -> Option<DetailSource> {
        match node.text().filter(|text| text.starts_with('/')) {
            Some(pointer) => Some(DetailSource::Response(pointer.to_owned())),
            None => self.argument(node).map(DetailSource::Argument),
        }
    }
}
