//! Merges a catalog's texts into its PO files.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use toolcat_codegen::internal::Loaded;
use toolcat_codegen::internal::emit::File;
use toolcat_codegen::internal::load::{State, Unit, WORDING_PREFIX};
use toolcat_codegen::internal::po::{Entry, PoFile};

use super::header;

/// The template from which Weblate and Crowdin start a language, and which `msgmerge` takes.
const TEMPLATE: &str = "locales/messages.pot";

/// The files whose entries change. One that an editor only wrapped differently is left alone.
pub(super) fn changed_files(loaded: &Loaded, folder: &Path) -> Vec<File> {
    let Loaded { catalog, translations, .. } = loaded;
    let units = || translations.units.iter().filter(|unit| !unit.is_guide());
    let mut files = Vec::new();
    for (language, locale) in catalog.locales.iter().enumerate() {
        let absent = (format!("locales/{}.po", locale.code), PoFile::default());
        let (path, old) = translations.files[language].as_ref().unwrap_or(&absent);
        let wanted = |unit: &&Unit| !matches!(unit.states[language], State::Given | State::Inline);
        let entries = units().filter(wanted).map(|unit| blank_entry(loaded, folder, unit));
        let new = merge(old, header::completed(old, &catalog.name, Some(&locale.code)), entries.collect());
        let is_needed = !old.entries.is_empty() || new.entries.len() > 1;
        let changed = is_needed.then(|| new.to_string()).filter(|text| *text != old.to_string());
        files.extend(changed.map(|text| File::new(path, text)));
    }
    if !files.is_empty() || translations.files.iter().any(Option::is_some) {
        let wanted =
            |unit: &&Unit| unit.span.is_some() || unit.states.iter().any(|state| *state != State::Given);
        let entries = units().filter(wanted).map(|unit| blank_entry(loaded, folder, unit));
        let empty = PoFile::default();
        let template =
            merge(&empty, header::completed(&empty, &catalog.name, None), entries.collect()).to_string();
        let on_disk = std::fs::read_to_string(folder.join(TEMPLATE)).unwrap_or_default();
        if !on_disk.lines().eq(template.lines()) {
            files.push(File::new(TEMPLATE, template));
        }
    }
    files
}

fn blank_entry(loaded: &Loaded, folder: &Path, unit: &Unit) -> Entry {
    // A reference has no line number, so that moving a text changes no PO file.
    let reference = unit.span.map(|span| {
        let path = Path::new(&loaded.warnings.sources().get(span.file).path);
        path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
    });
    Entry {
        notes: Vec::from_iter(note(unit).map(str::to_owned)),
        references: Vec::from_iter(reference),
        key: Some(unit.key.clone()),
        source: unit.source.clone(),
        plural: unit.plural.clone(),
        ..Entry::default()
    }
}

fn note(unit: &Unit) -> Option<&'static str> {
    Some(match unit.key.strip_prefix(WORDING_PREFIX).unwrap_or_default() {
        "number.group" => "What stands between groups of three digits.",
        "number.decimal" => "What stands before the fraction of a number.",
        "number.grouped_from" => "The smallest number whose digits are grouped: 1000 or 10000.",
        "unit.second.fraction" => "The form after a number such as 1.5.",
        id if id.starts_with("unit.") && id.ends_with(".acc") => {
            "Optional: the form that {name:acc} gives, the accusative."
        }
        id if id.starts_with("unit.") && id.ends_with(".gen") => {
            "Optional: the form that {name:gen} gives, the genitive."
        }
        id if id.starts_with("unit.") => "The word alone. The number is put before it.",
        _ if unit.key.ends_with("/credits/per") => {
            "The unit of work, as it follows \"per\" in \"2 credits per page\"."
        }
        _ if unit.is_template && unit.source.contains('{') => {
            "Keep each {placeholder}. {name:acc} or {name:gen} gives its unit in that case."
        }
        _ => return None,
    })
}

