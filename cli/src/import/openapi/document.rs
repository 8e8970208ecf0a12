//! Finds the parts of an OpenAPI document.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use toolcat_codegen::internal::json::Json;
use toolcat_spec::pointer::unescape;

use super::files;

/// The key of the paths that were converted from Swagger 2.0. The written ones stay, as a reference may
/// point into them.
pub const CONVERTED_PATHS: &str = "x-toolcat-paths";

/// How many references in a row are followed.
pub const MAX_HOPS: usize = 32;

const METHODS: [&str; 9] = ["get", "head", "post", "put", "patch", "delete", "options", "trace", "query"];

/// The versions of OpenAPI that differ for an import. Swagger 2.0 is read as the first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Version {
    Early3_0,
    /// From here on, an object in a form is JSON unless a style is named.
    Late3_0,
    /// From here on, what stands beside `$ref` constrains a value.
    From3_1,
}

/// A parameter's name, its place and its object.
pub type Declared<'a> = (&'a str, &'a str, &'a Json);

pub struct Document<'a> {
    pub root: &'a Json,
    pub version: Version,
    /// The entries of the objects that pointers have passed through.
    entries: RefCell<HashMap<*const Json, HashMap<&'a str, &'a Json>>>,
}

pub struct Operation<'a> {
    /// In capitals.
    pub method: String,
    pub path: &'a str,
    /// The path's item, whose parameters it shares.
    pub item: &'a Json,
    pub source: &'a Json,
}

/// The text under a key, unless it is blank.
pub fn text<'a>(object: &'a Json, key: &str) -> Option<&'a str> {
    object.get(key).and_then(Json::as_str).map(str::trim).filter(|text| !text.is_empty())
}

pub fn items<'a>(object: &'a Json, key: &str) -> &'a [Json] {
    object.get(key).map_or(&[], Json::items)
}

pub fn entries<'a>(object: &'a Json, key: &str) -> &'a [(String, Json)] {
    object.get(key).map_or(&[], Json::entries)
}

pub fn is_set(object: &Json, key: &str) -> bool {
    object.get(key) == Some(&Json::Bool(true))
}

pub fn is_method(key: &str) -> bool {
    METHODS.contains(&&*key.trim().to_ascii_lowercase())
}

/// The keys that a reference within the document names.
pub fn steps(reference: &str) -> Option<Vec<String>> {
    let pointer = percent_decode_str(reference.strip_prefix("#/")?).decode_utf8_lossy();
    Some(pointer.split('/').map(unescape).collect())
}

impl<'a> Document<'a> {
    pub fn new(root: &'a Json, version: Version) -> Self {
        Self { root, version, entries: RefCell::default() }
    }

    /// What a reference within the document reaches.
    pub fn target(&self, reference: &str) -> Option<&'a Json> {
        // A map on the way, such as that of all schemas, may be a file of its own.
        let step = |parent, step: &String| {
            self.child(parent, step).or_else(|| {
                let steps = steps(text(parent, "$ref")?)?;
                steps.iter().chain([step]).try_fold(self.root, |parent, step| self.child(parent, step))
            })
        };
        steps(reference)?.iter().try_fold(self.root, step)
    }

    fn child(&self, parent: &'a Json, step: &str) -> Option<&'a Json> {
        if let Json::Array(items) = parent {
            return items.get(step.parse::<usize>().ok()?);
        }
        let by_key = || parent.entries().iter().map(|(key, value)| (key.as_str(), value)).collect();
        self.entries.borrow_mut().entry(parent).or_insert_with(by_key).get(step).copied()
    }

    /// An object, or what it refers to. The error is a reason for the report.
    pub fn resolved(&self, mut object: &'a Json) -> Result<&'a Json, String> {
        for _ in 0..MAX_HOPS {
            let Some(reference) = text(object, "$ref") else { return Ok(object) };
            object = self.target(reference).ok_or_else(|| self.fault(reference))?;
        }
        Err("its references go round in a circle".to_owned())
    }

    /// Why a reference reaches nothing.
    pub fn fault(&self, reference: &str) -> String {
        match (self.root.get(files::UNREAD).and_then(|all| text(all, reference)), steps(reference).as_deref())
        {
            (Some(fault), _) => format!("`{reference}` {fault}"),
            (_, Some([key, file, steps @ ..])) if key == files::FILES => {
                format!("{file} has nothing at `/{}`", steps.join("/"))
            }
            _ => format!("the reference `{reference}` leads nowhere"),
        }
    }

    /// What stands under a key, also where a reference stands for the whole of it.
    pub fn get(&self, object: &'a Json, key: &str) -> Result<&'a Json, String> {
        self.resolved(object.get(key).unwrap_or(&Json::Null))
    }

    /// The entries of such a map. One that cannot be read has the one entry `$ref`.
    pub fn entries(&self, object: &'a Json, key: &str) -> &'a [(String, Json)] {
        self.get(object, key).map_or(entries(object, key), Json::entries)
    }

    /// The schemas or the security schemes that have names.
    pub fn components(&self, kind: &str) -> &'a [(String, Json)] {
        self.get(self.root, "components").map_or(&[], |all| self.entries(all, kind))
    }

    /// Those of an operation and of its path's item. The operation's own replaces its path's.
    pub fn parameters(&self, item: &'a Json, source: &'a Json) -> Result<Vec<Declared<'a>>, String> {
        let mut declared = Vec::new();
        for parameter in
            self.get(item, "parameters")?.items().iter().chain(self.get(source, "parameters")?.items())
        {
            let parameter = self.resolved(parameter)?;
            if parameter.get("name") == Some(&"".into()) && !is_set(parameter, "required") {
                continue;
            }
            let (name, place) = text(parameter, "name")
                .zip(text(parameter, "in"))
                .ok_or("a parameter lacks `name` or `in`")?;
            declared.push((name, place, parameter));
        }
        let mut seen = HashSet::new();
        declared.reverse();
        declared.retain(|&(name, place, _)| seen.insert((name, place)));
        declared.reverse();
        Ok(declared)
    }

    /// Every operation, in the order written, and those that cannot be read, each with the reason.
    pub fn operations(&self) -> (Vec<Operation<'a>>, Vec<(String, String)>) {
        let (mut operations, mut unread) = (Vec::new(), Vec::new());
        unread.extend(self.get(self.root, "paths").err().map(|reason| ("paths".to_owned(), reason)));
        let paths =
            self.root.get(CONVERTED_PATHS).map_or_else(|| self.entries(self.root, "paths"), Json::entries);
        for (path, item) in paths.iter().filter(|entry| !entry.0.starts_with("x-")) {
            let item = match self.resolved(item) {
                Ok(item) => item,
                Err(reason) => {
                    unread.push((path.clone(), reason));
                    continue;
                }
            };
            for (method, source) in item.entries().iter().filter(|entry| is_method(&entry.0)) {
                let (method, path) = (method.trim().to_ascii_uppercase(), path.trim());
                match self.resolved(source) {
                    Ok(source) => operations.push(Operation { method, path, item, source }),
                    Err(reason) => unread.push((format!("{method} {path}"), reason)),
                }
            }
        }
        (operations, unread)
    }
}

impl<'a> Operation<'a> {
    /// `GET /books/{id}`.
    pub fn line(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub fn tags(&self) -> impl Iterator<Item = &'a str> {
        items(self.source, "tags").iter().filter_map(Json::as_str).map(str::trim)
    }
}
