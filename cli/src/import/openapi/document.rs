//! Finds the parts of an OpenAPI document.

use std::cell::RefCell;
use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use toolcat_codegen::json::Json;
use toolcat_spec::pointer::unescape;

/// How many references in a row are followed.
pub const MAX_HOPS: usize = 32;

const METHODS: [&str; 9] = ["get", "head", "post", "put", "patch", "delete", "options", "trace", "query"];

pub struct Document<'a> {
    pub root: &'a Json,
    /// Whether it is OpenAPI 3.0, where what stands beside `$ref` constrains nothing.
    pub is_3_0: bool,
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

/// The keys that a reference within the document names.
pub fn steps(reference: &str) -> Option<Vec<String>> {
    let pointer = percent_decode_str(reference.strip_prefix("#/")?).decode_utf8_lossy();
    Some(pointer.split('/').map(unescape).collect())
}

impl<'a> Document<'a> {
    pub fn new(root: &'a Json, is_3_0: bool) -> Self {
        Self { root, is_3_0, entries: RefCell::default() }
    }

    /// What a reference within the document reaches.
    pub fn target(&self, reference: &str) -> Option<&'a Json> {
        let mut entries = self.entries.borrow_mut();
        steps(reference)?.iter().try_fold(self.root, |parent, step| match parent {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => {
                let by_key = || parent.entries().iter().map(|(key, value)| (key.as_str(), value)).collect();
                entries.entry(parent).or_insert_with(by_key).get(step.as_str()).copied()
            }
        })
    }

    /// An object, or what it refers to. The error is a reason for the report.
    pub fn resolved(&self, mut object: &'a Json) -> Result<&'a Json, String> {
        for _ in 0..MAX_HOPS {
            let Some(reference) = text(object, "$ref") else { return Ok(object) };
            object = self.target(reference).ok_or_else(|| match reference.starts_with('#') {
                true => format!("the reference `{reference}` leads nowhere"),
                false => format!("`{reference}` is in another file: bundle the document into one"),
            })?;
        }
        Err("its references go round in a circle".to_owned())
    }

    /// Every operation, in the order written, and the paths that cannot be read, each with the reason.
    pub fn operations(&self) -> (Vec<Operation<'a>>, Vec<(String, String)>) {
        let (mut operations, mut unread) = (Vec::new(), Vec::new());
        for (path, item) in entries(self.root, "paths").iter().filter(|entry| !entry.0.starts_with("x-")) {
            match self.resolved(item) {
                Err(reason) => unread.push((path.clone(), reason)),
                Ok(item) => {
                    let is_method = |key: &str| METHODS.contains(&&*key.trim().to_ascii_lowercase());
                    operations.extend(item.entries().iter().filter(|entry| is_method(&entry.0)).map(
                        |(method, source)| Operation {
                            method: method.trim().to_ascii_uppercase(),
                            path: path.trim(),
                            item,
                            source,
                        },
                    ));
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
