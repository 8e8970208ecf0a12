//! Works out the files that bring a catalog up to date with a source.

use std::collections::HashMap;

use toolcat_codegen::internal::json::Json;
use toolcat_spec::Kind;

use super::lock::{self, Lock};
use super::merge::{Merge, same};
use super::renames::Renames;
use super::repairs::{Repair, Repairs};
use super::target::Target;
use super::{manifest, yaml_edit};
use crate::console::counted;
use crate::failure::{Failure, Outcome};

/// A source, as the manifests that stand for it.
#[derive(Default)]
pub struct Import {
    pub tools: Vec<ImportedTool>,
    pub types: Vec<(String, Json)>,
    /// Further values of `catalog.yaml`, each with the keys that lead to it. They are set only where
    /// it has none.
    pub settings: Vec<(Vec<String>, Json)>,
}

pub struct ImportedTool {
    pub name: String,
    /// Its file, from the catalog's folder.
    pub path: String,
    pub manifest: Json,
}

/// The files that an import writes, and what they do to the tools.
#[derive(Default)]
pub struct Changes {
    pub files: Vec<(String, String)>,
    /// That of each manifest that the catalog has of the source.
    pub kinds: Vec<Kind>,
    pub new: usize,
    pub updated: usize,
    pub replaced: usize,
    pub unchanged: usize,
    pub new_types: usize,
}

pub struct Update<'a> {
    pub target: &'a Target,
    pub lock: Lock,
    pub renames: Renames,
    pub force: bool,
    pub repairs: &'a mut Repairs,
}

impl Update<'_> {
    pub fn changes(mut self, import: Import) -> Outcome<Changes> {
        let mut changes = Changes::default();
        let mut in_the_way = Vec::new();
        for ImportedTool { name, path, mut manifest } in import.tools {
            let mut last = self.lock.own_mut().tools.insert(name.clone(), manifest.clone());
            last.iter_mut()
                .chain([&mut manifest])
                .for_each(|version| self.renames.apply_to_manifest(version));
            let Some(old) = self.renames.manifest(self.target, &name) else {
                if last.is_some() && !self.force {
                    self.repairs.note(Repair::DeletedTool, &name);
                } else {
                    changes.new += 1;
                    changes.kinds.extend(Kind::of_path(&path));
                    let text = manifest::text(&path, &manifest);
                    changes.files.push((path, text));
                }
                continue;
            };
            let path = old.path.clone();
            changes.kinds.extend(Kind::of_path(&path));
            let merged = self.merged(&name, last.as_ref(), &old.value, manifest);
            // Values are compared, so comments and another layout are no difference.
            if same(&merged, &old.value) {
                changes.unchanged += 1;
                continue;
            }
            match last {
                _ if self.force => changes.replaced += 1,
                Some(_) => changes.updated += 1,
                None => in_the_way.push(path.clone()),
            }
            let text = yaml_edit::edited(&old.text, &merged).unwrap_or_else(|| {
                self.repairs.note(Repair::Rewritten, &name);
                manifest::text(&path, &merged)
            });
            changes.files.push((path, text));
        }
        self.refuse_to_replace(&in_the_way)?;

        let mut catalog = self.target.catalog.clone();
        for (keys, value) in import.settings {
            set_if_absent(&mut catalog, &keys, value);
        }
        changes.new_types = self.add_types(&mut catalog, import.types);
        changes.files.extend(self.target.catalog_with(&catalog)?);
        changes.files.extend(self.lock.changed_text().map(|text| (lock::PATH.to_owned(), text)));
        Ok(changes)
    }

    /// Gives the number of those that are new.
    fn add_types(&mut self, catalog: &mut Json, imported: Vec<(String, Json)>) -> usize {
        let mut types = self.target.types().to_vec();
        let positions: HashMap<_, _> = self.target.types().iter().map(|entry| &entry.0).zip(0..).collect();
        for (name, mut schema) in imported {
            let mut last = self.lock.own_mut().types.insert(name.clone(), schema.clone());
            last.iter_mut().chain([&mut schema]).for_each(|version| self.renames.apply_to_schema(version));
            let name = self.renames.type_name(&name).to_owned();
            match positions.get(&name).map(|at: &usize| &mut types[*at].1) {
                Some(old) => *old = self.merged(&name, last.as_ref(), old, schema),
                None => types.push((name, schema)),
            }
        }
        let added = types.len() - positions.len();
        if !types.is_empty() {
            catalog.set("types", Json::Object(types));
        }
        added
    }

    fn merged(&mut self, name: &str, last: Option<&Json>, ours: &Json, theirs: Json) -> Json {
        if last.is_none() || self.force {
            return theirs;
        }
        let mut merge = Merge::new(self.target.language());
        let merged = merge.of(last, Some(ours), Some(&theirs)).unwrap_or(theirs);
        for (repair, places) in
            [(Repair::Conflict, merge.conflicts), (Repair::StaleTranslation, merge.retranslate)]
        {
            places.iter().for_each(|place| self.repairs.note_part(repair, name, place));
        }
        merged
    }

    fn refuse_to_replace(&self, paths: &[String]) -> Outcome {
        if paths.is_empty() {
            return Ok(());
        }
        let list: String =
            paths.iter().map(|path| format!("  {}\n", self.target.folder.join(path).display())).collect();
        Err(Failure::Error(format!(
            "nothing was imported, as it would replace {} that did not come from this source:\n{list}\
             `--force` replaces them, and `--prefix` imports the tools under other names",
            counted(paths.len(), "manifest"),
        )))
    }
}

fn set_if_absent(object: &mut Json, keys: &[String], value: Json) {
    let Some((key, inner)) = keys.split_first() else { return };
    let is_absent = object.get(key).is_none_or(|old| *old == Json::Null);
    if is_absent && inner.is_empty() {
        return object.set(key, value);
    }
    if is_absent {
        object.set(key, Json::Object(Vec::new()));
    }
    if let Some(object) = object.get_mut(key) {
        set_if_absent(object, inner, value);
    }
}
