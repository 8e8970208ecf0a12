//! `guards`: the checks that a catalog declares, and the arguments and errors that they give a tool.

use super::loader::Loader;
use super::reader::one_or_many;
use crate::json::{Json, lookup};
use crate::keys;
use crate::model::{Catalog, Guard, GuardId, Keyword, Schema, TypeHome};
use crate::yaml::{Entry, Node};

impl Loader {
    /// Reads the `guards` of `catalog.yaml`.
    pub(super) fn read_guards(&mut self, node: Option<&Node>) {
        self.guards = self.reader.map(node, "guards").iter().map(|entry| self.guard(entry)).collect();
    }

    fn guard(&mut self, entry: &Entry) -> Guard {
        self.reader.check_name(&entry.key, entry.key_span, "a guard", "_-");
        let fields = self.reader.fields(&entry.value, "a guard", keys::GUARD).unwrap_or_default();
        // Its arguments are copied into the input of each tool, where nothing else of a schema would hold.
        let input = fields.get("input").filter(|node| {
            let faults = self.reader.diagnostics.count();
            self.reader.fields(node, "a guard's `input`", keys::GUARD_INPUT);
            self.reader.diagnostics.count() == faults
        });
        let no_arguments = Schema { span: entry.key_span, ..Schema::default() };
        let mut input = self.object(input, TypeHome::Shared, false).unwrap_or(no_arguments);
        input.keywords.retain(|(keyword, _)| !keyword.starts_with("x-"));
        self.close_root(&mut input);
        Guard {
            name: entry.key.to_string(),
            span: entry.key_span,
            description: fields.get("description").and_then(|node| self.reader.string(node)),
            input,
            errors: self.declared_errors(fields.get("errors")),
        }
    }

    /// The guards that a manifest names. Their arguments are added to its input, before its own.
    pub(super) fn apply_guards(&mut self, node: Option<&Node>, input: &mut Schema) -> Vec<GuardId> {
        let (mut ids, mut added, mut required) = (Vec::new(), Vec::<(String, Schema)>::new(), Vec::new());
        for item in one_or_many(node) {
            let names = self.guards.iter().map(|guard| guard.name.as_str());
            let Some(id) =
                self.reader.lookup(item, "guard", names).map(GuardId).filter(|id| !ids.contains(id))
            else {
                continue;
            };
            ids.push(id);
            let guard = &self.guards[id.0];
            required.extend(guard.input.required().map(str::to_owned));
            for (name, schema) in guard.arguments() {
                let types = &self.types.defs;
                let earlier = added.iter().find(|other| other.0 == *name).map(|other| &other.1);
                let own = input.all_properties(types).find(|(own, _)| own == name).map(|own| own.1);
                let closed =
                    input.with_parts(types).into_iter().skip(1).find(|part| part.limits_extra_keys());
                // A tool may repeat the argument, to describe it in its own words.
                let repeated = lookup(input.map("properties"), name).or(earlier);
                if repeated.is_some_and(|repeated| repeated.is_written_like(schema)) {
                    continue;
                }
                let (fault, place, label, help) = match (earlier, own, closed) {
                    (Some(earlier), ..) => (
                        "another guard declares it differently",
                        earlier.span,
                        "the other declaration",
                        "give it the same schema in both guards",
                    ),
                    (_, Some(own), _) => (
                        "the tool declares it differently",
                        own.span,
                        "declared here",
                        "remove it from `properties`, or give it the guard's schema; only its description may differ",
                    ),
                    (.., Some(closed)) => (
                        "a part of the tool's input would refuse it",
                        closed.span,
                        "this limits the keys that it does not list",
                        "move its `additionalProperties` to the root, as `unevaluatedProperties`",
                    ),
                    (None, None, None) => {
                        added.push((name.clone(), schema.clone()));
                        continue;
                    }
                };
                let message = format!("the guard `{}` adds `{name}`, and {fault}", guard.name);
                self.reader.error("conflict", item.span, message).related(place, label).help(help);
            }
        }
        if !added.is_empty() {
            added.extend_from_slice(input.map("properties"));
            input.set("properties", Keyword::Map(added));
        }
        if !required.is_empty() {
            required.extend(input.required().map(str::to_owned));
            let is_first = |(at, name): &(usize, &String)| !required[..*at].contains(name);
            let distinct = required.iter().enumerate().filter(is_first).map(|(_, name)| name.as_str());
            input.set("required", Keyword::Value(Json::array(distinct)));
        }
        ids
    }
}

/// Gives each tool's copy of a guard's arguments the translations that the guard has got.
pub(super) fn share_translations(Catalog { tools, guards, .. }: &mut Catalog) {
    for tool in tools {
        let arguments = tool.guards.iter().flat_map(|id| guards[id.0].arguments());
        let Some(properties) = tool.input.properties_mut() else { continue };
        for (name, schema) in arguments {
            let copies = properties.iter_mut().filter(|own| own.0 == *name && own.1.span == schema.span);
            copies.for_each(|own| own.1.clone_from(schema));
        }
    }
}
