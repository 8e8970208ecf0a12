//! toolcat's own words, in each language of a catalog.

mod plural;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use plural::plural_table;
use toolcat_spec::Locale;

use crate::model::Text;
use crate::report::Diagnostics;
use crate::source::FileId;
use crate::yaml::{self, Entry, Node};

/// The languages that toolcat's wording ships in.
pub const LANGUAGES: [&str; 4] = ["en", "bg", "es", "uk"];

/// The id of the phrase that holds a language's gettext plural rule.
pub const PLURAL_RULE: &str = "plural.rule";

/// The id of a table of plural forms that stands in for the rule, where forms are numbered in two ways.
const PLURAL_TABLE: &str = "plural.table";

const LANGUAGE_NAME: &str = "site.language_name";

/// The ids of the values that `languages.yaml` lists for each language.
const FACTS: [&str; 4] = [LANGUAGE_NAME, "number.group", "number.decimal", "number.grouped_from"];

/// Each maps an id to its phrase in each of [`LANGUAGES`].
const FILES: &[&str] = &[
    include_str!("../../wording/changes.yaml"),
    include_str!("../../wording/discovery.yaml"),
    include_str!("../../wording/docs.yaml"),
    include_str!("../../wording/errors.yaml"),
    include_str!("../../wording/fields.yaml"),
    include_str!("../../wording/grammar.yaml"),
    include_str!("../../wording/sentences.yaml"),
    include_str!("../../wording/site.yaml"),
    include_str!("../../wording/supplied.yaml"),
    include_str!("../../wording/validation.yaml"),
];

static PHRASES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let parse = |text: &&str| yaml::parse(FileId::default(), text, &mut Diagnostics::default());
    FILES.iter().filter_map(parse).flat_map(|file| file.entries().unwrap_or_default().to_vec()).collect()
});

static FACTS_BY_LANGUAGE: LazyLock<Option<Node>> = LazyLock::new(|| {
    yaml::parse(FileId::default(), include_str!("../../wording/languages.yaml"), &mut Diagnostics::default())
});

/// The language of a tag: `pt` for `pt-BR`.
pub fn without_region(tag: &str) -> &str {
    tag.split('-').next().unwrap_or(tag)
}

/// Whether toolcat ships all its phrases in a language.
pub(crate) fn is_shipped(tag: &str) -> bool {
    LANGUAGES.contains(&without_region(tag))
}

/// The phrases that toolcat ships for a language, by id. A regional tag has those of its language, and its
/// own way with numbers. Many other languages have just their name and their numbers.
pub fn shipped(tag: &str) -> BTreeMap<String, String> {
    let language = without_region(tag);
    let phrase = |entry: &Entry| Some((entry.key.to_string(), entry.value.get(language)?.text()?.to_owned()));
    let facts =
        FACTS_BY_LANGUAGE.as_ref().and_then(|all| all.get(tag).or_else(|| all.get(language))?.items());
    let fact = |(id, value): (&str, &Node)| Some((id.to_owned(), value.text()?.to_owned()));
    let facts = FACTS.into_iter().zip(facts.unwrap_or_default()).filter_map(fact);
    PHRASES.iter().filter_map(phrase).chain(facts).collect()
}

/// Makes a language's phrases follow the plural rule of its PO file, which has this table. The forms of
/// the units that are not `in_file` are numbered by toolcat's rule. So each pair of forms that some number
/// takes by the two rules becomes a form of its own.
pub(crate) fn follow_plural_table(
    phrases: &mut BTreeMap<String, String>,
    table: &str,
    in_file: impl Fn(&str) -> bool,
) {
    let english = shipped("en");
    let own = phrases.get(PLURAL_RULE).or(english.get(PLURAL_RULE)).and_then(|rule| plural_table(rule));
    let (mut pairs, mut joint) = (Vec::new(), String::new());
    for pair in own.unwrap_or_default().bytes().zip(table.bytes()) {
        if !pairs.contains(&pair) {
            pairs.push(pair);
        }
        joint.push(char::from(b'0' + pairs.iter().take_while(|other| **other != pair).count() as u8));
    }
    let is_counted =
        |id: &str| english.get(id).is_some_and(|forms| id.starts_with("unit.") && forms.contains('|'));
    for (id, forms) in english.iter().filter(|(id, _)| is_counted(id) && plain_form(id).is_none()) {
        phrases.entry(id.clone()).or_insert_with(|| forms.clone());
    }
    for (id, phrase) in phrases.iter_mut().filter(|(id, _)| is_counted(id)) {
        let numbers =
            pairs.iter().map(|(own, of_file)| usize::from(if in_file(id) { of_file } else { own } - b'0'));
        *phrase =
            Vec::from_iter(numbers.filter_map(|form| phrase.split('|').take(form + 1).last())).join("|");
    }
    phrases.insert(PLURAL_TABLE.to_owned(), joint);
}

