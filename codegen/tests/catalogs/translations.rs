//! Translations from PO files.

use std::time::Duration;

use toolcat_codegen::internal::load::State;
use toolcat_codegen::internal::{Loaded, Report, load_texts};
use toolcat_spec::locale::Arg;

use crate::{HEAD, assert_one, diagnostics};

const QUERY: &str = "tools/search/input/properties/description/description";

pub fn entry(key: &str, source: &str, translation: &str) -> String {
    format!("msgctxt {key:?}\nmsgid {source:?}\nmsgstr {translation:?}\n\n")
}

/// A tool whose description is in Spanish too, but not that of its argument.
fn load(catalog: &str, po: &str) -> Result<Loaded, Report> {
    let tool = "name: search\ndescription: {en: Finds., es: Busca.}\n\
        input: {properties: {description: {description: What to find.}}}";
    let catalog = format!("{HEAD}languages: [en, es]\n{catalog}");
    load_texts(&[("catalog.yaml", &*catalog), ("tools/search.yaml", tool), ("locales/es.po", po)])
}

fn argument(loaded: &Loaded) -> (Option<&str>, State) {
    let text = loaded.catalog.tools[0].input.map("properties")[0].1.text("description").unwrap();
    (text.written_in(1), loaded.translations.units.iter().find(|unit| unit.key == QUERY).unwrap().states[1])
}

#[test]
fn a_current_translation_is_used_however_its_file_was_saved() {
    let clean = entry(QUERY, "What to find.", "Qué \"buscar\".");
    let wrapped =
        clean.replace("msgid \"What ", "msgid \"\"\n\"What \"\n  \"").replace("/input", "\"\n\"/input");
    for po in [
        clean.clone(),
        format!("\u{feff}# Mine\n#, no-wrap\n{}", clean.trim().replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        wrapped,
    ] {
        assert_eq!(argument(&load("", &po).unwrap()), (Some("Qué \"buscar\"."), State::InFile), "{po}");
    }
}

#[test]
fn a_stale_translation_is_not_published() {
    let current = entry(QUERY, "What to find.", "Qué buscar.");
    for (po, state) in [
        (entry(QUERY, "What to look for.", "Qué buscar."), State::Stale),
        (format!("#, fuzzy\n{current}"), State::Stale),
        (current.replace("msg", "#~ msg"), State::Missing),
        (entry(QUERY, "What to find.", " "), State::Missing),
    ] {
        assert_eq!(argument(&load("", &po).unwrap()), (None, state), "{po}");
        assert_one(load("translations: strict", &po), "untranslated", "What to find.", "translations update");
    }
    load("translations: strict", &current).unwrap();
}

#[test]
fn faults_in_a_file_are_errors_at_their_lines() {
    let error = "errors: {CLOSED: {message: 'Shelf {id}.', details: {id: {}}}}";
    let message = |translation| entry("errors/CLOSED/message", "Shelf {id}.", translation);
    for (po, id, text, help) in [
        (
            entry("tools/search/description", "Finds.", "Halla."),
            "translated-twice",
            "msgstr \"Halla.\"",
            "keep one",
        ),
        (message("Estante."), "placeholder", "msgstr \"Estante.\"", "`{id}`"),
        (message("{id} {nombre}"), "placeholder", "msgstr \"{id} {nombre}\"", "`{id}`"),
        (message("a {id}") + &message("b {id}"), "duplicate-key", "msgstr \"b {id}\"", "keep one"),
        ("msgid \"a\"\nmsgstr \"un \"a\"\"\n".into(), "po-syntax", "msgstr \"un \"a\"\"", "\\\""),
        ("msgctxt \"a\"\nmsgid \"a\"\n".into(), "po-syntax", "msgid \"a\"", "msgstr"),
        ("<<<<<<< HEAD\n".into(), "po-syntax", "<<<<<<< HEAD", "markers"),
    ] {
        assert_one(load(error, &po), id, text, help);
    }
}

#[test]
fn a_fifth_language_needs_only_a_file() {
    let po =
        "msgid \"\"\nmsgstr \"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);\\n\"\n\n\
        msgctxt \"toolcat/unit.second\"\nmsgid \"second\"\nmsgid_plural \"seconds\"\n\
        msgstr[0] \"sekunda\"\nmsgstr[1] \"sekundy\"\nmsgstr[2] \"sekund\"\n\n"
            .to_owned()
            + &entry(
                "toolcat/error.TIMEOUT.message",
                "The call was stopped after {timeout}.",
                "Konec za {timeout:acc}.",
            );
    let load = |more| {
        load_texts(&[
            ("catalog.yaml", format!("{HEAD}languages: [en, cs]\n{more}")),
            ("locales/cs.po", po.clone()),
        ])
    };

    let catalog = load("").unwrap().catalog;
    let message = catalog.error(toolcat_spec::Builtin::Timeout.id()).message.get(1);
    let after = |seconds| {
        catalog.locales[1].fill(message, &[("timeout", Arg::Duration(Duration::from_secs(seconds)))])
    };
    assert_eq!([after(3), after(22)], ["Konec za 3 sekundy.", "Konec za 22 sekund."]);
    assert_eq!(catalog.error(toolcat_spec::Builtin::Timeout.id()).hint.written_in(1), None);

    let report = load("translations: strict").unwrap_err();
    assert_eq!(
        diagnostics(&report),
        [("untranslated", "strict", "run `toolcat translations update`, and fill in locales/cs.po")]
    );
}

#[test]
fn a_no_break_space_after_a_keyword_is_named() {
    for keyword in ["msgctxt", "msgid", "msgstr"] {
        let po = entry(QUERY, "What to find.", "Qué buscar.")
            .replace(&format!("{keyword} "), &format!("{keyword}\u{a0}"));
        let report = load("", &po).unwrap_err();
        assert!(report.errors() == 1 && report.to_string().contains("no-break space"), "{report}");
    }
}
