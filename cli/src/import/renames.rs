//! The tools and the shared types that the user has renamed since the last import.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use toolcat_codegen::internal::json::Json;

use super::lock::{Lock, request_line};
use super::merge::by_key;
use super::target::{Target, YamlFile};
use crate::subschemas::visit;

/// The catalog's names, by the source's.
pub struct Renames {
    tools: HashMap<String, String>,
    types: HashMap<String, String>,
}

impl Renames {
    /// With `force`, manifests get the source's references back, so no type counts as renamed.
    pub fn find(target: &Target, lock: &Lock, force: bool) -> Self {
        let mut renames = Self { tools: renamed_tools(target, lock), types: HashMap::new() };
        if !force {
            renames.types = renames.renamed_types(target, lock);
        }
        renames
    }

    /// The manifest that stands for a tool of the source.
    pub fn manifest<'t>(&self, target: &'t Target, tool: &str) -> Option<&'t YamlFile> {
        target.tools.get(self.tools.get(tool).map_or(tool, String::as_str))
    }

    /// What the catalog calls a type of the source.
    pub fn type_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.types.get(name).map_or(name, String::as_str)
    }

    /// Gives a schema's references the catalog's names.
    pub fn apply_to_schema(&self, schema: &mut Json) {
        if self.types.is_empty() {
            return;
        }
        visit(schema, &mut |schema| {
            if let Some(name) = reference(schema).and_then(|name| self.types.get(name)) {
                schema.set("$ref", name.as_str());
            }
        });
    }

    /// The same for a manifest's schemas.
    pub fn apply_to_manifest(&self, manifest: &mut Json) {
        for key in ["input", "output"] {
            manifest.get_mut(key).into_iter().for_each(|schema| self.apply_to_schema(schema));
        }
    }

    /// A type is renamed if it is gone, and one of the user's stands where the source referred to it.
    fn renamed_types(&self, target: &Target, lock: &Lock) -> HashMap<String, String> {
        let recorded = lock.own();
        let current: HashMap<&str, &Json> =
            target.types().iter().map(|(name, schema)| (&**name, schema)).collect();
        if recorded.types.keys().all(|name| current.contains_key(&**name)) {
            return HashMap::new();
        }
        // Each is a value of the last import, and what the user has made of it.
        let tools = recorded
            .tools
            .iter()
            .filter_map(|(name, last)| Some((last, &self.manifest(target, name)?.value)));
        let types = recorded.types.iter().filter_map(|(name, last)| Some((last, *current.get(&**name)?)));
        let mut pending: Vec<_> = tools.chain(types).collect();
        let mut found = BTreeSet::new();
        while let Some((last, ours)) = pending.pop() {
            if let Some((old, new)) = reference(last).zip(reference(ours))
                && !current.contains_key(old)
                && !lock.has_type(new)
                && let Some(versions) = recorded.types.get(old).zip(current.get(new).copied())
                && found.insert((old, new))
            {
                pending.push(versions);
            }
            let our_entries = by_key(ours);
            pending.extend(
                last.entries().iter().filter_map(|(key, last)| Some((last, *our_entries.get(&**key)?))),
            );
            if last.items().len() == ours.items().len() {
                pending.extend(last.items().iter().zip(ours.items()));
            }
        }
        // A type that was split in two, or joined with another, has no one successor.
        let mut seen = HashSet::new();
        let names = found.iter().flat_map(|&(old, new)| [old, new]);
        let repeated: HashSet<_> = names.filter(|name| !seen.insert(*name)).collect();
        found.retain(|(old, new)| !repeated.contains(old) && !repeated.contains(new));
        found.into_iter().map(|(old, new)| (old.to_owned(), new.to_owned())).collect()
    }
}

fn reference(schema: &Json) -> Option<&str> {
    schema.get("$ref")?.as_str()
}

/// A manifest whose `name` has changed is known by its request line, or else by its file's name.
fn renamed_tools(target: &Target, lock: &Lock) -> HashMap<String, String> {
    let mut unrecorded: Vec<_> = target.tools.iter().filter(|(name, _)| !lock.has_tool(name)).collect();
    unrecorded.sort_by_key(|(_, file)| &file.path);
    let (mut by_line, mut by_stem) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for (name, file) in unrecorded {
        by_line.entry(request_line(&file.value)).or_default().push(name);
        by_stem.entry(Path::new(&file.path).file_stem()).or_default().push(name);
    }
    let mut taken = HashSet::new();
    let gone = lock.own().tools.iter().filter(|(name, _)| !target.tools.contains_key(*name));
    gone.filter_map(|(name, last)| {
        let candidates = match request_line(last) {
            None => by_stem.get(&Some(name.as_ref())),
            line => by_line.get(&line),
        };
        let new = candidates?.iter().find(|new| taken.insert(**new))?;
        Some((name.clone(), new.to_string()))
    })
    .collect()
}