/// English as toolcat ships it, whatever a catalog's languages.
pub fn english() -> Locale {
    Wording::new(vec![("en".to_owned(), shipped("en"))]).locales().swap_remove(0)
}

/// The id of a unit's plain form, if this id is that of one of its grammatical cases.
pub(crate) fn plain_form(id: &str) -> Option<&str> {
    id.strip_suffix(".acc").or_else(|| id.strip_suffix(".gen")).filter(|_| id.starts_with("unit."))
}

/// toolcat's phrases in each language of one catalog.
#[derive(Debug, Default)]
pub(crate) struct Wording {
    english: BTreeMap<String, String>,
    languages: Vec<(String, BTreeMap<String, String>)>,
}

impl Wording {
    /// Takes each language's tag and the phrases that it has.
    pub(crate) fn new(languages: Vec<(String, BTreeMap<String, String>)>) -> Self {
        Self { english: shipped("en"), languages }
    }

    /// One phrase, as a text of the catalog.
    pub(crate) fn text(&self, id: &str) -> Text {
        let mut versions = self.languages.iter().map(|(_, phrases)| phrases.get(id).cloned());
        let source = versions.next().flatten().or_else(|| self.english.get(id).cloned());
        Text { span: None, source: source.unwrap_or_else(|| id.to_owned()), translations: versions.collect() }
    }

    /// A locale per language, with English where a phrase is missing.
    pub(crate) fn locales(&self) -> Vec<Locale> {
        let locale = |(code, own): &(String, BTreeMap<String, String>)| {
            let mut phrases = self.english.clone();
            phrases.retain(|id, _| plain_form(id).is_none_or(|plain| !own.contains_key(plain)));
            phrases.insert(LANGUAGE_NAME.to_owned(), code.clone());
            phrases.extend(own.clone());
            let plural_forms =
                phrases.remove(PLURAL_TABLE).or_else(|| plural_table(phrases.get(PLURAL_RULE)?));
            Locale { code: code.clone(), plural_forms: plural_forms.unwrap_or_default(), phrases }
        };
        self.languages.iter().map(locale).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use toolcat_spec::locale::{Arg, Piece, pieces};

    use super::*;

    #[test]
    fn every_phrase_is_in_every_language_with_the_same_placeholders() {
        let mut diagnostics = Diagnostics::default();
        for file in FILES {
            yaml::parse(FileId::default(), file, &mut diagnostics);
        }
        assert_eq!(diagnostics.0, []);
        let english = shipped("en");
        assert_eq!(english.len(), PHRASES.len() + FACTS.len(), "an id is in two files, or lacks English");

        let names = |template: &str| -> BTreeSet<String> {
            pieces(template).filter_map(Piece::placeholder).map(str::to_owned).collect()
        };
        for language in LANGUAGES {
            let phrases = shipped(language);
            for (id, source) in &english {
                let phrase = phrases.get(id).unwrap_or_else(|| panic!("{id} has no {language}"));
                assert_eq!(names(phrase), names(source), "{id} in {language}");
            }
        }
    }

    #[test]
    fn numbers_and_plurals_follow_each_language() {
        let locales =
            Wording::new(["bg", "es", "uk", "en"].map(|code| (code.to_owned(), shipped(code))).into())
                .locales();
        let table = [
            (1_000, ["1 секунда", "1 segundo", "1 секунда", "1 second"]),
            (2_000, ["2 секунди", "2 segundos", "2 секунди", "2 seconds"]),
            (5_000, ["5 секунди", "5 segundos", "5 секунд", "5 seconds"]),
            (21_000, ["21 секунди", "21 segundos", "21 секунда", "21 seconds"]),
            (311_000, ["311 секунди", "311 segundos", "311 секунд", "311 seconds"]),
            (1_000_000, ["1000 секунди", "1000 segundos", "1_000 секунд", "1,000 seconds"]),
            (1_001_000, ["1001 секунди", "1001 segundos", "1_001 секунда", "1,001 seconds"]),
            (10_000_000, ["10_000 секунди", "10.000 segundos", "10_000 секунд", "10,000 seconds"]),
            (1_500, ["1,5 секунди", "1,5 segundos", "1,5 секунди", "1.5 seconds"]),
            (7_200_000, ["2 часа", "2 horas", "2 години", "2 hours"]),
        ];
        for (millis, expected) in table {
            let written = locales
                .iter()
                .map(|locale| locale.format(Arg::Duration(Duration::from_millis(millis)), None));
            assert_eq!(written.map(|text| text.replace('\u{a0}', "_")).collect::<Vec<_>>(), expected);
        }
        let wait = [("wait", Arg::Duration(Duration::from_secs(21)))];
        assert_eq!(locales[2].fill("через {wait:acc}", &wait), "через 21 секунду");
        assert_eq!(locales[0].format(Arg::Count(2, "credit"), None), "2 кредита");
    }
}
