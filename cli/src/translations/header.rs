//! The header of a PO file.

use toolcat_codegen::internal::po::{Entry, PoFile};
use toolcat_codegen::internal::wording;

/// The plural rules that differ from English, by language. Editors such as Poedit can set any other.
const RULES: [(&str, &str); 9] = [
    ("id ja km ko lo ms my th vi zh", "0"),
    ("am bn fa fr hi hy pt", "n > 1"),
    ("be bs hr ru sr", "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2"),
    ("pl", "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2"),
    ("cs sk", "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2"),
    ("ro", "n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2"),
    ("lt", "n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2"),
    ("sl", "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3"),
    ("ar", "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5"),
];

fn plural_forms(language: &str) -> String {
    let base = wording::without_region(language);
    let listed = || {
        RULES
            .iter()
            .find(|(codes, _)| codes.split(' ').any(|code| code == base))
            .map(|(_, rule)| rule.to_string())
    };
    let rule = wording::shipped(language)
        .remove(wording::PLURAL_RULE)
        .or_else(listed)
        .unwrap_or_else(|| "n != 1".into());
    let last_form =
        wording::plural_table(&rule).and_then(|table| table.chars().max()?.to_digit(10)).unwrap_or(0);
    format!("nplurals={}; plural=({rule});", last_form + 1)
}

/// The file's own header, with the fields that it lacks. A template has no `language`.
pub(super) fn completed(file: &PoFile, catalog: &str, language: Option<&str>) -> Entry {
    let mut header = file.header().cloned().unwrap_or_default();
    let mut text = header.translations.concat();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    let fields = [
        ("Project-Id-Version", catalog.to_owned()),
        ("PO-Revision-Date", String::new()),
        ("Last-Translator", String::new()),
        ("Language-Team", String::new()),
        ("Language", language.unwrap_or_default().replace('-', "_")),
        ("MIME-Version", "1.0".to_owned()),
        ("Content-Type", "text/plain; charset=UTF-8".to_owned()),
        ("Content-Transfer-Encoding", "8bit".to_owned()),
    ];
    let plural = language.map(|language| ("Plural-Forms", plural_forms(language)));
    for (name, value) in fields.into_iter().chain(plural).filter(|(name, _)| file.field(name).is_none()) {
        text += &format!("{name}: {value}\n");
    }
    header.translations = vec![text];
    header
}