/// The wanted entries with the old file's work in them, then as obsolete the work that is left over.
fn merge(old: &PoFile, header: Entry, wanted: Vec<Entry>) -> PoFile {
    let mut file = PoFile { entries: vec![header] };
    let forms = file
        .plural_forms("nplurals")
        .and_then(|count| count.parse().ok())
        .filter(|count| (1..10).contains(count));
    let keys: HashSet<_> = wanted.iter().map(|entry| entry.key.clone()).collect();
    let mut old = Work::new(old, &keys);
    for mut entry in wanted {
        if let Some((earlier, is_certain)) = old.find(&entry) {
            take_over(&mut entry, earlier, is_certain);
        }
        let forms = if entry.plural.is_some() { forms.unwrap_or(2) } else { 1 };
        entry.translations.resize(forms.max(entry.translations.len()), String::new());
        file.entries.push(entry);
    }
    // gettext refuses two entries with one key and source, even if one is obsolete.
    let mut present: HashSet<_> =
        file.entries.iter().map(|entry| (entry.key.clone(), entry.source.clone())).collect();
    let left_over = old.unused().filter(|entry| present.insert((entry.key.clone(), entry.source.clone())));
    let obsolete =
        |entry: &Entry| Entry { obsolete: true, notes: Vec::new(), references: Vec::new(), ..entry.clone() };
    file.entries.extend(left_over.map(obsolete));
    file
}

fn take_over(entry: &mut Entry, earlier: &Entry, is_certain: bool) {
    if is_certain {
        entry.comments.clone_from(&earlier.comments);
        entry.flags.clone_from(&earlier.flags);
    }
    entry.translations.clone_from(&earlier.translations);
    entry.translations.truncate(if entry.plural.is_some() { usize::MAX } else { 1 });
    if entry.translations.iter().all(String::is_empty) {
        return;
    }
    if (!is_certain || earlier.source != entry.source) && !entry.is_fuzzy() {
        entry.flags.insert(0, "fuzzy".to_owned());
    }
    // The source that the translation was written for, through any number of edits.
    let written_for = earlier.previous.as_ref().filter(|_| earlier.is_fuzzy()).unwrap_or(&earlier.source);
    entry.previous = Some(written_for.clone()).filter(|previous| *previous != entry.source);
}

/// The entries of the old file that hold a translator's work.
struct Work<'a> {
    entries: Vec<&'a Entry>,
    used: Vec<bool>,
    by_key: HashMap<&'a str, Vec<usize>>,
    /// Those whose key is gone, as after a tool was renamed, by their source text.
    moved: HashMap<&'a str, Vec<usize>>,
    /// A confirmed translation of each source text.
    confirmed: HashMap<&'a str, usize>,
}

impl<'a> Work<'a> {
    fn new(file: &'a PoFile, keys: &HashSet<Option<String>>) -> Self {
        let holds_work = |entry: &&Entry| {
            !entry.is_header()
                && (!entry.comments.is_empty() || entry.translations.iter().any(|form| !form.is_empty()))
        };
        let entries: Vec<_> = file.entries.iter().filter(holds_work).collect();
        let (by_key, moved, confirmed) = Default::default();
        let mut work = Self { used: vec![false; entries.len()], entries, by_key, moved, confirmed };
        for (at, entry) in work.entries.iter().enumerate().rev() {
            match &entry.key {
                Some(key) if keys.contains(&entry.key) => work.by_key.entry(key).or_default().push(at),
                _ => work.moved.entry(&entry.source).or_default().push(at),
            }
            if entry.is_translated() && !entry.is_fuzzy() {
                work.confirmed.insert(&entry.source, at);
            }
        }
        work
    }

    /// The work on a text, and whether it is that text's own, not a suggestion from the same words elsewhere.
    fn find(&mut self, wanted: &Entry) -> Option<(&'a Entry, bool)> {
        let same_key = self.by_key.get(wanted.key.as_deref()?).into_iter().flatten().copied();
        let own =
            same_key.min_by_key(|at| (self.entries[*at].source != wanted.source, self.entries[*at].obsolete));
        if let Some(at) = own.or_else(|| self.moved.get_mut(wanted.source.as_str())?.pop()) {
            self.used[at] = true;
            return Some((self.entries[at], true));
        }
        let is_case = |key: &String| key.starts_with(WORDING_PREFIX) && wanted.plural.is_some();
        let suggestion =
            self.confirmed.get(wanted.source.as_str()).filter(|_| !wanted.key.as_ref().is_some_and(is_case));
        suggestion.map(|at| (self.entries[*at], false))
    }

    fn unused(&self) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().zip(&self.used).filter(|(_, used)| !**used).map(|(entry, _)| *entry)
    }
}
