//! `import.lock`: what each source last gave, by which a later import tells its changes from the user's.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use toolcat_codegen::json::Json;

use crate::failure::{Failure, Outcome};

pub const PATH: &str = "import.lock";

/// What one source gave when it was last imported.
#[derive(Default)]
pub struct Record {
    /// The title of an OpenAPI document. A list of tools has none.
    title: Option<String>,
    prefix: Option<String>,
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
    /// Reads a catalog's lock. A source is known by its prefix, and by its title or the names of most
    /// of its tools, as each version may be another file.
    pub fn open(folder: &Path, title: Option<&str>, prefix: Option<&str>, tools: &[String]) -> Outcome<Self> {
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

        let names: HashSet<_> = tools.iter().collect();
        let likeness = |record: &Record| {
            let shared = record.tools.keys().filter(|name| names.contains(name)).count();
            let is_alike = (title.is_some() && record.title.as_deref() == title)
                || (shared > 0 && 2 * shared >= record.tools.len().min(names.len()));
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

    pub fn own(&self) -> &Record {
        &self.records[self.own]
    }

    pub fn own_mut(&mut self) -> &mut Record {
        &mut self.records[self.own]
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
            format!(
                "{{\"title\": {title}, \"prefix\": {prefix}, \"tools\": {{{tools}\n}}, \"types\": {{{types}\n}}}}"
            )
        };
        let text = format!("[{}]\n", self.records.iter().map(record).collect::<Vec<_>>().join(",\n"));
        (text != self.text.replace("\r\n", "\n")).then_some(text)
    }
}

impl Record {
    fn read(record: &Json) -> Self {
        let text = |key| record.get(key).and_then(Json::as_str).map(str::to_owned);
        let map = |key| record.get(key).map_or(&[][..], Json::entries).iter().cloned().collect();
        Self { title: text("title"), prefix: text("prefix"), tools: map("tools"), types: map("types") }
    }
}
