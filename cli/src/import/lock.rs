//! `import.lock`: what each source last gave, by which a later import tells its changes from the user's.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use toolcat_codegen::internal::json::Json;

use crate::failure::{Failure, Outcome};

pub const PATH: &str = "import.lock";

/// What one source gave when it was last imported.
#[derive(Default)]
pub struct Record {
    /// The title of an OpenAPI document. A list of tools has none.
    title: Option<String>,
    prefix: Option<String>,
    /// The options of each import that selected its operations.
    pub options: Vec<Json>,
    pub tools: BTreeMap<String, Json>,
    pub types: BTreeMap<String, Json>,
}

/// The records of a catalog, with that of the source in hand picked out.
pub struct Lock {
    records: Vec<Record>,
    own: usize,
    text: String,
}

impl Lock {
    /// Reads a catalog's lock. Each version of a source may be another file, so it is known by its
    /// prefix and by still having most of its tools: those of the same names or request lines.
    pub fn open(
        folder: &Path,
        title: Option<&str>,
        prefix: Option<&str>,
        tools: &[String],
        lines: &[String],
    ) -> Outcome<Self> {
        let path = folder.join(PATH);
        let unreadable = |cause: &dyn std::fmt::Display| {
            Failure::Error(format!(
                "cannot read {}: {cause}: restore it, or delete it and import with `--force`",
                path.display()
            ))
        };
        let text = match fs::read_to_string(&path) {
            Err(error) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => {
                "[]".to_owned()
            }
            read => read.map_err(|error| unreadable(&error))?,
        };
        let lock: Json =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| unreadable(&error))?;
        let mut records: Vec<_> = lock.items().iter().map(Record::read).collect();

        let [names, lines]: [HashSet<&str>; 2] =
            [tools, lines].map(|all| all.iter().map(String::as_str).collect());
        let likeness = |record: &Record| {
            let is_shared = |(name, manifest): &(&String, &Json)| {
                names.contains(name.as_str())
                    || request_line(manifest).is_some_and(|line| lines.contains(line))
            };
            let shared = record.tools.iter().filter(is_shared).count();
            // A title is weak evidence, as frameworks give many APIs the same one.
            let has_its_title = title.is_some() && record.title.as_deref() == title;
            let has_only_shrunk = shared > 1 && shared == names.len();
            let is_alike = shared > 0
                && (2 * shared + usize::from(has_its_title) > record.tools.len() || has_only_shrunk);
            (is_alike && record.prefix.as_deref() == prefix && record.title.is_some() == title.is_some())
                .then_some(shared)
        };
        let likeliest =
            records.iter().enumerate().filter_map(|(at, record)| Some((likeness(record)?, at))).max();
        let own = likeliest.map_or(records.len(), |(_, at)| at);
        records.resize_with(records.len().max(own + 1), Record::default);
        (records[own].title, records[own].prefix) = (title.map(str::to_owned), prefix.map(str::to_owned));
        Ok(Self { records, own, text })
    }

    /// The prefix that this document was imported with, if it never was without one.
    pub fn former_prefix(&self, lines: &[String]) -> Option<&str> {
        let lines = HashSet::<&str>::from_iter(lines.iter().map(String::as_str));
        let is_same_api = |record: &&Record| {
            let shared = record.tools.values().filter_map(request_line).filter(|line| lines.contains(line));
            record.title == self.own().title && 2 * shared.count() > record.tools.len()
        };
        match Vec::from_iter(self.records.iter().filter(is_same_api))[..] {
            [only] if self.own().tools.is_empty() => only.prefix.as_deref(),
            _ => None,
        }
    }

    pub fn own(&self) -> &Record {
        &self.records[self.own]
    }

    pub fn own_mut(&mut self) -> &mut Record {
        &mut self.records[self.own]
    }

    /// Whether any source gave the tool.
    pub fn has_tool(&self, name: &str) -> bool {
        self.records.iter().any(|record| record.tools.contains_key(name))
    }

    /// Whether any source gave the type.
    pub fn has_type(&self, name: &str) -> bool {
        self.records.iter().any(|record| record.types.contains_key(name))
    }

    /// Whether this source gave the type, and no other did.
    pub fn owns_type(&self, name: &str) -> bool {
        self.records
            .iter()
            .enumerate()
            .all(|(at, record)| record.types.contains_key(name) == (at == self.own))
    }

    /// The file's text, if it has changed. Each tool and type has a line, for the sake of diffs.
    pub fn changed_text(&self) -> Option<String> {
        let lines = |map: &BTreeMap<String, Json>| {
            let lines = map.iter().map(|(name, value)| format!("\n  {}: {value}", Json::from(&**name)));
            lines.collect::<Vec<_>>().join(",")
        };
        let record = |record: &Record| {
            let [title, prefix] =
                [&record.title, &record.prefix].map(|text| text.as_deref().map_or(Json::Null, Json::from));
            let (tools, types) = (lines(&record.tools), lines(&record.types));
            let options = match &record.options[..] {
                [] => String::new(),
                options => format!("\"options\": {}, ", Json::Array(options.to_vec())),
            };
            format!(
                "{{\"title\": {title}, \"prefix\": {prefix}, {options}\"tools\": {{{tools}\n}}, \"types\": {{{types}\n}}}}"
            )
        };
        let text = format!("[{}]\n", self.records.iter().map(record).collect::<Vec<_>>().join(",\n"));
        (text != self.text.replace("\r\n", "\n")).then_some(text)
    }
}

/// The method and the path that a manifest is bound to.
pub fn request_line(manifest: &Json) -> Option<&str> {
    let http = manifest.get("http")?;
    http.get("request").unwrap_or(http).as_str()
}

impl Record {
    fn read(record: &Json) -> Self {
        let text = |key| record.get(key).and_then(Json::as_str).map(str::to_owned);
        let map = |key| record.get(key).map_or(&[][..], Json::entries).iter().cloned().collect();
        let options = record.get("options").map_or(&[][..], Json::items).to_vec();
        Self {
            title: text("title"),
            prefix: text("prefix"),
            options,
            tools: map("tools"),
            types: map("types"),
        }
    }
}
